"""Which chat model answers: the choice in Settings, else the environment's, else the embedded one."""

import logging
import threading
import time
from dataclasses import replace

from ..errors import BadInput, ConfigError, MadoguchiError, ModelError
from ..phrase import Phrase
from ..settings import Settings
from .catalog import Catalog
from .chat import patience
from .choice import MIN_CONTEXT, Choice, read_choice, write_choice
from .embedded import EmbeddedModel
from .endpoint import NO_KEY, Endpoint
from .gguf_source import Source
from .lifetime import Listing, Notice
from .probe import chat_models, follows_schema
from .providers import OPENAI, clean_url, context_tokens, provider_at
from .status import ModelStatus

log = logging.getLogger(__name__)

ASK_AGAIN_SECONDS = 15

OFF = Phrase("チャットモデルはオフです。", "The chat model is switched off.", "聊天模型已关闭。")
IN_USE = Phrase("{name}（{url}）を使っています。", "Using {name} at {url}.", "正在使用 {name}（{url}）。")
LOOKING = Phrase("{url} のモデルを探しています。", "Asking {url} for its models.", "正在查询 {url} 上的模型。")
NO_MODELS = Phrase(
    "{url} にチャットモデルがありません。モデルを入れるか、モデル名を指定してください。",
    "{url} lists no chat model. Install one there, or name the model in Settings or MADOGUCHI_MODEL.",
    "{url} 上没有聊天模型。请先安装模型，或在设置、MADOGUCHI_MODEL 中指定模型名。",
)
NEEDS_KEY = Phrase(
    "{provider} には API キーが必要です。設定で入力するか、OPENAI_API_KEY を設定してください。",
    "{provider} needs an API key. Enter it in Settings, or set OPENAI_API_KEY.",
    "{provider} 需要 API 密钥。请在设置中填写，或设置 OPENAI_API_KEY。",
)
BAD_KEY = Phrase(
    "API キーに空白や全角文字が入っています。コピーし直してください。",
    "The API key has spaces or non-ASCII characters in it. Copy it again.",
    "API 密钥中含有空格或全角字符。请重新复制。",
)


