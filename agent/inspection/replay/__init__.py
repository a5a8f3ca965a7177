"""Dry replays: turns run again as they were asked, on today's code, and nothing is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from ...errors import BadInput, MadoguchiError
from ...models.choice import Choice
from ...models.endpoint import Endpoint
from ...phrase import Phrase
from ...runtime.ending import waiting_for
from ...runtime.engine import Engine
from ...runtime.validation import check_message
from ...state import State
from ...storage.record import states
from ...storage.threads import Thread
from ...turn.prompt import cards_in_words
from ..finding import Finder, FoundTurn, TurnFilter
from .batch import Batch
from .changes import Side, changed, compare
from .dry import DryRun, uncommitted
from .past import Past
from .report import MODEL_FAILED, UNRECORDED, WITHHELD, Replayed, ReplayedToolCall
from .withheld import withheld_since

__all__ = ["MOST", "USUAL", "Batch", "OtherModel", "Replays"]
USUAL, MOST = 20, 200
NO_MODEL = "none"
_LIMIT = Phrase(
    "一度に再生できるのは1〜{most}ターンです。", "A set is 1 to {most} turns.", "一次可重放 1 到 {most} 轮。"
).format(most=MOST)
_NO_PROVIDER = Phrase(
    "別のモデルを使うには、設定でプロバイダーを選んでください。",
    "Another model needs a provider. Choose one in Settings, or give `madoguchi replay` a --base-url.",
    "要使用其他模型，请先在设置中选择提供方。",
)


@dataclass(frozen=True)
class OtherModel:
    """For replays alone. With no `base_url` it is at the installation's provider; the name `none` is no model."""

    name: str
    base_url: str = ""
    input_price: float | None = None
    output_price: float | None = None


class Replays:
    def __init__(self, engine: Engine) -> None:
        self.engine, self._services = engine, engine.services
        self._db = uncommitted(engine.services.db)

    def one(
        self,
        thread: Thread,
        number: int,
        *,
        model: OtherModel | None = None,
        text: str | None = None,
        intent: str | None = None,
    ) -> Replayed:
        """With `text` or `intent`, in the same surroundings but with that message, or as that intent."""
        engine, services = self.engine, self._services
        past = Past.of(engine, thread, number)
        engine.check_intent(intent)
        engine.run(services.toolbox.ready())
        run = DryRun(past, self._db, endpoint := self._endpoint(model, past))
        run.run.intent = intent or run.run.intent
        if text is not None:
            check_message(text)
            run.state["user_input"] = services.redact(text)
        state, asked = engine.run(run.play())
        record = run.run.recorder.record
        status = "failed" if state["error"] else "waiting" if asked else "done"
        data = waiting_for(asked) if asked else {} if state["error"] else state["output"]
        calls = [
            cast(ReplayedToolCall, {**call, "source": source})
            for call, source in zip(record["tool_calls"], run.tools.sources, strict=False)
        ]
        if "live" in run.tools.sources:
            run.dry.lacks("tools")
        new = Side(status, state["path"], self._words(state, data), services.redact(record["model_calls"]), state)
        changes = compare(self._first_run(past, state), new)
        failures = {str(error): error.to_json() for error in run.run.failures.raised if endpoint}
        withheld = withheld_since(past, run.run.veil, changes["prompts"])
        notes = [MODEL_FAILED.format(cause=cause) for cause in failures]
        notes += [UNRECORDED[what] for what in run.dry.unrecorded] + [WITHHELD] * withheld
        replayed = Replayed(
            dry=True,
            session_id=thread.id,
            turn=number,
            user_input=state["user_input"],
            status=status,
            type=(state["route"] or {}).get("intent"),
            data=data,
            error=state["error"],
            model_errors=list(failures.values()),
            model_calls=record["model_calls"],
            tool_calls=calls,
            not_run=[call for call in calls if call["source"] == "not_run"],
            unrecorded=run.dry.unrecorded,
            withheld=withheld,
            notes=[note.en for note in notes],
            changed=changed(changes),
            changes=changes,
        )
        return services.redact(replayed)

    def many(
        self, user_id: str, filter: TurnFilter | None = None, limit: int = USUAL, model: OtherModel | None = None
    ) -> Batch:
        """The newest turns that match. Nothing runs until the batch is iterated."""
        if not 1 <= limit <= MOST:
            raise BadInput(_LIMIT)
        self._endpoint(model, None)
        found = Finder(self._services).find(user_id, filter, limit)

        def replay(each: FoundTurn) -> Replayed:
            return self.one(self._services.threads.get(user_id, each.thread_id), each.turn, model=model)

        return Batch(replay, found.turns, found.totals.turns)

    def _endpoint(self, other: OtherModel | None, past: Past | None) -> Endpoint | None:
        models = self._services.models
        current = models.current()
        if other is None:
            then = given["model"] if past and (given := past.record.get("given")) else None
            # The budget shapes the prompt.
            same = current and then and then["name"] == current.name and then["context_tokens"] > 0
            return replace(current, context_tokens=then["context_tokens"]) if current and then and same else current
        name = other.name.strip()
        if not 0 < len(name) <= 200 or not name.isprintable():
            raise BadInput("A model's name is 1 to 200 characters, or `none`.")
        if not all(price is None or 0 <= price < 10**6 for price in (other.input_price, other.output_price)):
            raise BadInput("A price is 0 or more, in US dollars a million tokens.")
        if name.lower() == NO_MODEL:
            return None
        if current and name == current.name and not other.base_url:
            return current
        if not (base_url := other.base_url or (current.base_url if current and not current.embedded else "")):
            raise BadInput(_NO_PROVIDER)
        endpoint = models.endpoint_for(Choice(kind="provider", base_url=base_url, model=name))
        return replace(endpoint, input_price=other.input_price, output_price=other.output_price)

    def _first_run(self, past: Past, replayed: State) -> Side:
        record, number = past.record, past.row.number
        # A later step is an edit of the state, or the summary.
        ends = [at for at, step in enumerate(record["steps"], 1) if step["node"] == "remember"]
        state = states(record)[ends[0] if ends else -1] if past.ran else {}
        route = state.get("route")
        # A record from before paths has its route alone, and no request to compare.
        requests = {leg["intent"]: leg["request"] for leg in replayed["path"]}
        path = state.get("path") or ([route | {"request": requests.get(route["intent"])}] if route else [])
        data = waiting_for(asked) if (asked := past.waited_at()) else {}
        for reply in self._services.threads.replies(past.thread.id, number, number)[:1]:
            data = {**(reply.data or {}), "text": reply.content}
        words = self._words({"route": route, "error": record["error"]}, data)
        return Side(past.row.status, path, words, past.model_calls(), state)

    def _words(self, state: State, data: Mapping[str, Any]) -> str:
        if state["error"]:
            return str(MadoguchiError.from_json(state["error"]))
        cards = cards_in_words(self.engine.skills, (state["route"] or {}).get("intent"), data)
        return "\n".join(filter(None, [data.get("text"), cards]))
