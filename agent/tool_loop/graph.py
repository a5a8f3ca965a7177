"""model → tools → model, until the model answers or the steps are used up."""

import operator
from dataclasses import Field
from typing import Annotated, Any, ClassVar, Protocol, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime


class Proposal(TypedDict):
    """What the model said in one step."""

    text: str
    calls: list[dict[str, Any]]
    attached: Any
    """What the provider wants back with it, such as a thought signature."""


class Round(Proposal):
    results: list[dict[str, Any]]
    """Each of `calls` as it was run or refused."""


class LoopState(TypedDict, total=False):
    step: int
    """How often the model has been asked."""
    proposal: Proposal | None
    """The one that is not dealt with yet: calls to run, or the answer."""
    rounds: Annotated[list[Round], operator.add]


class Nodes(Protocol):
    """The runtime context. It holds the skill's callbacks, which no checkpoint can."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    max_steps: int

    async def model(self, state: LoopState) -> LoopState: ...
    async def tools(self, state: LoopState) -> LoopState: ...


async def _model(state: LoopState, runtime: Runtime[Nodes]) -> LoopState:
    return await runtime.context.model(state)


async def _tools(state: LoopState, runtime: Runtime[Nodes]) -> LoopState:
    return await runtime.context.tools(state)


def _after_model(state: LoopState) -> str:
    return "tools" if state["proposal"] and state["proposal"]["calls"] else END


def _while_steps_remain(state: LoopState, runtime: Runtime[Nodes]) -> str:
    return "model" if state["step"] < runtime.context.max_steps else END


def _build() -> Any:
    graph: StateGraph[Any, Any] = StateGraph(LoopState)
    graph.add_node("model", _model)
    graph.add_node("tools", _tools)
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", _after_model, ["tools", END])
    graph.add_conditional_edges("tools", _while_steps_remain, ["model", END])
    return graph.compile(name="tool_loop")  # with no checkpointer of its own, it uses its parent's


LOOP = _build()
