"""A scripted model for the tool loop, and a config file with another server."""

import json
import sys
from pathlib import Path

from tests.support.endpoint import Answer, fields_of


def follow(endpoint, *steps, **fields):
    """Each step is a list of calls or the final words. It goes by the steps in the request, as a model would."""

    def script(request):
        if "tools" not in request:
            known = {"intent": "knowledge.research", **fields}
            return {name: value for name, value in known.items() if name in fields_of(request)}
        step = steps[min(sum("tool_calls" in message for message in request["messages"]), len(steps) - 1)]
        return step if isinstance(step, str | Answer) else Answer(tool_calls=step)

    endpoint.script = script


def loop_requests(endpoint):
    return [request for request in endpoint.requests if "tools" in request]


def results(endpoint):
    """The tool results that the model read last."""
    return [message["content"] for message in loop_requests(endpoint)[-1]["messages"] if message["role"] == "tool"]


def tools_used(turn):
    """From the first step of research on: other skills' hints may call tools while a message is routed."""
    tools = [call["tool"] for call in turn["tool_calls"]]
    return tools[tools.index("search_notes") :]


def diary_config(folder):
    """The environment that adds the diary server, and the file that it writes."""
    diary, config = folder / "diary.txt", folder / "servers.json"
    diary.touch()
    server = {"command": sys.executable, "args": [str(Path(__file__).with_name("diary_server.py")), str(diary)]}
    config.write_text(json.dumps({"mcpServers": {"diary": {**server, "alwaysAllow": ["read_all"]}}}))
    return {"MADOGUCHI_MCP_CONFIG": config}, diary
