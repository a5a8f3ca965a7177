"""An Assistant in a scratch data folder, and one turn played on it and observed."""

import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langsmith import tracing_context

from ..assistant import Assistant
from ..errors import ConfigError
from ..files import Upload
from ..models.choice import Choice, read_choice, write_choice
from ..settings import Settings
from ..storage.record_types import Dropped
from ..turn.run import Staging
from .client import EvalClient
from .recording import Recording
from .take import TAKE, Call, Take, clock
from .writes import Write, databases, difference, snapshot

_THE_USERS_OWN = (
    *("MADOGUCHI_DATABASE_", "MADOGUCHI_CHECKPOINT_", "MADOGUCHI_EXPIRE_", "MADOGUCHI_TIMEZONE"),
    *("MADOGUCHI_MCP_URL", "MADOGUCHI_MCP_TOKEN", "MADOGUCHI_API_", "LANGFUSE_"),
)
_NOWHERE = "http://replay.invalid/v1"  # a replay's model needs an address, and is never called


@dataclass(frozen=True)
class Played:
    said: str
    status: str
    error: str | None
    intent: str | None
    data: dict[str, Any]
    state: dict[str, Any]
    writes: list[Write]
    calls: list[Call]
    tool_calls: list[dict[str, Any]]
    seconds: float
    """Until the reply."""
    dropped: Sequence[Dropped] = ()

    @property
    def calls_before_reply(self) -> int:
        return sum(call.before_reply for call in self.calls)


@contextmanager
def open_stage(
    settings: Settings,
    *,
    no_model: bool = False,
    web: bool = False,
    record: Recording | None = None,
    replay: Recording | None = None,
    seed: Path | None = None,
) -> Iterator[Assistant]:
    """It shares only the user's choice of model and their cache. `seed` holds databases to start from."""
    with tempfile.TemporaryDirectory(prefix="madoguchi-eval-", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        for database in databases(seed) if seed else ():
            shutil.copy(database, home)
        (servers := home / "no-servers.json").write_text('{"mcpServers": {}}')
        env = {name: value for name, value in settings.env.items() if not name.startswith(_THE_USERS_OWN)}
        env |= {"MADOGUCHI_HOME": folder, "MADOGUCHI_MCP_CONFIG": str(servers), "MADOGUCHI_WEB": "on" if web else "off"}
        if replay and (header := replay.header):
            choice = Choice(kind="provider", base_url=_NOWHERE, model=header.model)
            env["MADOGUCHI_CONTEXT_TOKENS"] = str(header.context_tokens)
            env |= {} if header.embeddings else {"MADOGUCHI_EMBEDDINGS": "off"}
        else:
            choice = Choice(kind="none") if no_model else read_choice(settings.home / "model.json")
        write_choice(home / "model.json", choice)
        scratch = Settings(env)
        assistant = Assistant(scratch, clock=clock, client=EvalClient(scratch, record, replay)).start(download=False)
        try:
            _wait_until_ready(assistant)
            yield assistant
        finally:
            assistant.close()


@contextmanager
def during(take: Take) -> Iterator[None]:
    """What the Assistant is asked to do in here runs at the take's time, and is traced nowhere."""
    token = TAKE.set(take)
    try:
        with tracing_context(enabled=False):  # LangChain reads its own switch from the process's environment
            yield
    finally:
        TAKE.reset(token)


def play(
    assistant: Assistant,
    take: Take,
    user_id: str,
    thread_id: str,
    text: str,
    file: Upload | None = None,
    staged: Staging | None = None,
) -> Played:
    """Returns once what follows the reply has ended too, since that may write and call the model."""
    home = assistant.settings.home
    before, started = snapshot(home, user_id), time.perf_counter()
    with during(take):
        live = assistant.send(user_id, text, thread_id, file=file, staged=staged)
    take.live.set_result(live)
    outcome = live.outcome.result()
    seconds = time.perf_counter() - started
    live.settled.wait()
    assistant.memory.index(user_id, True)  # or what the next turn recalls would depend on the machine's speed
    thread = assistant.thread(user_id, thread_id)
    record = assistant.engine.services.turns.record(thread, outcome.turn)
    used = record["tool_calls"] if record else []
    return Played(
        said=text,
        status=outcome.status,
        error=str(outcome.error) if outcome.error else None,
        intent=outcome.intent,
        data=outcome.data,
        state=dict(assistant.state(thread)),
        writes=difference(before, snapshot(home, user_id)),
        calls=take.calls,
        tool_calls=[{"tool": call["tool"], "arguments": call["arguments"], "error": call["error"]} for call in used],
        seconds=seconds,
        dropped=[each for call in (record["model_calls"] if record else ()) for each in call.get("dropped", ())],
    )


def _wait_until_ready(assistant: Assistant) -> None:
    """The first turn must meet the same model, router and tools as the last."""
    assistant.models.wait()
    if (status := assistant.models.status()).state in ("failed", "loading"):
        raise ConfigError(f"The chat model is not ready. {status.message.en} To run with none, add --no-model.")
    assistant.run(assistant.toolbox.ready())
    assistant.engine.router.warm()
