"""Other people's apps. `WRITERS` maps a thread's id to what writes it, which returns its graph."""

import enum
import operator
import uuid
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, TypedDict

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.channels.delta import DeltaChannel
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel, SecretStr

HIDDEN = "correct-horse-battery"
MARKUP = '<img src="/nowhere.png" onerror="document.title=1"> **not bold** :smile:'


class Log(TypedDict):
    log: Annotated[list[str], operator.add]


class Priority(enum.Enum):
    HIGH = "high"


class Item(BaseModel):
    name: str
    price: Decimal


class Order(BaseModel):
    items: list[Item] = []
    priority: Priority | None = None
    number: uuid.UUID | None = None
    placed: datetime | None = None
    due: date | None = None
    login: SecretStr | None = None


def config(thread):
    return {"configurable": {"thread_id": thread}}


def logs(name):
    return lambda _: {"log": [name]}


def line(state, **nodes):
    return StateGraph(state).add_sequence(list(nodes.items())).add_edge(START, next(iter(nodes)))


def nested(saver, thread):
    inner = line(Log, dig=logs("dig")).compile()
    middle = line(Log, plan=logs("plan"), inner=inner).compile()
    graph = line(Log, open=logs("open"), middle=middle, close=logs("close")).compile(checkpointer=saver)
    graph.invoke({"log": ["面接"]}, config(thread))
    return graph


def fanned(saver, thread):
    graph = line(Log, split=logs("split")).add_node("work", lambda word: {"log": [word]})
    graph.add_conditional_edges("split", lambda _: [Send("work", "a"), Send("work", "b"), "left", "right"])
    for name in ("left", "right", "further", "join"):
        graph.add_node(name, logs(name))
    graph.add_node("last", logs("last"), defer=True).add_edge("left", "last").add_edge("right", "further")
    graph = graph.add_edge(["left", "further"], "join").compile(checkpointer=saver)
    graph.invoke({"log": []}, config(thread))
    return graph


def waiting(saver, thread, **how):
    review = line(Log, ask=lambda _: {"log": [interrupt({"question": "Send it?"})]}).compile()
    graph = line(Log, draft=logs("draft"), review=review).compile(checkpointer=saver)
    graph.invoke({"log": []}, config(thread), **how)
    return graph


def answered(saver, thread):
    graph = waiting(saver, thread)
    graph.invoke(Command(resume="yes"), config(thread))
    return graph


def asked_twice(saver, thread):
    graph = line(Log, ask=lambda _: {"log": [interrupt("Who?"), interrupt("When?")]}).compile(checkpointer=saver)
    for given in ({"log": []}, Command(resume="me")):
        graph.invoke(given, config(thread))
    return graph


def forked(saver, thread):
    graph = line(Log, one=logs("one"), two=logs("two")).compile(checkpointer=saver)
    graph.invoke({"log": []}, config(thread))
    before_two = next(each for each in graph.get_state_history(config(thread)) if each.next == ("two",))
    graph.invoke(None, graph.update_state(before_two.config, {"log": ["edited"]}))
    return graph


def failed(saver, thread):
    graph = line(Log, fine=logs("fine"), broken=lambda state: state["missing"]).compile(checkpointer=saver)
    with suppress(KeyError):
        graph.invoke({"log": []}, config(thread))
    return graph


def typed(saver, thread):
    def fill(_):
        when = {"placed": datetime(2040, 1, 2, 3, 4, 5), "due": date(2040, 2, 1), "number": uuid.UUID(int=7)}
        return {"items": [Item(name="辞書", price=Decimal("9.90"))], "priority": Priority.HIGH, **when}

    graph = line(Order, fill=fill).compile(checkpointer=saver)
    graph.invoke({"login": SecretStr(HIDDEN)}, config(thread))
    return graph


def chat(saver, thread):
    call = {"id": "call-1", "name": "weather", "args": {"city": "Kyoto", "api_key": HIDDEN}}
    graph = line(
        MessagesState,
        agent=lambda _: {"messages": [AIMessage("", tool_calls=[call])]},
        tools=lambda _: {"messages": [ToolMessage("Snow, 1 °C", tool_call_id="call-1")]},
        answer=lambda _: {"messages": [AIMessage([{"type": "text", "text": MARKUP}])]},
    ).compile(checkpointer=saver)
    graph.invoke({"messages": [HumanMessage("Is it cold in Kyoto?")]}, config(thread))
    return graph


def deltas(saver, thread):
    channel = DeltaChannel(lambda old, writes: old + [each for write in writes for each in write], snapshot_frequency=4)
    state = TypedDict("Deltas", {"log": Annotated[list, channel]})  # noqa: UP013
    graph = line(state, one=logs("one"), two=logs("two")).compile(checkpointer=saver)
    for word in ("first", "second"):
        graph.invoke({"log": [word]}, config(thread))
    return graph


def at_exit(saver, thread):
    graph = waiting(saver, thread, durability="exit")
    graph.invoke(Command(resume="面接"), config(thread), durability="exit")
    return graph


WRITERS = {
    write.__name__: write
    for write in (nested, fanned, waiting, answered, asked_twice, forked, failed, typed, deltas, at_exit, chat)
}
