"""The one facade for pages, REST and the command line. Its methods block and may be called from any thread."""

import threading
import time
import uuid
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, overload

from pydantic import ValidationError

from . import grants
from .account import Account
from .errors import BadInput, NotFound
from .files import NO_WORDS, Attachment, Upload
from .files import read as read_file
from .graph import initial_state, load_skills
from .inspection.finding import Finder
from .inspection.records import Inspection
from .inspection.replay import Replays
from .inspection.teaching import Teaching
from .inspection.transfer.export import as_json, as_markdown
from .inspection.transfer.importing import Importer
from .inspection.travel import Travel
from .models.chat import ChatClient
from .models.embeddings import gist
from .phrase import Language, Phrase
from .plugins.problems import Problem, problems
from .preferences import Preferences
from .reading.parts import parts_of
from .reminders.addresses import hide_addresses
from .reminders.service import Reminders
from .runtime.deleting import delete_thread
from .runtime.engine import Engine, Value
from .runtime.housekeeping import keep_house
from .runtime.limits import RateLimit
from .runtime.live import Live, Outcome
from .runtime.runner import Runner
from .runtime.validation import check_message, check_thread_id, check_user_id, first_problem
from .services import Services
from .settings import LOCAL_USER, Settings
from .skill import Stored, Undo
from .state import State, plain
from .storage.conversations import Conversations
from .storage.record_types import Approval, Verdict
from .storage.threads import Message, Thread
from .storage.undo import KEY, Write
from .tools.contract import Result, Tool
from .tools.names import qualified
from .tools.problems import server_problems
from .turn.prompt import cards_in_words
from .turn.run import Staging

if TYPE_CHECKING:
    from .models.speech import Speech

_TITLE = Phrase(
    "タイトルは1〜200文字で入力してください。", "A title is 1 to 200 characters.", "标题长度须为 1 到 200 个字符。"
)
_UNDO = Phrase("元に戻す：{what}", "Undo: {what}", "撤销：{what}")
_NO_WRITE = Phrase(
    "元に戻せる操作がありません。戻せるのは最近の操作だけです。",
    "There is no such change to undo. Only your latest changes can be undone.",
    "没有可以撤销的操作。只能撤销最近的操作。",
)


