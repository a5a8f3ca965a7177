"""Routes for a conversation: a thread with all its branches."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field
from typing_extensions import TypedDict

from ..storage.threads import Thread
from .caller import Body, From
from .replies import ThreadInfo, ThreadPage
from .threads import Title, describe, page_of

router = APIRouter(tags=["conversations"])


class ForkInfo(TypedDict):
    turn: int
    messages: Annotated[list[str], Field(description="A thread for each wording of the user's message")]
    replies: Annotated[list[str], Field(description="A thread for each reply to this thread's wording")]


class Versions(TypedDict):
    threads: list[ThreadInfo]
    forks: Annotated[list[ForkInfo], Field(description="The turns at which other versions part from this one")]


class DeletedVersions(TypedDict):
    thread_ids: list[str]
    status: Literal["deleted"]


@router.get("/conversations")
def list_conversations(
    caller: From,
    q: Annotated[str, Query(max_length=500, description="Words in any version")] = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> ThreadPage:
    """As `GET /threads`, with one thread for each conversation: the version last used."""
    return page_of(caller.assistant.conversations.page, caller.user(), q, limit, offset)


@router.get("/threads/{thread_id}/versions")
def read_versions(thread_id: str, caller: From) -> Versions:
    return _versions(caller, caller.thread(thread_id))


@router.patch("/threads/{thread_id}/versions")
def rename_versions(thread_id: str, body: Title, caller: From) -> Versions:
    thread = caller.thread(thread_id, body)
    caller.assistant.conversations.rename(thread, body.title)
    return _versions(caller, thread)


@router.delete("/threads/{thread_id}/versions")
def delete_versions(thread_id: str, caller: From, body: Body | None = None) -> DeletedVersions:
    return {"thread_ids": caller.assistant.conversations.delete(caller.thread(thread_id, body)), "status": "deleted"}


def _versions(caller: From, thread: Thread) -> Versions:
    conversations = caller.assistant.conversations
    return {
        "threads": [describe(version) for version in conversations.versions(thread)],
        "forks": [
            {"turn": turn, "messages": fork.messages, "replies": fork.replies}
            for turn, fork in conversations.forks(thread).items()
        ],
    }
