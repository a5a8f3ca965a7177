"""The one facade for pages, REST and the command line. Its methods block and may be called from any thread."""

import threading
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from ..account import Account
from ..graph import load_skills
from ..inspection.finding import Finder
from ..inspection.records import Inspection
from ..inspection.replay import Replays
from ..inspection.teaching import Teaching
from ..inspection.transfer.importing import Importer
from ..inspection.travel import Travel
from ..models.chat import ChatClient
from ..plugins.problems import Problem, problems
from ..reading.parts import parts_of
from ..reminders.addresses import hide_addresses
from ..reminders.service import Reminders
from ..runtime.engine import Engine
from ..runtime.housekeeping import keep_house
from ..runtime.limits import RateLimit
from ..runtime.runner import Runner
from ..services import Services
from ..settings import LOCAL_USER, Settings
from ..skill import Stored
from ..storage.conversations import Conversations
from ..storage.threads import Thread
from ..tools.problems import server_problems
from .with_turns import WithTurns

if TYPE_CHECKING:
    from ..models.speech import Speech


class Assistant(WithTurns):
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
        self.warm = threading.Event()
        """Set once the model's client is imported and the router is trained."""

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

    def stop_turns(self) -> None:
        """Everyone's, as Stop does."""
        self._runner.stop_all()

    def close(self) -> None:
        with self._waking:
            self._asleep = False
        self._runner.close()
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

    @cached_property
    def speech(self) -> "Speech":
        from ..models.speech import Speech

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

    def _observe(self, thread: Thread, reply: dict[str, Any]) -> None:
        for _, data in parts_of(None, reply):
            for skill in self.skills:
                if skill.observe:
                    skill.observe(Stored(thread.user_id, thread.id, data, self.notebook))

    def _warm(self) -> None:
        if endpoint := self.models.current():
            self._services.chat.client(endpoint)
        self.memory.prepare()
        self.memory.follow(LOCAL_USER)
        self.engine.router.warm()
        self.warm.set()
