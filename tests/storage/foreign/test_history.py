"""What is read without the app's code equals what LangGraph reads with it."""

import json

import pytest
from langgraph.types import Command, Send, interrupt
from pydantic_core import to_jsonable_python

from agent.foreign import open_source
from agent.foreign.conversation import conversations, paired
from agent.foreign.dump import as_json
from agent.foreign.report import read_report, read_summary, read_weights
from agent.foreign.tasks import ERROR, INTERRUPT, tasks_of
from agent.foreign.tree import read_tree

from .conftest import saver_on
from .graphs import HIDDEN, MARKUP, WRITERS, Log, config, forked, line, logs, nested


def history(graph, where):
    """Every snapshot, those of subgraphs too."""
    for snapshot in list(graph.get_state_history(where)):
        yield snapshot
        for task in snapshot.tasks:
            if task.state:
                yield from history(graph, task.state)


def place_of(snapshot):
    return snapshot.config["configurable"]["checkpoint_ns"], snapshot.config["configurable"]["checkpoint_id"]


def reduced(value):
    delta = value.get("$delta") if isinstance(value, dict) else None
    return sum(delta["writes"], delta["base"] or []) if delta else value


def drawn(branches):
    """A tree as nested lists: the nodes that ran, each followed by the branches under it."""
    return [
        [
            branch.kind,
            *(part for step in branch.steps for part in ["+".join(step.ran) or step.source, *drawn(step.branches)]),
        ]
        for branch in branches
    ]


def head(other, thread):
    return other.source.read(lambda tables: read_report(tables, thread, ("", tables.head(thread))))


@pytest.mark.parametrize("thread", WRITERS)
def test_states_parents_and_tasks_equal_get_state_history(other, thread):
    dumped = {each["thread_id"]: each["checkpoints"] for each in json.loads("".join(as_json(other.source)))["threads"]}
    ours = {(each["namespace"], each["id"]): each for each in dumped[thread]}
    assert len(ours) == len(dumped[thread]) == len(list(other.saver.list(config(thread))))
    snapshots = list(history(other.graphs[thread], config(thread)))
    assert thread == "at_exit" or {place_of(each) for each in snapshots} == set(ours)
    for snapshot in snapshots:
        place = place_of(snapshot)
        entry = ours[place]
        assert entry["step"] == snapshot.metadata["step"]
        assert entry["parent"] == (snapshot.parent_config and snapshot.parent_config["configurable"]["checkpoint_id"])
        text = json.dumps(to_jsonable_python(snapshot.values)).replace("*" * 10, "[secret]").replace(HIDDEN, "[secret]")
        # LangGraph adds an empty list for a reducer's key that nothing has written, which only the app's code tells.
        theirs = {key: value for key, value in json.loads(text).items() if value != [] or key in entry["state"]}
        assert {key: reduced(value) for key, value in entry["state"].items()} == theirs

        tasks = other.source.read(lambda t, at=place: tasks_of(t.checkpoint(thread, at), t.writes(thread, at)))
        assert sorted(task.node for task in tasks if task.planned) == sorted(task.name for task in snapshot.tasks)
        named = {task.id: task.name for task in snapshot.tasks}
        assert all(named[write.task_id] == task.node for task in tasks if task.planned for write in task.writes)


def test_the_tree_has_subgraphs_under_their_step_and_forks_beside_the_line(other):
    def tree(thread):
        return drawn(other.source.read(lambda tables: read_tree(tables, thread)).branches)

    start = ["input", "__start__"]
    middle = ["subgraph", *start, "plan", ["subgraph", *start, "dig"], "inner"]
    assert tree("nested") == [["root", *start, "open", middle, "middle", "close"]]
    assert tree("forked") == [["root", *start, "one", ["fork", "two"], "update", "two"]]
    assert tree("fanned") == [["root", *start, "split", "work+work+left+right", "further", "join", "last"]]
    assert str(tree("at_exit")).count("subgraph") == 1


