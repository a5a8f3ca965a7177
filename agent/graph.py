"""route → <skill> → remember, and back to route while a skill has handed work on.

The nodes and the channels come from the list of skills.
"""

import asyncio
import uuid
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypedDict, get_type_hints

from langchain_core.messages import RemoveMessage
from langgraph.errors import GraphBubbleUp
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from .context.window import Said, fold, overflow
from .errors import ConfigError, ToolError, explain
from .loader import load
from .phrase import Phrase
from .reading.answers import heading, with_answer
from .reading.path import HandedOn, Path, new_leg, upcoming
from .router import Route, Router
from .services import Services
from .skill import Reply, Skill
from .state import CoreState, State, as_message, core_defaults, plain, replace_window, window_of
from .tool_loop import LOOP
from .turn import Run, Turn, notices
from .turn.journal import CURRENT
from .turn.veiled import veiled

Step = Callable[[Run, State], Awaitable[State]]


def load_skills() -> list[Skill]:
    return load()


def initial_state(skills: Sequence[Skill]) -> State:
    return core_defaults() | {key.name: key.default() for skill in skills for key in skill.state}


def build_graph(
    skills: Sequence[Skill], services: Services, router: Router, run_for: Callable[[State], Run] | None = None
) -> StateGraph[Any, Any]:
    """A turn's Run is the graph's runtime context. `run_for` makes one for a host that passes none."""

    async def route(run: Run, state: State) -> State:
        typed = next((last for last in state["messages"][-1:] if "turn" not in last.additional_kwargs), None)
        if upcoming(state["path"]) and not state["error"] and not typed:
            return {}  # the skill that handed work on has said where it goes
        update: State = {"output": None, "error": None}
        if typed:
            # A chat client of LangGraph's sends its message here. It returns with its reply, as a whole turn.
            update |= {"user_input": typed.text, "messages": [RemoveMessage(id=typed.id)]}
            state |= {"user_input": typed.text, "messages": state["messages"][:-1]}
        if not any(skill.intent == run.intent for skill in skills):
            run.intent = None  # it was chosen before that skill was uninstalled
        await services.sizes.learn(services.models.current())
        turn = Turn(services, run, state, skills)
        chosen = turn.journal.recall("route")  # a retry goes where the tools' results are
        if run.intent or not chosen or not any(skill.intent == chosen["intent"] for skill in skills):
            turn.journal.note("route", chosen := await _choose(router, run, turn))
        if not run.failures.outage:
            run.failures.report()  # the classifier has stood in for an answer that could not be read, as `route` says
        first = new_leg(chosen["intent"], chosen["reason"], chosen["decided_by"])
        return update | plain({"intent": chosen["intent"], "route": chosen, "path": [first]})

    def answer(skill: Skill) -> Step:
        async def step(run: Run, state: State) -> State:
            path = Path.of(state, skill.intent)
            turn = Turn(services, run, state, skills, path)
            CURRENT.set(turn.journal)
            try:
                reply, data = await _reply(services, skill, turn, path.leg["undo"])
                data |= notices.under_answer(run, turn, reply.notice, urgent=skill.urgent)
                path.leg["status"] = "answered"
            except HandedOn as left:
                path.leg["status"] = "handed_on"
                return services.redact(plain({**left.state, **heading(state, path)}))
            except GraphBubbleUp:
                raise
            except Exception as error:
                if not any(leg["status"] in ("waiting", "answered") for leg in path.others):
                    raise
                run.recorder.raised.append((skill.intent, error))
                # The other requests stand, and may have written: the reply must say so.
                reply, path.leg["status"] = Reply(explain(error).phrase), "failed"
                data = reply.output() | notices.under_error(run, turn)
            if skill.urgent:
                state["route"] = {key: value for key, value in state["route"].items() if key != "help_line"}
            if turn.reader != turn.language:
                data["reader"] = turn.reader
            context = {"last_emotion": reply.emotion, "awaiting": reply.awaiting, "pending": reply.pending}
            kept = {**await _reloaded(skills, skill, turn, reply, undid=bool(path.leg["undo"])), **reply.state}
            update = plain({**kept, **with_answer(state, path, data, plain(context))})
            if turn.used_other_server:
                update["output"].pop("retry", None)  # an earlier part offered it, and it would run this one again
            return services.redact(update)

        return step

    async def remember(run: Run, state: State) -> State:
        if state["error"]:
            return {}
        asked = Said(run.message_id, "user", state["user_input"], run.number)
        answered = Said(uuid.uuid4().hex, "assistant", state["output"]["text"], run.number)
        joining = [*run.unanswered, asked, answered]
        window = [*window_of(state), *joining]
        if not (leaving := overflow(window)):
            return {"messages": [as_message(said) for said in joining]}
        return {
            "messages": replace_window(window[len(leaving) :]),
            "history_summary": fold(state["history_summary"], leaving, model_follows=services.has_capable_model()),
            "summary_scope": {"through_turn": leaving[-1].turn, "written_by": "extracts"},
        }

    channels = get_type_hints(CoreState, include_extras=True)
    channels |= {key.name: Any for skill in skills for key in skill.state}
    graph: StateGraph[Any, Any] = StateGraph(TypedDict("State", channels, total=False))  # type: ignore[operator]
    steps = {"route": route, **{skill.intent: answer(skill) for skill in skills}}
    steps = {name: _behind_the_veil(step, services, skills) for name, step in steps.items()} | {"remember": remember}
    for name, step in steps.items():
        graph.add_node(name, _node(name, step, skills, run_for))
    graph.add_edge(START, "route")
    graph.add_conditional_edges("route", _after_route, [*(skill.intent for skill in skills), "remember"])
    for skill in skills:
        graph.add_conditional_edges(skill.intent, _after_skill, ["route", "remember"])
    graph.add_edge("remember", END)
    return graph


