"""Routes that find turns across threads, and rate replies."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from typing_extensions import TypedDict

from ..errors import BadInput
from ..inspection.finding import MOST, FoundTurn, TurnFilter, TurnTotals
from ..storage.threads import Thread
from ..storage.turns import Thumb
from .caller import Body, From
from .once import Keyed

router = APIRouter(tags=["turns"])


class TurnQuery(TurnFilter, extra="ignore"):
    user_id: str | None = None
    limit: int = Field(default=50, ge=1, le=MOST)
    offset: int = Field(default=0, ge=0, le=10**9)


class TurnPage(TypedDict):
    turns: list[FoundTurn]
    totals: TurnTotals
    next_offset: int | None


class Rating(Body):
    thumb: Thumb | None = Field(default=None, description="null takes it back")


class RatedTurn(TypedDict):
    thread_id: str
    turn: int
    thumb: Thumb | None


@router.get("/turns")
def list_turns(caller: From, asked: Annotated[TurnQuery, Query()]) -> TurnPage:
    """Newest first, across the user's threads. A turn that a fork copied counts once."""
    found = caller.assistant.turns.find(caller.user(), asked, asked.limit, asked.offset)
    end = asked.offset + asked.limit
    return {"turns": found.turns, "totals": found.totals, "next_offset": end if found.totals.turns > end else None}


@router.post("/threads/{thread_id}/turns/{number}/thumb")
async def rate_turn(thread_id: str, number: int, body: Rating, caller: From, once: Keyed) -> RatedTurn:
    """Gives the turn's reply a thumb up or down."""

    def rate(thread: Thread) -> RatedTurn:
        if "thumb" not in body.model_fields_set:
            raise BadInput('Give `thumb`: "up", "down", or null to take it back.')
        caller.assistant.turns.rate(thread, number, body.thumb)
        return {"thread_id": thread.id, "turn": number, "thumb": body.thumb}

    return await once.on_thread(thread_id, body, rate)
