"""“This should have been…”: a user corrects the route of a turn, for their own later messages."""

import time

from ..errors import BadInput, Conflict, NotFound
from ..files import NO_WORDS
from ..phrase import Phrase
from ..router.router import ends_of
from ..router.taught import lesson_id
from ..runtime.engine import Engine
from ..runtime.validation import check_user_id
from ..storage.lessons import Lesson, Lessons
from ..storage.threads import Thread
from ..storage.undo import KEY
from .records import Inspection

MOST_LESSONS = 200
_NO_WORDS = Phrase(
    "このターンには入力されたメッセージがないので、教えられません。",
    "That turn has no typed message to learn from. Choose one that has.",
    "该轮没有输入的消息，无法用来教路由器。",
)
_FULL = Phrase(
    f"教えられるのは{MOST_LESSONS}件までです。どれかを取り消してください。",
    f"The router keeps {MOST_LESSONS} lessons. Take one back first.",
    f"最多可以教 {MOST_LESSONS} 条。请先撤回一条。",
)
_NO_LESSON = Phrase(
    "見つかりません。すでに取り消されたかもしれません。",
    "There is no such lesson. It may have been taken back already.",
    "找不到这一条，可能已被撤回。",
)


class Teaching:
    def __init__(self, engine: Engine, inspection: Inspection) -> None:
        self._engine, self._inspection = engine, inspection
        self._lessons = Lessons(engine.services.db)

    def teach(self, thread: Thread, turn: int, intent: str) -> Lesson:
        """It holds from the next message on, and replaces an earlier lesson for the same words."""
        row = self._inspection.row(thread, turn)
        intents = [skill.intent for skill in self._engine.skills]
        if intent not in intents:
            raise BadInput(f"There is no intent {intent[:80]!r}. Choose one of: {', '.join(intents)}.")
        asked = self._engine.services.threads.messages(thread, turn, turn)[0]
        if asked.role != "user" or asked.content == NO_WORDS or row.key.startswith(KEY):
            raise BadInput(_NO_WORDS)
        text, awaited = ends_of(asked.content), self._engine.recorded_state(thread, turn - 1)["context"].get("awaiting")
        lesson = Lesson(lesson_id(text), text, intent, row.intent, awaited, time.time())
        if sum(each.id != lesson.id for each in self.of(thread.user_id)) >= MOST_LESSONS:
            raise Conflict(_FULL)
        self._lessons.save(thread.user_id, lesson)
        return lesson

    def of(self, user_id: str) -> list[Lesson]:
        """Newest first."""
        check_user_id(user_id)
        return self._lessons.of(user_id)

    def take_back(self, user_id: str, lesson_id: str) -> None:
        if not self._lessons.remove(user_id, lesson_id):
            raise NotFound(_NO_LESSON)
