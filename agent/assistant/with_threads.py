"""Reading, changing and moving threads."""

from typing import Any, Literal

from ..errors import BadInput
from ..graph import initial_state
from ..inspection.transfer.export import as_json, as_markdown
from ..phrase import Phrase
from ..runtime.deleting import delete_thread
from ..runtime.live import Live
from ..runtime.validation import check_thread_id, check_user_id
from ..state import State
from ..storage.threads import Message, Thread
from .base import AssistantBase

_TITLE = Phrase(
    "タイトルは1〜200文字で入力してください。", "A title is 1 to 200 characters.", "标题长度须为 1 到 200 个字符。"
)


class WithThreads(AssistantBase):
    def thread(self, user_id: str, thread_id: str) -> Thread:
        check_user_id(user_id)
        check_thread_id(thread_id, user_id)
        return self._services.threads.get(user_id, thread_id)

    def threads(self, user_id: str, query: str = "", limit: int = 30, offset: int = 0) -> list[Thread]:
        return self._services.threads.page(user_id, self._services.redact(query), limit, offset)

    def parent(self, thread: Thread) -> Thread | None:
        return self._services.threads.find(thread.user_id, thread.parent_id) if thread.parent_id else None

    def branches(self, thread: Thread) -> list[Thread]:
        return self._services.threads.branches(thread)

    def messages(self, thread: Thread, first_turn: int = 1, last_turn: int | None = None) -> list[Message]:
        return self._services.threads.messages(thread, first_turn, last_turn)

    def state(self, thread: Thread) -> State:
        """The graph's own state; from the last turn record if its checkpoint has expired."""
        state = self.run(self.engine.checkpointed_state(thread.id))
        return state or self.engine.recorded_state(thread, thread.turn_count)

    def initial_state(self) -> State:
        return initial_state(self.skills)

    def rename(self, thread: Thread, title: str) -> None:
        title = self._services.redact(" ".join(title.split()))
        if not 0 < len(title) <= 200:
            raise BadInput(_TITLE)
        self._services.threads.rename(thread, title)

    def pin(self, thread: Thread, message_id: str, pinned: bool = True) -> None:
        self._services.threads.pin(thread, self._services.redact(message_id), pinned)

    def delete(self, thread: Thread) -> None:
        self.stop(thread)
        lease = self.engine.locks.acquire(thread.id)
        try:
            self.run(delete_thread(self.engine, thread))
        finally:
            self.engine.locks.release(thread.id, lease)

    def export(self, thread: Thread, form: Literal["json", "markdown"] = "json") -> str:
        return (as_json if form == "json" else as_markdown)(self._services, thread)

    def import_thread(self, user_id: str, file: Any) -> tuple[Thread, int]:
        """From a file's bytes or its parsed JSON. Gives the thread, searchable by now, and the messages skipped."""
        return self.imports.take(user_id, file)[0]

    def stop(self, thread: Thread) -> bool:
        return self._runner.stop(thread.user_id, thread.id)

    def live(self, thread: Thread) -> Live | None:
        return self._runner.live(thread.user_id, thread.id)
