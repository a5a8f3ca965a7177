"""route → <skill> → remember. The nodes and the channels come from the list of skills."""

import uuid
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from typing import Any, TypedDict, get_type_hints

from langchain_core.messages import RemoveMessage
from langgraph.errors import GraphBubbleUp
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from .context.window import Said, fold, overflow
from .errors import ConfigError, explain
from .plugins.discovery import discover
from .router import Route, Router
from .services import Services
from .skill import Skill
from .state import CoreState, State, core_defaults, plain, replace_window, window_of
from .turn import Run, Turn

Step = Callable[[Run, State], Awaitable[State]]


def load_skills() -> list[Skill]:
    declared = discover(f"{__package__}.skills", "SKILL", inside="skill")
    skills = [skill for each in declared for skill in ([each] if isinstance(each, Skill) else each)]
    skills.sort(key=lambda skill: skill.intent)
    taken = {"route", "remember", *core_defaults()}
    for skill in skills:
        if skill.intent in taken:
            raise ConfigError(f"The intent name {skill.intent!r} is taken. Give that skill another.")
        taken.add(skill.intent)
    return skills


def initial_state(skills: Sequence[Skill]) -> State:
    return core_defaults() | {key.name: key.default() for skill in skills for key in skill.state}


def build_graph(
    skills: Sequence[Skill], services: Services, router: Router, run_for: Callable[[State], Run] | None = None
) -> StateGraph[Any, Any]:
    """A turn's Run is the graph's runtime context. `run_for` makes one for a host that passes none."""

    async def route(run: Run, state: State) -> State:
        update: State = {"output": None, "error": None}
        if state["messages"] and "turn" not in (typed := state["messages"][-1]).additional_kwargs:
            # A chat client of LangGraph's sends its message here. It returns with its reply, as a whole turn.
            update |= {"user_input": typed.text, "messages": [RemoveMessage(id=typed.id)]}
            state |= {"user_input": typed.text, "messages": state["messages"][:-1]}
        if run.intent:
            chosen = Route(intent=run.intent, reason="Chosen by the user.", scores={}, decided_by="user")
        else:
            chosen = await router.route(Turn(services, run, state))
        return update | {"intent": chosen.intent, "route": plain(asdict(chosen))}

    def answer(skill: Skill) -> Step:
        async def step(run: Run, state: State) -> State:
            reply = await skill.run(Turn(services, run, state))
            if foreign := set(reply.state) - {key.name for key in skill.state}:
                raise ConfigError(f"The skill {skill.intent} wrote {sorted(foreign)}. Declare them in its `state`.")
            emotion = reply.emotion or state["context"].get("last_emotion")
            context = {"last_emotion": emotion, "awaiting": reply.awaiting, "pending": reply.pending}
            return services.redact(plain({**reply.state, "output": reply.output(), "context": context}))

        return step

    async def remember(run: Run, state: State) -> State:
        if state["error"]:
            return {}
        asked = Said(run.message_id, "user", state["user_input"], run.number)
        answered = Said(uuid.uuid4().hex, "assistant", state["output"]["text"], run.number)
        window = [*window_of(state), asked, answered]
        leaving = overflow(window)
        update: State = {"messages": replace_window(window[len(leaving) :])}
        if leaving:
            model_follows = services.models.current() is not None
            update["history_summary"] = fold(state["history_summary"], leaving, model_follows=model_follows)
            update["summary_scope"] = {"through_turn": leaving[-1].turn, "written_by": "extracts"}
        return update

    channels = get_type_hints(CoreState, include_extras=True)
    channels |= {key.name: Any for skill in skills for key in skill.state}
    graph: StateGraph[Any, Any] = StateGraph(TypedDict("State", channels, total=False))  # type: ignore[operator]
    steps = {"route": route, **{skill.intent: answer(skill) for skill in skills}, "remember": remember}
    for name, step in steps.items():
        graph.add_node(name, _node(name, step, skills, run_for))
    graph.add_edge(START, "route")
    graph.add_conditional_edges("route", _after_route, [*(skill.intent for skill in skills), "remember"])
    for skill in skills:
        graph.add_edge(skill.intent, "remember")
    graph.add_edge("remember", END)
    return graph


def _after_route(state: Any) -> str:
    return "remember" if state.get("error") else str(state["intent"])


def _node(name: str, step: Step, skills: Sequence[Skill], run_for: Callable[[State], Run] | None) -> Any:
    """Times the step, and turns its failure into the `error` channel."""

    async def node(state: Any, runtime: Runtime[Any]) -> State:
        run: Run = run_for(state) if run_for else runtime.context
        run.recorder.emit("node", {"node": name})
        try:
            with run.recorder.span("nodes", node=name):
                return await step(run, initial_state(skills) | state)
        except GraphBubbleUp:
            raise
        except Exception as error:
            return {"error": explain(error).to_json()}

    return node
