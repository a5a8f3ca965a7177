"""Langfuse, against a loopback collector; and the graph as `langgraph dev` runs it."""

import gzip
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.app import ROOT, environment


def test_langfuse_gets_each_turn_under_its_thread(tmp_path, endpoint):
    spans = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            body = gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
                spans.extend(span for scope in resource.scope_spans for span in scope.spans)
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        keys = {"LANGFUSE_PUBLIC_KEY": "pk-lf-test", "LANGFUSE_SECRET_KEY": "sk-lf-test"}
        env = environment(tmp_path, **endpoint.env, **keys, LANGFUSE_HOST=f"http://127.0.0.1:{server.server_port}")
        command = [sys.executable, "-m", "agent", "ask", "こんにちは", "--thread-id", "traced"]
        subprocess.run(command, cwd=ROOT, env=env, check=True)
        server.shutdown()

    assert {"route", "talk", "ChatOpenAI"} <= {span.name for span in spans}
    assert {a.value.string_value for span in spans for a in span.attributes if a.key == "session.id"} == {"traced"}
    assert "test-key" not in str(spans)


STUDIO = """
import asyncio, importlib, json, sys

async def main():
    module, name = sys.argv[1].split(":")
    graph = await getattr(importlib.import_module(module), name)()
    state = await graph.ainvoke({"messages": [{"role": "user", "content": "明日までにレポート"}]})
    print(json.dumps([state["intent"], [message.type for message in state["messages"]]]))

asyncio.run(main())
"""


def test_langgraph_json_names_a_graph_that_runs_with_no_app(tmp_path):
    (target,) = json.loads((ROOT / "langgraph.json").read_text())["graphs"].values()
    command = [sys.executable, "-c", STUDIO, target]
    run = subprocess.run(command, cwd=ROOT, env=environment(tmp_path), capture_output=True, text=True)
    assert json.loads(run.stdout or "null") == ["kadai.reminder", ["human", "ai"]], run.stderr
