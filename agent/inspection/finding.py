"""Finds turns across a user's threads. Filtering, totals and paging happen in SQL, and no record is opened."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, Literal, get_args

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ..errors import BadInput, Conflict, NotFound
from ..phrase import Phrase
from ..runtime.validation import check_user_id, first_problem
from ..services import Services
from ..storage.locks import Locks
from ..storage.schema import messages, threads, turns
from ..storage.thread_ids import ids_for
from ..storage.threads import Thread
from ..storage.turns import Thumb
from ..text.folding import fold

Status = Literal["done", "failed", "stopped", "waiting", "running", "interrupted"]
MOST = 1000
_EXCERPT = 200
_TURNS = turns.join(threads)
_DAYS = Phrase(
    "開始日が終了日より後です。入れ替えてください。",
    "The first day is after the last. Swap them.",
    "开始日期晚于结束日期。请对调。",
)
_TIMES = Phrase(
    "最短の時間が最長より長くなっています。入れ替えてください。",
    "The least time taken is more than the most. Swap them.",
    "最短用时大于最长用时。请对调。",
)
_NO_REPLY = Phrase(
    "このターンには評価できる返事がありません。", "That turn has no reply to rate.", "该轮没有可评价的回复。"
)


class TurnFilter(BaseModel):
    """A turn must meet every field that is given, and an empty one is not."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    status: Status | None = None
    intent: str | None = Field(default=None, description="The skill that answered, such as music.recommend.")
    decided_by: str | None = Field(
        default=None, description="Who chose it: classifier, context, model, user or lesson."
    )
    model: str | None = Field(default=None, description="A model that the turn called.")
    min_ms: float | None = Field(default=None, ge=0, description="It took at least this many milliseconds.")
    max_ms: float | None = Field(default=None, ge=0, description="It took at most this many milliseconds.")
    since: date | None = Field(default=None, description="The first day, as 2026-04-01, in the user's time zone.")
    until: date | None = Field(default=None, description="The last day.")
    q: str = Field(
        default="",
        max_length=1000,
        description="Words that each stand in the message or in its reply, in any width and case.",
    )
    thumb: Literal["up", "down", "none"] | None = None
    retried: bool | None = Field(default=None, description="It has an earlier attempt, which failed or was cut short.")
    thread_id: str | None = Field(default=None, description="Only this thread, with the turns that it was forked with.")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        return (
            {name: value for name, value in given.items() if value not in (None, "")}
            if isinstance(given, dict)
            else given
        )

    @classmethod
    def of(cls, **given: Any) -> "TurnFilter":
        """From what a person typed: a wrong value is BadInput."""
        try:
            return cls(**given)
        except ValidationError as error:
            raise BadInput(f"That filter cannot be used ({first_problem(error)}).") from None


@dataclass(frozen=True)
class FoundTurn:
    """One turn. Tokens and cost cover all of its attempts."""

    thread_id: str
    turn: int
    title: str
    status: str
    intent: str | None
    decided_by: str | None
    models: list[str]
    ran_at: float
    ms: float
    input_tokens: int
    output_tokens: int
    cost: float | None
    thumb: Thumb | None
    retries: int
    message: str
    """Its beginning, as is `reply`."""
    reply: str


@dataclass(frozen=True)
class TurnTotals:
    """Of all the turns that match, on any page."""

    turns: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    """None if no call had a price."""
    ms: float


@dataclass(frozen=True)
class FoundTurns:
    """A page of turns, newest first."""

    turns: list[FoundTurn]
    totals: TurnTotals