def test_interrupts_are_waiting_or_answered_and_errors_are_told(other):
    (waits,) = head(other, "waiting").from_here
    assert (waits["node"], waits["status"], waits["interrupts"]) == ("review", "waiting", [{"question": "Send it?"}])
    tree = other.source.read(lambda tables: read_tree(tables, "answered"))
    assert tree.branches[0].steps[2].marks == [("answered", "review")]
    resumed = head(other, "answered").led_here[0]
    assert (resumed["node"], resumed["status"], resumed["answers"]) == ("review", "answered", ["yes"])
    assert head(other, "asked_twice").step.marks == [("waiting", "ask")]
    (broke,) = head(other, "failed").from_here
    assert (broke["node"], broke["status"], broke["errors"]) == ("broken", "failed", ["KeyError('missing')"])


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_subgraphs_that_are_resumed_by_id_each_show_their_own_answer(backend, request, tmp_path):
    database = str(tmp_path / "app.db") if backend == "sqlite" else request.getfixturevalue("postgres").new_database()
    inner = line(Log, ask=lambda state: {"log": [interrupt(state["log"][0])]}).compile()
    graph = line(Log, split=logs("split")).add_node("work", line(Log, inner=inner).compile())
    graph.add_conditional_edges("split", lambda _: [Send("work", {"log": [word]}) for word in "ab"])
    with saver_on(database) as saver:
        graph, source = graph.compile(checkpointer=saver), open_source(database)
        ids = {each.value: each.id for each in graph.invoke({"log": []}, config("t"))["__interrupt__"]}
        place = place_of(graph.get_state(config("t")))
        for word, answer, shown in (("b", "yes", [[], ["yes"]]), ("a", "no", [["no"], ["yes"]])):
            graph.invoke(Command(resume={ids[word]: answer}), config("t"))
            tasks = source.read(lambda tables: read_report(tables, "t", place)).from_here
            assert [task["answers"] for task in tasks if task["node"] == "work"] == shown


def test_messages_are_a_conversation_with_each_result_under_its_call(other):
    asked, calling, answer = paired(conversations(head(other, "chat").state)["messages"])
    assert (asked.role, asked.text, answer.role, answer.text) == ("user", "Is it cold in Kyoto?", "assistant", MARKUP)
    (call,) = calling.calls
    assert (call.name, call.arguments["api_key"], call.result.text) == ("weather", "[secret]", "Snow, 1 °C")
    assert other.source.read(lambda tables: read_summary(tables, "chat")).opening == asked.text
    weights = other.source.read(lambda tables: read_weights(tables, "chat"))
    assert max(filter(None, weights.stored), key=weights.stored.get) == "messages"


@pytest.mark.parametrize("few", [200, 3])
def test_threads_are_listed_newest_first_searched_and_filtered(other, monkeypatch, few):
    def threads(limit=50, offset=0, **which):
        return other.source.read(lambda tables: tables.threads(limit, offset, **which))

    monkeypatch.setattr("agent.foreign.source._FEW_THREADS", few)
    assert threads(4) + threads(50, 4) == list(reversed(WRITERS))
    assert threads(text="FORK") == ["forked"]
    assert threads(text="cold in kyoto") == ["chat"]
    assert threads(text="面接") == ["at_exit", "nested"]
    assert threads(text="%' OR 1=1 --") == []
    assert (threads(channel=INTERRUPT), threads(channel=ERROR)) == (["asked_twice", "waiting"], ["failed"])


def test_pages_of_the_tree_cover_a_thread_once(other, monkeypatch):
    monkeypatch.setattr("agent.foreign.tree.PAGE", 4)
    pages = [other.source.read(lambda tables: read_tree(tables, "nested"))]
    while pages[-1].earlier:
        pages.append(other.source.read(lambda tables: read_tree(tables, "nested", pages[-1].earlier)))
    ids = [id for page in pages for _, id in page.places]
    assert ids == sorted((each.checkpoint["id"] for each in other.saver.list(config("nested"))), reverse=True)
    assert other.source.read(lambda tables: tables.following("nested", ids[5], 3)) == ids[4:1:-1]
    assert other.source.read(lambda tables: tables.at_step("nested", 3)) == ids[0]


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_it_follows_a_running_app(backend, request, tmp_path):
    database = str(tmp_path / "app.db") if backend == "sqlite" else request.getfixturevalue("postgres").new_database()
    with saver_on(database) as saver:
        source = open_source(database)
        assert json.loads("".join(as_json(source))) == {"threads": []}
        for write in (nested, forked):
            before = source.version()
            write(saver, write.__name__)
            assert source.version() != before
            assert source.read(lambda tables: tables.threads(1)) == [write.__name__]
