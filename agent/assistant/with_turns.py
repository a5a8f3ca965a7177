"""Every way to start a turn, and the writes that one can undo."""

import time
import uuid
from collections.abc import Mapping
from typing import Any, Literal

from ..errors import BadInput, Conflict, NotFound
from ..files import NO_WORDS, Attachment, Upload
from ..files import read as read_file
from ..models.embeddings import gist
from ..phrase import Language, Phrase
from ..runtime.ending import stored_outcome
from ..runtime.live import Live, Outcome
from ..runtime.validation import check_message, check_thread_id, check_user_id
from ..skill import Undo
from ..state import plain
from ..storage.record_types import Approval, Verdict
from ..storage.threads import Thread
from ..storage.undo import KEY, Write
from ..tools.names import qualified
from ..turn.prompt import cards_in_words
from ..turn.run import Staging
from .with_threads import WithThreads

_UNDO = Phrase("元に戻す：{what}", "Undo: {what}", "撤销：{what}")
_GONE_ON = Phrase(
    "ターン{turn}は中断され、会話はその先に進んでいます。そのターンを再試行すると、分岐で返事をします。",
    "Turn {turn} was interrupted, and the thread has gone on since. Retry that turn to have it answered on a branch.",
    "第 {turn} 轮已中断，会话此后已继续。重试该轮可在分支上得到回复。",
)
_NO_WRITE = Phrase(
    "元に戻せる操作がありません。戻せるのは最近の操作だけです。",
    "There is no such change to undo. Only your latest changes can be undone.",
    "没有可以撤销的操作。只能撤销最近的操作。",
)


class WithTurns(WithThreads):
    def send(
        self,
        user_id: str,
        text: str,
        thread_id: str | None = None,
        *,
        file: tuple[str, bytes] | None = None,
        staged: Staging | None = None,
    ) -> Live:
        """Stores the message and starts its turn. An unknown `thread_id` starts that thread.

        With a `file`, a name and bytes, the text may be empty. If it is Unreadable, nothing is stored.
        """
        thread_id = thread_id or uuid.uuid4().hex
        text = NO_WORDS if file and not text.strip() else text
        check_message(text)
        check_user_id(user_id)
        check_thread_id(thread_id, user_id)
        self.wake()
        read = read_file(Upload(*file), user_id=user_id) if file else None
        attachment = Attachment.model_validate(self._services.redact(plain(read))) if read else None
        text = self._services.redact(text)
        # Router and recall need it, and it is the slowest step before the model.
        self._services.embedder.anticipate(gist(text))
        return self._runner.send(user_id, thread_id, text, staged=staged, file=attachment)

    def chat(
        self, user_id: str, text: str, thread_id: str | None = None, *, file: tuple[str, bytes] | None = None
    ) -> Outcome:
        return self.send(user_id, text, thread_id, file=file).outcome.result()

    def retry(self, thread: Thread, turn: int | None = None) -> Live:
        """Answers the last message. An earlier `turn`, or a reply made without a model that failed, gets a branch."""
        thread = self.thread(thread.user_id, thread.id)
        turn = thread.turn_count if turn is None else turn
        if any((message.data or {}).get("retry") for message in self.messages(thread, turn, turn)):
            return self.travel.replay(thread, turn)
        if turn != thread.turn_count:
            return self.travel.retry(thread, turn)
        return self._runner.retry(thread.user_id, thread.id)

    def rejoin(self, thread: Thread, turn: int, *, after_failure: bool = False) -> Live | None:
        """A turn as it stands, for whoever lost its answer. None while another process runs it.

        The thread's last turn goes on if it was interrupted, and with `after_failure` also if it failed.
        """
        if (live := self.live(thread)) and live.turn == turn:
            return live
        row = self.inspection.row(thread, turn)
        if row.status == "running":
            return None
        if turn == thread.turn_count and (row.status == "interrupted" or (row.status == "failed" and after_failure)):
            try:
                return self._runner.retry(thread.user_id, thread.id)
            except Conflict:  # someone else was first
                return None
        outcome = stored_outcome(self._services, thread, row)
        if row.status == "interrupted":
            outcome = Outcome(thread.id, turn, "failed", error=Conflict(_GONE_ON.format(turn=turn)))
        live = Live(thread.user_id, thread.id, turn)
        if outcome.data:
            live.emit("token", {"text": outcome.data["text"]})
        live.end(outcome)
        return live

    def answer(
        self,
        thread: Thread,
        action: Literal["approve", "edit", "reject"],
        arguments: Mapping[str, Any] | None = None,
        approval_id: str | None = None,
        *,
        always: bool = False,
    ) -> Live:
        """Decides on the tool call that the thread is waiting for; with `approval_id`, only if it is that one.

        With `always`, a tool that is let run is not asked about again.
        """
        if action not in ("approve", "edit", "reject") or (action == "edit" and not isinstance(arguments, Mapping)):
            raise BadInput("The action is approve, reject, or edit with the new arguments as a JSON object.")
        edited = dict(arguments) if isinstance(arguments, Mapping) else None
        decision = Verdict(action=action, arguments=self._services.redact(edited))

        def allow(request: Approval) -> None:
            if always and action != "reject":
                allowed = self.preferences(thread.user_id).allowed_tools
                tool = qualified(request["server"], request["tool"])
                self.save_preferences(thread.user_id, allowed_tools=sorted({*allowed, tool}))

        return self._runner.retry(thread.user_id, thread.id, decision, approval_id, allow)

    def undo(self, thread: Thread, write_id: str | None = None, language: Language = "en") -> Live:
        """Takes back the write that a reply's `data.undo.id` names, or else the latest, in a turn of its own."""
        latest = iter(self._services.writes.standing(thread.user_id, 1))
        if not (write := next(latest, None) if write_id is None else self.write(thread.user_id, write_id)):
            raise NotFound(_NO_WRITE)
        self.wake()
        text = self._services.redact(_UNDO.format(what=write.what)[language])
        return self._runner.send(thread.user_id, thread.id, text, key=KEY + write.id)

    def note_write(self, user_id: str, intent: str, undo: Undo) -> None:
        """For a page that wrote what this skill can take back, so that "undo" in the chat finds it in its order."""
        self._services.writes.note(user_id, "page", time.time(), intent, plain(undo.token), undo.what)

    def write(self, user_id: str, write_id: str) -> Write | None:
        """None once it is too old to be undone."""
        return self._services.writes.find(user_id, self._services.redact(write_id))

    def in_words(self, intent: str | None, data: Mapping[str, Any]) -> str:
        """What a reply's cards show beyond its text."""
        return cards_in_words(self.skills, intent, data)
