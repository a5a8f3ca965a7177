"""Routes for what is kept of a user: their facts, and all of their data."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from typing_extensions import TypedDict

from ..context.memory import Fact
from ..errors import BadInput
from ..text.characters import storable
from .caller import Body, From

router = APIRouter(tags=["memory"])
_ZIP = {"application/zip": {"schema": {"type": "string", "format": "binary"}}}


class FactText(Body):
    text: str


class Confirmation(Body):
    confirm: bool = False


class Facts(TypedDict):
    """Newest first."""

    facts: list[Fact]


class ChangedFact(TypedDict):
    id: str
    status: Literal["edited", "forgotten"]


class ErasedData(TypedDict):
    """The rows that went, by table, and whatever could not be reached."""

    status: Literal["erased"]
    rows: dict[str, int]
    out_of_reach: list[str]


@router.get("/memory/facts")
def list_facts(caller: From) -> Facts:
    return {"facts": caller.assistant.memory.facts(caller.user())}


@router.patch("/memory/facts/{fact_id}")
def edit_fact(fact_id: str, body: FactText, caller: From) -> ChangedFact:
    """No later prompt carries the old text."""
    caller.assistant.memory.edit_fact(caller.user(body), storable(fact_id), caller.assistant.redact(body.text))
    return {"id": fact_id, "status": "edited"}


@router.delete("/memory/facts/{fact_id}")
def forget_fact(fact_id: str, caller: From, body: Body | None = None) -> ChangedFact:
    """With its earlier versions. No later prompt carries it."""
    caller.assistant.memory.forget_fact(caller.user(body), storable(fact_id))
    return {"id": fact_id, "status": "forgotten"}


@router.get("/data", response_class=Response, responses={200: {"content": _ZIP}})
def download_data(caller: From) -> Response:
    """All of the user's data, as a zip of JSON and Markdown."""
    named = {"Content-Disposition": 'attachment; filename="madoguchi-data.zip"', "Cache-Control": "no-store"}
    return Response(caller.assistant.account.download(caller.user()), headers=named, media_type="application/zip")


@router.delete("/data")
def erase_data(
    caller: From,
    confirm: Annotated[bool, Query(description="Must be true, here or in the body")] = False,
    body: Confirmation | None = None,
) -> ErasedData:
    """Erases all of the user's data, for good."""
    user_id = caller.user(body)
    if not (confirm or (body and body.confirm)):
        raise BadInput("This erases all of the user's data, and there is no undo. Add confirm=true to do it.")
    erased = caller.assistant.account.erase(user_id)
    return {"status": "erased", "rows": erased.rows, "out_of_reach": [note.en for note in erased.out_of_reach]}