class ChatModels:
    """Safe to use from any thread. A wrong setting never raises from `start`: `status` explains it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.catalog = Catalog()
        self._file = settings.home / "model.json"
        self._lock = threading.RLock()
        self._choice = Choice()
        self._seen: tuple[int, int] | None = None
        self._running = self._may_download = False
        self._remote: Endpoint | None = None
        self._embedded: EmbeddedModel | None = None
        self._idle = ModelStatus("off", "", OFF)
        self._superseded = threading.Event()
        self._keys = {settings.text("OPENAI_API_KEY"), settings.text("HF_TOKEN")}

    def start(self, download: bool = True) -> None:
        """Return at once. With `download=False` the embedded model is loaded only if it is here already."""
        with self._lock:
            self._running, self._may_download = True, download
            self._apply()

    def close(self) -> None:
        with self._lock:
            self._running = False
            self._superseded.set()
            self._remote = None
            self._drop_embedded()

    def current(self) -> Endpoint | None:
        with self._lock:
            self._follow_file()
            return self._embedded.endpoint if self._embedded else self._remote

    def status(self) -> ModelStatus:
        with self._lock:
            self._follow_file()
            if self._embedded:
                return self._embedded.status()
            if remote := self._remote:
                return ModelStatus("ready", remote.name, IN_USE.format(name=remote.name, url=remote.base_url))
            return self._idle

    def wait(self, timeout: float = 300) -> Endpoint | None:
        """Block while a model is loading, but not for a download: what a one-shot command wants."""
        deadline = time.monotonic() + timeout
        while self.status().state == "loading" and time.monotonic() < deadline:
            time.sleep(0.05)
        return self.current()

    def secrets(self) -> list[str]:
        """Every key met since the start, to be masked. A placeholder such as "ollama" is an ordinary word."""
        with self._lock:
            endpoint = self.current()
            self._keys |= {self._choice.api_key, endpoint.api_key if endpoint else ""}
            return sorted((key for key in self._keys if len(key) >= 8), key=len, reverse=True)

    def choice(self) -> Choice:
        """What Settings shows, without the key."""
        with self._lock:
            self._follow_file()
            return self._choice.model_copy(update={"api_key": ""})

    @property
    def stores_key(self) -> bool:
        return bool(self._choice.api_key)

    def has_key(self, base_url: str) -> bool:
        """Whether an empty key field would do for this address."""
        try:
            choice = self._with_key(Choice(base_url=base_url))
        except BadInput:
            return False
        return bool(choice.api_key or self._environment_key(choice.base_url))

    def choose(self, choice: Choice) -> None:
        """Store a choice and switch to it. An empty key keeps the stored one only if the address is the same."""
        with self._lock:
            self._follow_file()
            if choice.kind == "provider":
                choice = self._with_key(choice)
                self._endpoint(choice)
                self._save(choice.model_copy(update=self._choice.model_dump(include={"gguf", "download_cancelled"})))
            elif choice.kind == "embedded":
                self._source(choice)
                self._may_download = True
                self._save(self._changed(kind="embedded", gguf=choice.gguf.strip(), download_cancelled=False))
            else:
                self._save(self._changed(kind=choice.kind))

    def test(self, choice: Choice) -> Endpoint:
        """Send one short request to a provider and say what it can do, or raise the cause. Stores nothing; blocks."""
        endpoint = self._endpoint(self._with_key(choice))
        endpoint = endpoint if endpoint.name else self._first_model(endpoint)
        return replace(endpoint, json_schema=follows_schema(endpoint, patience(self.settings, endpoint)))

    def endpoint_for(self, choice: Choice) -> Endpoint:
        """A provider's model, with the key that belongs to its address, if any. Stores nothing."""
        with self._lock:
            self._follow_file()
            return self._endpoint(self._with_key(choice))

    def only(self, endpoint: Endpoint | None) -> "ChatModels":
        """A stand-in that has this model or none, follows no setting, and masks the same keys."""
        fixed = ChatModels(self.settings)
        fixed._remote, fixed._keys = endpoint, set(self.secrets())
        return fixed

    def list_models(self, choice: Choice) -> Listing:
        """Ask a provider which chat models it has, or raise the cause. Blocks."""
        return self.catalog.fetch(self._endpoint(self._with_key(choice)))

    def succeed(self, notice: Notice) -> bool:
        """Choose a notice's successor, unless another model has been chosen since. Prices were the old model's."""
        with self._lock:
            if self.current() != notice.endpoint:
                return False
            context = self._choice.context_tokens if self._choice.kind == "provider" else None
            url = notice.endpoint.base_url
            self.choose(Choice(kind="provider", base_url=url, model=notice.successor, context_tokens=context))
            return True

    def borrow(self, endpoint: Endpoint) -> None:
        """Use a model that another process has chosen or is running. Nothing is stored."""
        with self._lock:
            self._drop_embedded()
            self._remote = endpoint

    def forget_key(self) -> None:
        with self._lock:
            self._follow_file()
            self._save(self._changed(api_key=""))

    def download(self) -> None:
        """Start, resume or retry the embedded model."""
        with self._lock:
            self._follow_file()
            self._may_download = True
            self._save(self._changed(download_cancelled=False))

    def cancel_download(self) -> None:
        """Stop, and stay stopped after a restart. What has arrived is kept."""
        with self._lock:
            self._follow_file()
            self._save(self._changed(download_cancelled=True))

    def _changed(self, **values: object) -> Choice:
        return self._choice.model_copy(update=values)

    def _save(self, choice: Choice) -> None:
        write_choice(self._file, choice)
        self._apply()

    def _stamp(self) -> tuple[int, int] | None:
        try:
            stat = self._file.stat()
        except OSError:
            return None
        return stat.st_ino, stat.st_mtime_ns

    def _follow_file(self) -> None:
        """Another process on the same data folder may have saved a choice."""
        if self._running and self._stamp() != self._seen:
            self._apply()

    def _apply(self) -> None:
        self._superseded.set()
        self._superseded = threading.Event()
        self._seen, self._remote, self._idle = self._stamp(), None, ModelStatus("off", "", OFF)
        try:
            self._choice = read_choice(self._file)
            self._keys.add(self._choice.api_key)
            choice = self._from_environment() if self._choice.kind == "auto" else self._choice
            if choice.kind == "embedded" and self._running:
                self._run_embedded(self._source(choice))
                return
            if choice.kind == "provider":
                self._use(self._endpoint(self._with_key(choice)))
        except MadoguchiError as error:
            log.warning("Working without a chat model: %s", error)
            self._idle = ModelStatus("failed", "", error.phrase)
        self._drop_embedded()

    def _from_environment(self) -> Choice:
        name, url, key = map(self.settings.text, ("MADOGUCHI_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"))
        if name.lower() == "none":
            return Choice(kind="none")
        if name.lower() == "local" or not (name or url or key):
            return Choice(kind="embedded", gguf=self._choice.gguf)
        url = clean_url(url or OPENAI.base_url)
        provider = provider_at(url)
        if not name and key:
            # Ollama and LM Studio are given a dummy key by habit; they still have no model of OpenAI's.
            name = provider.model if provider.base_url else OPENAI.model
        return Choice(kind="provider", base_url=url, model=name, api_key=key)

    def _environment_key(self, url: str) -> str:
        """OPENAI_API_KEY, if this is the address it was meant for. It is never stored."""
        try:
            own = clean_url(self.settings.text("OPENAI_BASE_URL", OPENAI.base_url))
        except BadInput:
            return ""
        return self.settings.text("OPENAI_API_KEY") if url == own else ""

    def _with_key(self, choice: Choice) -> Choice:
        url = clean_url(choice.base_url)
        key = choice.api_key.strip() or (self._choice.api_key if url == self._choice.base_url else "")
        return choice.model_copy(update={"base_url": url, "api_key": key, "model": choice.model.strip()})

    def _endpoint(self, choice: Choice) -> Endpoint:
        provider = provider_at(choice.base_url)
        key = choice.api_key or self._environment_key(choice.base_url)
        if provider.needs_key and not key:
            raise BadInput(NEEDS_KEY.format(provider=provider.title))
        if not all("!" <= character <= "~" for character in key):
            raise BadInput(BAD_KEY)
        name = choice.model or provider.model
        json_schema = provider.json_schema if choice.json_schema is None else choice.json_schema
        return Endpoint(
            name,
            choice.base_url,
            key or NO_KEY,
            self._context_setting() or choice.context_tokens or context_tokens(provider, name),
            json_schema=self.settings.flag("MADOGUCHI_JSON_SCHEMA", json_schema),
            input_price=self._price("MADOGUCHI_INPUT_PRICE", choice.input_price),
            output_price=self._price("MADOGUCHI_OUTPUT_PRICE", choice.output_price),
        )

    def _price(self, variable: str, chosen: float | None) -> float | None:
        return self.settings.number(variable, 0.15) if chosen is None and self.settings.text(variable) else chosen

    def _context_setting(self) -> int | None:
        if not self.settings.text("MADOGUCHI_CONTEXT_TOKENS"):
            return None
        tokens = int(self.settings.number("MADOGUCHI_CONTEXT_TOKENS", 8192))
        if tokens < MIN_CONTEXT:
            raise ConfigError(f"MADOGUCHI_CONTEXT_TOKENS is {tokens}. Set it to {MIN_CONTEXT} or more.")
        return tokens

    def _use(self, endpoint: Endpoint) -> None:
        if endpoint.name:
            self._remote = endpoint
        elif self._running:
            self._idle = ModelStatus("loading", "", LOOKING.format(url=endpoint.base_url))
            threading.Thread(target=self._discover, args=(endpoint, self._superseded), daemon=True).start()

    def _discover(self, endpoint: Endpoint, superseded: threading.Event) -> None:
        """No model was named: take the server's first. It may well be started after us, so keep asking."""
        while not superseded.is_set():
            try:
                found, idle = self._first_model(endpoint), self._idle
            except ModelError as error:
                found, idle = None, ModelStatus("failed", "", error.phrase)
            with self._lock:
                if not superseded.is_set():
                    self._remote, self._idle = found, idle
            if found:
                return
            superseded.wait(ASK_AGAIN_SECONDS)

    def _first_model(self, endpoint: Endpoint) -> Endpoint:
        names = chat_models(endpoint)
        if not names:
            raise ModelError(NO_MODELS.format(url=endpoint.base_url))
        return replace(endpoint, name=names[0])

    def _source(self, choice: Choice) -> Source:
        return Source.parse(choice.gguf or self.settings.text("MADOGUCHI_GGUF"))

    def _run_embedded(self, source: Source) -> None:
        download = self._may_download and not self._choice.download_cancelled
        model = self._embedded
        busy = ("ready", "loading", "downloading") if download else ("ready", "loading")
        if not (model and model.source == source and model.state in busy):
            self._drop_embedded()
            self._embedded = EmbeddedModel(self.settings, source, self._context_setting())
            self._embedded.start(download)

    def _drop_embedded(self) -> None:
        if self._embedded:
            self._embedded.close()
            self._embedded = None
