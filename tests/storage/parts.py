"""An Assistant with one more skill, which asks for an approval, and some data of every kind."""

import copy
from unittest.mock import patch

from langgraph.func import task
from langgraph.graph import MessagesState, StateGraph

from agent.assistant import Assistant
from agent.graph import load_skills
from agent.phrase import Phrase
from agent.reminders.notices import Deadline, Notice
from agent.reminders.store import Policy, Store
from agent.settings import Settings
from agent.skill import Hint, Reply, Skill

ASK = "please ask first"
_NOTICE = Notice(Deadline(id="essay", title="Essay", date="2040-01-15", time=None), "2040-01-15", "soon")
proposals = []
"""One item each time the step before the approval runs."""


@task
async def _propose():
    proposals.append(len(proposals))
    return {"path": f"notes-{proposals[-1]}.txt"}


async def _run(turn):
    decision = turn.approve("files", "write_file", await _propose())
    return Reply(f"{decision['action']} {decision['arguments']['path']}")


async def _hint(turn):
    return Hint(1, "as scripted") if turn.text == ASK else None


ASKING = Skill("asking", Phrase.same("Asking"), "Never.", [ASK, "zzz qqq"], _run, hint=_hint)


def start(env):
    with patch("agent.assistant.load_skills", lambda: [*load_skills(), ASKING]):
        return Assistant(Settings(env)).start()


async def as_another_app(checkpoints, thread_id):
    """Writes a thread through the stock saver's own calls."""
    saver = copy.copy(checkpoints.saver)
    for name in ("aget_tuple", "aput", "aput_writes"):
        delattr(saver, name)
    graph = StateGraph(MessagesState).add_node("bot", lambda _: {"messages": [("ai", "theirs")]})
    config = {"configurable": {"thread_id": thread_id}}
    await graph.set_entry_point("bot").compile(checkpointer=saver).ainvoke({"messages": ["hello"]}, config)


def talk(assistant, user, *texts, thread=None):
    for text in texts:
        outcome = assistant.chat(user, text, thread)
        assert outcome.error is None
        thread = outcome.thread_id
    return assistant.thread(user, thread)


def said(assistant, thread):
    """What the user said, as the graph's own state has it."""
    return [message["content"] for message in assistant.state(thread)["messages"] if message["role"] == "user"]


def fill(assistant, user):
    thread = talk(assistant, user, "I study economics", "明日の面接対策")
    assistant.pin(thread, assistant.messages(thread)[0].id)
    assistant.turns.rate(thread, 2, "up")
    assistant.lessons.teach(thread, 1, "talk")
    assistant.save_preferences(user, level="N1")
    assistant.notebook.save_word(user, "窓口", "まどぐち", "counter")
    assistant.call_tool(user, "add_deadline", title="レポート", date="2040-01-15", repeat={"unit": "week"})
    assistant.call_tool(user, "save_search_result", title="在留カード", summary="更新は3か月前から")
    assistant.call_tool(user, "note_company_figures", text="任天堂は平均年収3000万円", companies={"任天堂": "任天堂"})
    assistant.call_tool(user, "draft_save", edits=[{"title": "自己PR", "versions": [{"text": "一"}, {"text": "二"}]}])
    assistant.call_tool(user, "application_change", edits=[{"company": "任天堂", "stage": "test"}], key="fill")
    reminders = Store(assistant.db)
    reminders.save(user, "ntfy://topic")
    reminders.save_policy(Policy(["ntfy"]))
    reminders.settle(user, reminders.claim(user, [_NOTICE], 1000)[0], True, 1000, 60)
    return thread


def everything(assistant, user):
    """All that a user can see, by the ways in which they see it."""
    threads, reminders = assistant.threads(user), Store(assistant.db)
    return {
        "threads": threads,
        "messages": [assistant.messages(thread) for thread in threads],
        "turns": [assistant.inspection.turn(thread, thread.turn_count) for thread in threads],
        "facts": [fact.text for fact in assistant.memory.facts(user)],
        "found": [hit.text for hit in assistant.memory.search(user, "面接", 2) if hit.role == "user"],
        "lessons": assistant.lessons.of(user),
        "level": assistant.preferences(user).level,
        "words": [note.front for note in assistant.notebook.notes(user, "word")],
        "deadlines": [
            each["title"] for each in assistant.call_tool(user, "list_deadlines")["deadlines"] if each["repeat"]["more"]
        ],
        "notes": [note["title"] for note in assistant.call_tool(user, "search_notes", query="更新")["results"]],
        "drafts": [(each["text"], each["version"]) for each in assistant.call_tool(user, "draft_list")["drafts"]],
        "applications": [each["stage"] for each in assistant.call_tool(user, "application_list")["applications"]],
        "reminders": [
            (each, reminders.policy(), reminders.claim(user, [_NOTICE], 9000)[1]) for each in reminders.channels(user)
        ],
        "figures": "30000000" in str(assistant.call_tool(user, "rate_company", name="任天堂")),
    }
