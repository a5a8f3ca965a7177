"""Routes that teach a user's router."""

from fastapi import APIRouter
from pydantic import Field
from typing_extensions import TypedDict

from ..storage.lessons import Lesson
from .caller import Body, From
from .once import Keyed

router = APIRouter(tags=["lessons"])


class ShouldHaveBeen(Body):
    intent: str = Field(default="", description="The intent that the turn should have had")


class LessonList(TypedDict):
    lessons: list[Lesson]


class RemovedLesson(TypedDict):
    id: str


@router.post("/threads/{thread_id}/turns/{number}/teach")
async def teach(thread_id: str, number: int, body: ShouldHaveBeen, caller: From, once: Keyed) -> Lesson:
    """From now on this user's messages that are close to the turn's go to `intent`."""
    return await once.on_thread(
        thread_id, body, lambda thread: caller.assistant.lessons.teach(thread, number, body.intent)
    )


@router.get("/lessons")
def list_lessons(caller: From) -> LessonList:
    return {"lessons": caller.assistant.lessons.of(caller.user())}


@router.delete("/lessons/{lesson_id}")
def take_back_lesson(lesson_id: str, caller: From, body: Body | None = None) -> RemovedLesson:
    caller.assistant.lessons.take_back(caller.user(body), lesson_id)
    return {"id": lesson_id}