class Finder:
    def __init__(self, services: Services) -> None:
        self._services, self._locks = services, Locks(services.db)

    def find(self, user_id: str, filter: TurnFilter | None = None, limit: int = 50, offset: int = 0) -> FoundTurns:
        check_user_id(user_id)
        if not (0 <= limit <= MOST and 0 <= offset < 2**31):
            raise BadInput(f"The limit is 0 to {MOST:,}, and the offset 0 or more.")
        status, c = self._status(user_id), turns.c
        matching = sa.select().select_from(_TURNS).where(*self._conditions(user_id, filter or TurnFilter(), status))
        sums = map(sa.func.sum, (c.input_tokens, c.output_tokens, c.cost, c.ms))
        shown = (c.intent, c.decided_by, c.models, c.ran_at, c.ms, c.input_tokens, c.output_tokens, c.cost, c.thumb)
        page = matching.add_columns(c.thread_id, c.number.label("turn"), threads.c.title, status, *shown, c.retries)
        rows = page.order_by(c.ran_at.desc(), c.number.desc(), c.thread_id).limit(limit).offset(offset).subquery()
        worded = sa.select(rows, _said(rows, "user").label("message"), _said(rows, "assistant").label("reply"))
        with self._services.db.connect() as connection:
            count, sent, received, cost, ms = connection.execute(matching.add_columns(sa.func.count(), *sums)).one()
            ordered = worded.order_by(rows.c.ran_at.desc(), rows.c.turn.desc(), rows.c.thread_id)
            found = connection.execute(ordered).mappings().all() if count > offset else []
        listed = [FoundTurn(**{**row, "models": row["models"].splitlines()}) for row in found]
        return FoundTurns(listed, TurnTotals(count, int(sent or 0), int(received or 0), cost, round(ms or 0, 1)))

    def choices(self, user_id: str) -> dict[str, list[str]]:
        """The values of `intent`, `decided_by` and `model` that the user's turns have."""
        select = sa.select(turns.c.intent, turns.c.decided_by, turns.c.models).select_from(_TURNS).distinct()
        with self._services.db.connect() as connection:
            rows = connection.execute(select.where(threads.c.user_id == user_id)).all()
        return {
            "intent": sorted({row.intent for row in rows if row.intent}),
            "decided_by": sorted({row.decided_by for row in rows if row.decided_by}),
            "model": sorted({model for row in rows for model in row.models.splitlines()}),
        }

    def rate(self, thread: Thread, number: int, thumb: Thumb | None) -> None:
        """None takes the thumb back."""
        if thumb not in (*get_args(Thumb), None):
            raise BadInput("A thumb is up or down.")
        if not (0 < number < 2**31 and self._services.turns.row(thread, number)):
            raise NotFound(f"This thread has no turn {number}. It has {thread.turn_count}, counted from 1.")
        if not self._services.turns.rate(thread, number, thumb):
            raise Conflict(_NO_REPLY)

    def _status(self, user_id: str) -> sa.ColumnElement[str]:
        """A turn left running by a process that died is `interrupted`."""
        locked = sa.select(threads.c.id).where(threads.c.user_id == user_id, threads.c.lock_owner.is_not(None))
        with self._services.db.connect() as connection:
            held = [each for each in connection.scalars(locked).all() if self._locks.is_held(each)]
        alive = turns.c.thread_id.in_(held) & (turns.c.number == threads.c.turn_count)
        return sa.case(((turns.c.status == "running") & ~alive, "interrupted"), else_=turns.c.status).label("status")

    def _conditions(
        self, user_id: str, wanted: TurnFilter, status: sa.ColumnElement[str]
    ) -> list[sa.ColumnElement[bool]]:
        if wanted.since and wanted.until and wanted.since > wanted.until:
            raise BadInput(_DAYS)
        if wanted.max_ms is not None and (wanted.min_ms or 0) > wanted.max_ms:
            raise BadInput(_TIMES)
        c, services = turns.c, self._services
        found = [threads.c.user_id == user_id]
        equal = ((status, wanted.status), (c.intent, wanted.intent), (c.decided_by, wanted.decided_by))
        found += [column == value for column, value in equal if value]
        if wanted.model:
            found.append(("\n" + c.models + "\n").contains(f"\n{wanted.model}\n", autoescape=True))
        if wanted.min_ms is not None:
            found.append(c.ms >= wanted.min_ms)
        if wanted.max_ms is not None:
            found.append(c.ms <= wanted.max_ms)
        zone = services.threads.preferences(user_id).zone(services.settings.timezone)
        if wanted.since:
            found.append(c.ran_at >= datetime.combine(wanted.since, time.min, zone).timestamp())
        if wanted.until:
            found.append(c.ran_at <= datetime.combine(wanted.until, time.max, zone).timestamp())
        if wanted.thumb:
            found.append(c.thumb.is_(None) if wanted.thumb == "none" else c.thumb == wanted.thumb)
        if wanted.retried is not None:
            found.append(c.retries > 0 if wanted.retried else c.retries == 0)
        found.append(c.thread_id.in_(ids_for(user_id, wanted.thread_id)) if wanted.thread_id else _once())
        in_turn = (messages.c.thread_id == c.thread_id, messages.c.turn == c.number)
        for word in fold(services.redact(wanted.q)).split()[:10]:
            found.append(sa.exists().where(*in_turn, messages.c.searchable.contains(word, autoescape=True)))
        return found


def _once() -> sa.ColumnElement[bool]:
    """The turn where it ran; when that thread is gone, one of its copies."""
    other = turns.alias()
    ahead = (other.c.thread_id == other.c.ran_in) | (other.c.thread_id < turns.c.thread_id)
    return (turns.c.thread_id == turns.c.ran_in) | ~sa.exists().where(other.c.uid == turns.c.uid, ahead)


def _said(rows: sa.Subquery, role: str) -> sa.ColumnElement[str]:
    which = (messages.c.thread_id == rows.c.thread_id, messages.c.turn == rows.c.turn, messages.c.role == role)
    beginning = sa.select(sa.func.substr(messages.c.content, 1, _EXCERPT)).where(*which).limit(1)
    return sa.func.coalesce(beginning.scalar_subquery(), "")