class Assistant:
    """`with Assistant(settings) as assistant: assistant.chat("local", "こんにちは")`

    A Thread comes only from `thread` or `threads`, which check whose it is; other methods take that Thread.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        clock: Callable[[], float] | None = None,
        client: ChatClient | None = None,
    ) -> None:
        """`clock` stands in for `time.time` in turns and tools, and `client` makes the model calls.

        Both run with the context variables of whoever sent the message.
        """
        self.settings = settings or Settings.load()
        _ = self.settings.timezone, self.settings.web  # a bad value stops the start, not the first turn
        self.skills = load_skills()
        hiders = [hide_addresses, *(skill.hide for skill in self.skills if skill.hide)]
        self._services = services = Services.open(self.settings, hiders, clock, client)
        self.db, self.models, self.embedder = services.db, services.models, services.embedder
        self.memory, self.toolbox = services.memory, services.toolbox
        self.rate_limit = RateLimit(self.settings.number("MADOGUCHI_RATE_LIMIT", 3000))
        self.notebook, self.redact = services.notebook, services.redact
        self.engine = Engine(services, self.skills)
        self._runner = Runner(self.engine, self._observe)
        self.reminders = Reminders(services, clock)
        self.inspection = Inspection(self.engine)
        self.turns = Finder(services)
        self.lessons = Teaching(self.engine, self.inspection)
        self.travel = Travel(self.engine, self._runner, self.inspection)
        self.conversations = Conversations(self.db, self.redact, self.rename, self.delete)
        self.imports = Importer(self.engine, self.travel)
        self.account = Account(self.engine, self._runner, self.call_tool)
        self.replays = Replays(self.engine)
        self._asleep, self._waking = True, threading.Lock()

    def start(self, *, download: bool = True, wake_after: float = 0) -> Self:
        """Returns once turns can be taken; models and tool servers get ready in the background.

        With `wake_after`, tool servers and embeddings wait that many seconds or until `wake` is called, so that
        they do not take the processor from the first page.
        """
        self._download = download
        try:
            self.engine.start()
            self.engine.spawn(keep_house(self.engine))
            self.models.start(download=download)
            if wake_after:
                alarm = threading.Timer(wake_after, self.wake)
                alarm.daemon = True
                alarm.start()
            else:
                self.wake()
        except BaseException:
            self.close()
            raise
        return self

    def wake(self) -> None:
        """Starts the tool servers and embeddings, once. Whatever needs them calls it."""
        with self._waking:
            if self._asleep:
                self._asleep = False
                self.run(self.toolbox.start())
                self.embedder.start(download=self._download)
                threading.Thread(target=self._warm, name="madoguchi-warm", daemon=True).start()

    def close(self) -> None:
        with self._waking:
            self._asleep = False
        self._runner.stop_all()
        self.engine.close()
        if "speech" in vars(self):
            self.speech.close()
        self.memory.close()
        self.models.close()
        self.embedder.close()
        self.db.dispose()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, coroutine: Coroutine[Any, Any, Value]) -> Value:
        return self.engine.run(coroutine)

    @cached_property
    def speech(self) -> "Speech":
        from .models.speech import Speech

        return Speech(self.settings, self.models)

    def health(self) -> dict[str, Any]:
        endpoint, embeddings = self.models.current(), self.embedder.status
        if embeddings == "ready" and not self.engine.router.uses_embeddings:
            embeddings = "loading"
        return {
            "status": "ok",
            "model": endpoint.name if endpoint else None,
            "embeddings": embeddings,
            "servers": self.redact(self.toolbox.health()),
            "plugin_problems": [asdict(problem) for problem in self.plugin_problems()],
        }

    def plugin_problems(self) -> list[Problem]:
        """The plug-ins that failed to load: here, and in the tool server once it has started."""
        found = [*problems(), *(self.run(server_problems(self.toolbox)) if self.toolbox.tools() else ())]
        return [replace(problem, cause=self.redact(problem.cause)) for problem in dict.fromkeys(found)]

    # Turns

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
        check_thread_id(thread_id)
        self.wake()
        attachment = Attachment.model_validate(self.redact(plain(read_file(Upload(*file))))) if file else None
        text = self.redact(text)
        self.embedder.anticipate(gist(text))  # router and recall need it, and it is the slowest step before the model
        return self._runner.send(user_id, thread_id, text, staged=staged, file=attachment)

    def chat(
        self, user_id: str, text: str, thread_id: str | None = None, *, file: tuple[str, bytes] | None = None
    ) -> Outcome:
        return self.send(user_id, text, thread_id, file=file).outcome.result()

    def retry(self, thread: Thread, turn: int | None = None) -> Live:
        """Answers the last message. An earlier `turn`, or a reply made without a model that failed, gets a branch."""
        thread = self.thread(thread.user_id, thread.id)
        if turn is not None and turn != thread.turn_count:
            return self.travel.retry(thread, turn)
        if any((message.data or {}).get("retry") for message in self.messages(thread, thread.turn_count)):
            return self.travel.replay(thread, thread.turn_count)
        return self._runner.retry(thread.user_id, thread.id)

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
        decision = Verdict(action=action, arguments=self.redact(edited))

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
        text = self.redact(_UNDO.format(what=write.what)[language])
        return self._runner.send(thread.user_id, thread.id, text, key=KEY + write.id)

    def note_write(self, user_id: str, intent: str, undo: Undo) -> None:
        """For a page that wrote what this skill can take back, so that "undo" in the chat finds it in its order."""
        self._services.writes.note(user_id, "page", time.time(), intent, plain(undo.token), undo.what)

    def write(self, user_id: str, write_id: str) -> Write | None:
        """None once it is too old to be undone."""
        return self._services.writes.find(user_id, self.redact(write_id))

    def in_words(self, intent: str | None, data: Mapping[str, Any]) -> str:
        """What a reply's cards show beyond its text."""
        return cards_in_words(self.skills, intent, data)

    def stop(self, thread: Thread) -> bool:
        return self._runner.stop(thread.user_id, thread.id)

    def live(self, thread: Thread) -> Live | None:
        return self._runner.live(thread.user_id, thread.id)

    # Threads

    def thread(self, user_id: str, thread_id: str) -> Thread:
        check_user_id(user_id)
        check_thread_id(thread_id)
        return self._services.threads.get(user_id, thread_id)

    def threads(self, user_id: str, query: str = "", limit: int = 30, offset: int = 0) -> list[Thread]:
        return self._services.threads.page(user_id, self.redact(query), limit, offset)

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
        title = self.redact(" ".join(title.split()))
        if not 0 < len(title) <= 200:
            raise BadInput(_TITLE)
        self._services.threads.rename(thread, title)

    def pin(self, thread: Thread, message_id: str, pinned: bool = True) -> None:
        self._services.threads.pin(thread, self.redact(message_id), pinned)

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

    # The user's own things

    def preferences(self, user_id: str) -> Preferences:
        return self._services.threads.preferences(user_id)

    def save_preferences(self, user_id: str, **changes: Any) -> Preferences:
        try:
            chosen = Preferences.model_validate(self.preferences(user_id).model_dump() | changes)
        except ValidationError as error:
            raise BadInput(f"That setting cannot be used ({first_problem(error)}).") from None
        chosen = grants.stamped(chosen, self.toolbox.listing)
        self._services.threads.save_preferences(user_id, chosen)
        return chosen

    @overload
    def call_tool(self, user_id: str, name: Tool[Result], /, **arguments: Any) -> Result: ...
    @overload
    def call_tool(self, user_id: str, name: str, /, **arguments: Any) -> Any: ...
    def call_tool(self, user_id: str, name: Tool[Any] | str, /, **arguments: Any) -> Any:
        """A tool's structured result, outside any turn. Raises ToolError with the cause."""
        if not isinstance(name, str):
            return name.result.model_validate(self.call_tool(user_id, name.name, **plain(arguments)))
        self.wake()
        timezone = self.preferences(user_id).zone(self.settings.timezone).key
        result = self.run(self.toolbox.call(name, arguments, user_id=user_id, timezone=timezone))
        return (result if result.ok else replace(result, text=self.redact(result.text))).checked()

    def _observe(self, thread: Thread, reply: dict[str, Any]) -> None:
        for _, data in parts_of(None, reply):
            for skill in self.skills:
                if skill.observe:
                    skill.observe(Stored(thread.user_id, thread.id, data, self.notebook))

    def _warm(self) -> None:
        if endpoint := self.models.current():
            self._services.chat.client(endpoint)
        self.memory.index(LOCAL_USER)
        self.engine.router.warm()
