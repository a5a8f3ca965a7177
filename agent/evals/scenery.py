"""Sets up how things stood for a case: its earlier messages, and what a turn is given."""

import json
from typing import Any, cast

from ..assistant import Assistant
from ..errors import BadInput
from ..runtime.validation import checked_state
from ..services import Services
from ..storage.given_types import GivenFact, GivenMemory, GivenMessage
from ..storage.record import new_record
from ..storage.record_types import ToolCall
from ..tools import ToolInfo
from ..tools.names import qualified
from ..turn import Run
from ..turn.dry import Dry
from ..turn.given import given_to, recorded_result
from ..turn.stand_ins import Answered, StandIns
from .context import Given
from .format import Conversation


def add_earlier(assistant: Assistant, user: str, thread_id: str, conversation: Conversation, now: float) -> None:
    services, said = assistant.engine.services, conversation.earlier
    last, answered = max(each.turn for each in said), {each.turn for each in said if each.role == "assistant"}
    messages = [
        {"id": f"earlier-{at}", "content": each.text, "created_at": now, "data": each.data and _plain(each.data)}
        | each.model_dump(include={"turn", "role", "intent", "pinned"})
        for at, each in enumerate(said)
    ]
    window = [
        {name: message[name] for name in ("id", "role", "content", "turn")}
        for message, each in zip(messages, said, strict=True)
        if each.in_window
    ]
    try:
        whole = assistant.initial_state() | _plain(conversation.state) | {"messages": window}
        state = checked_state(whole, assistant.skills, last)
    except BadInput as error:
        raise BadInput(f"conversation {conversation.name}, key state: {error}") from None
    unanswered = {each.turn for each in said} - answered if answered else set()
    turns = [
        {"number": number, "status": "stopped" if number in unanswered else "done", "key": f"earlier-{number}"}
        | {"asked_at": now}
        for number in range(1, last + 1)
    ]
    services.threads.insert(user, thread_id, conversation.name, messages, turns)
    thread = assistant.thread(user, thread_id)
    services.turns.save_record(thread, services.turns.last_done(thread, last), new_record(state))
    if through := state["summary_scope"]["through_turn"]:
        # An empty one leaves the extracts in place, and asks no model for the turns that the case leaves out.
        written = state["summary_scope"]["written_by"] != "extracts"
        services.threads.set_summary(thread, state["history_summary"] if written else "", through)


def give(services: Services, given: Given, run: Run) -> None:
    run.key, run.intent = given.key or run.key, given.chosen_intent
    run.files = {run.number: given.file, **run.files} if given.file else run.files
    run.dry = Dry(services.db, list(given.reads))
    place = {"thread_id": "", "turn": 0}
    facts = [
        {"id": f"fact-{at}", "message_id": "", "seq": 0, "edited": False, "replaces": None, **place, **vars(fact)}
        for at, fact in enumerate(given.facts)
    ]
    said = [{"id": f"recalled-{at}", "seq": -at - 1, **place, **vars(each)} for at, each in enumerate(given.recalled)]
    record = given_to(run, services)
    record["thread_id"], record["web"] = given.seed or run.thread_id, given.web or record["web"]
    record["recalled"] = GivenMemory(
        facts=cast(list[GivenFact], facts), messages=cast(list[GivenMessage], said), more_facts=given.more_facts
    )
    record["wishes"] = [fact for fact in record["recalled"]["facts"] if fact["topic"].startswith("wish")]
    calls = (cast(ToolCall, _plain(each.model_dump(exclude_none=True))) for each in given.tool_results)
    # No other server is connected, so none of their tools can run, or needs an approval.
    others = [
        ToolInfo(qualified(t.server, t.tool), t.server, t.tool, t.description, t.parameters, always_allow=True)
        for t in given.other_tools
    ]
    answers = [
        Answered.of(call["arguments"], recorded_result(cast(ToolCall, {"result": None, "error": None} | call)))
        for call in calls
    ]
    own = [tool.name for tool in services.toolbox.tools()]
    run.stand_ins = StandIns(services, answers, others, own, run.now.timestamp())


def _plain(value: Any) -> Any:
    """YAML reads an unquoted date as one."""
    return json.loads(json.dumps(value, default=str))