def _behind_the_veil(step: Step, services: Services, skills: Sequence[Skill]) -> Step:
    keys = [key.name for skill in skills for key in skill.state if not key.reload]  # those mirror the user's own data

    async def seeing_less(run: Run, state: State) -> State:
        return await step(run, await veiled(services, run, state, keys))

    return seeing_less


# LangGraph would send a blocking function to another thread and back.
async def _after_route(state: Any) -> str:
    leg = None if state.get("error") else upcoming(state["path"])
    return leg["intent"] if leg else "remember"


async def _after_skill(state: Any) -> str:
    return "route" if upcoming(state.get("path", ())) and not state.get("error") else "remember"


async def _choose(router: Router, run: Run, turn: Turn) -> State:
    intent, concern = await router.screen(turn) or ("", None)
    if run.intent:
        chosen = Route(run.intent, "Chosen by the user.", {}, "user")
    elif concern and concern.sure:
        return asdict(Route(intent, concern.reason, {}, "context"))
    else:
        chosen = await router.route(turn)
    return asdict(chosen) | ({"help_line": concern.note.to_json(), "slight": concern.slight} if concern else {})


async def _reply(services: Services, skill: Skill, turn: Turn, undo: str | None) -> tuple[Reply, State]:
    """The skill's reply, and its data. What it wrote is noted for Undo."""
    writes, user = turn.writes, turn.user_id
    if undo:
        write = await asyncio.to_thread(writes.find, user, undo)
        if not (write and skill.undo):
            raise ConfigError(f"The skill {skill.intent} can no longer take that change back. Nothing was changed.")
        reply = await skill.undo(turn, write.token)
        await asyncio.to_thread(writes.mark_undone, user, undo, turn.key)
    else:
        reply = await skill.run(turn)
    if not isinstance(reply, Reply):
        raise ConfigError(f"The skill {skill.intent} returned a {type(reply).__name__}. It must return a Reply.")
    if foreign := set(reply.state) - {key.name for key in skill.state}:
        raise ConfigError(f"The skill {skill.intent} wrote {sorted(foreign)}. Declare them in its `state`.")
    data = reply.output()
    if reply.undo:
        if not skill.undo:
            raise ConfigError(f"The skill {skill.intent} offered Undo. Give it an `undo` function.")
        token, what = services.redact(plain(reply.undo.token)), Phrase(**services.redact(reply.undo.what.to_json()))
        noted = await asyncio.to_thread(writes.note, user, turn.key, turn.now.timestamp(), skill.intent, token, what)
        data["undo"] = {"id": noted, "what": what.to_json()}
    return reply, data


async def _reloaded(skills: Sequence[Skill], writer: Skill, turn: Turn, reply: Reply, undid: bool) -> State:
    """The keys of other skills that this reply's write may have made untrue."""
    fresh: State = {}
    keys = {key.name: key for skill in skills for key in skill.state if key not in writer.state}
    for name, key in keys.items():
        if key.reload and (name in reply.stale or ((reply.undo or undid) and turn.state[name])):
            with suppress(ToolError):  # the write stands, and the reply must say so
                fresh[name] = await key.reload(turn)
    return fresh


def _node(name: str, step: Step, skills: Sequence[Skill], run_for: Callable[[State], Run] | None) -> Any:
    """Times the step, and turns its failure into the `error` channel."""
    subgraph = LOOP if any(skill.loops and skill.intent == name for skill in skills) else None

    async def node(state: Any, runtime: Runtime[Any]) -> State:
        _ = subgraph  # LangGraph finds a node's subgraph in its closure
        run: Run = run_for(state) if run_for else runtime.context
        run.recorder.emit("node", {"node": name})
        try:
            with run.recorder.span("nodes", node=name):
                return await step(run, initial_state(skills) | state)
        except GraphBubbleUp:
            raise
        except Exception as error:
            run.recorder.raised.append((name, error))
            failure = explain(error).to_json()
            if name != "route" and (help_line := state["route"].get("help_line")):
                failure["message"] = (Phrase(**failure["message"]) + Phrase(**help_line)).to_json()
            return {"error": failure}

    return node
