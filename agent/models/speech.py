"""Voice in and out. Making one loads nothing."""

import logging
import threading
import uuid
from dataclasses import dataclass, field
from typing import Literal

import httpx

from ..errors import BadInput, ConfigError, MadoguchiError, ModelError, RateLimited, TooLarge
from ..files import Upload
from ..phrase import Phrase, detect_language
from ..settings import Settings
from . import network, speech_voice
from .downloads import Cancelled, Download
from .endpoint import Endpoint
from .ladder import ChatModels
from .speech_whisper import BROKEN, NOISE, NOT_INSTALLED, TOO_LONG, Whisper, can_listen

log = logging.getLogger(__name__)

_NO_TRANSCRIPT = (httpx.HTTPError, httpx.InvalidURL, ModelError, ValueError, KeyError, TypeError, AttributeError)

MAX_BYTES = 120_000_000
"""Five minutes of 48 kHz stereo in 32 bits."""
MAX_WAITING = 5
TOO_MANY = Phrase(
    "送っていない録音が{count}件あります。送るか削除してから、録音してください。",
    "{count} recordings are waiting. Send or discard one, then record again.",
    "还有 {count} 段录音未发送。请先发送或删除，再继续录音。",
).format(count=MAX_WAITING)
UNEXPECTED = Phrase(
    "文字起こしに失敗しました（{cause}）。もう一度試してください。",
    "The recording could not be transcribed ({cause}). Try again.",
    "转写失败（{cause}）。请重试。",
)


@dataclass(frozen=True)
class Beside:
    """What the user typed before and after a recording's words, and attached."""

    before: str = ""
    after: str = ""
    file: Upload | None = field(default=None, repr=False)

    def around(self, heard: str) -> str:
        return " ".join(filter(None, [self.before, heard, self.after]))

    def as_edited(self, text: str, heard: str) -> "Beside":
        """All of `text` but the words that were heard. Once corrected, those are the user's too."""
        start = text.index(self.before) + len(self.before) if self.before in text else 0
        before, _, after = text[start:].partition(heard)
        return Beside((text[:start] + before).strip(), after.strip(), self.file)


@dataclass(eq=False)
class Dictation:
    """A recording on its way to becoming text. It outlives page reloads, until it is sent or discarded."""

    recording: bytes = field(repr=False)
    download: Download
    language: str = ""
    """What the user asked for, or empty; once done, what was heard."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    stage: Literal["checking", "installing", "transcribing", "done", "failed"] = "checking"
    text: str = ""
    by_provider: bool = False
    error: MadoguchiError | None = None
    finished: threading.Event = field(default_factory=threading.Event)
    beside: Beside = field(default_factory=Beside)
    conversation_id: str = ""
    """Where it waits. Empty for a conversation that has not begun."""

    @property
    def worth_retrying(self) -> bool:
        """False when the fault is in the recording itself."""
        return not isinstance(self.error, BadInput | TooLarge)


def _require_libraries() -> None:
    if not can_listen():
        raise ConfigError(NOT_INSTALLED)


class Speech:
    def __init__(self, settings: Settings, models: ChatModels) -> None:
        self._settings, self._models = settings, models
        self.whisper = Whisper(settings)
        self._waiting: dict[str, list[Dictation]] = {}
        self._without_transcription: set[Endpoint] = set()
        self._lock = threading.Lock()

    def synthesize(self, text: str, *, slow: bool = False) -> bytes:
        """Japanese text or Markdown as a WAV file. Blocks."""
        return speech_voice.synthesize(text, slow=slow)

    def transcribe(self, recording: bytes, language: str = "") -> str:
        """What was said. Blocks, also for Whisper's first download."""
        _require_libraries()
        dictation = Dictation(recording, Download(self._settings), language)
        self._hear(dictation)
        return dictation.text

    def dictate(
        self,
        user_id: str,
        recording: bytes,
        language: str = "",
        beside: Beside | None = None,
        conversation_id: str = "",
    ) -> Dictation:
        """Start transcribing in the background."""
        _require_libraries()
        dictation = Dictation(
            recording, Download(self._settings), language, beside=beside or Beside(), conversation_id=conversation_id
        )
        with self._lock:
            waiting = [other for other in self._waiting.get(user_id, []) if other.worth_retrying]
            if len(waiting) >= MAX_WAITING:
                raise RateLimited(TOO_MANY)
            self._waiting[user_id] = [*waiting, dictation]
        threading.Thread(target=self._work, args=(dictation,), name="dictation", daemon=True).start()
        return dictation

    def dictations(self, user_id: str) -> list[Dictation]:
        return list(self._waiting.get(user_id, []))

    def discard(self, user_id: str, dictation: Dictation) -> bool:
        """Forget a recording and stop its work. False if it had gone already, as when another tab sent it."""
        with self._lock:
            if dictation not in self._waiting.get(user_id, []):
                return False
            self._waiting[user_id].remove(dictation)
        dictation.download.cancel()
        return True

    def retry(self, user_id: str, dictation: Dictation, language: str = "") -> None:
        if self.discard(user_id, dictation):
            self.dictate(user_id, dictation.recording, language, dictation.beside, dictation.conversation_id)

    def close(self) -> None:
        for user_id in list(self._waiting):
            for dictation in self.dictations(user_id):
                self.discard(user_id, dictation)
        self.whisper.close()

    def _work(self, dictation: Dictation) -> None:
        try:
            self._hear(dictation)
        except Cancelled:
            pass
        except MadoguchiError as error:
            dictation.error = error
        except Exception as error:
            log.exception("Transcription failed")
            dictation.error = ModelError(UNEXPECTED.format(cause=type(error).__name__))
        dictation.stage = "done" if dictation.text else "failed"
        dictation.finished.set()

    def _hear(self, dictation: Dictation) -> None:
        recording, job = dictation.recording, dictation.download
        if not recording:
            raise BadInput(BROKEN)
        if len(recording) > MAX_BYTES:
            raise TooLarge(TOO_LONG)
        provider, text = self._provider(), None
        if provider or not self.whisper.installed:
            # A useless recording should cost neither a request nor a download.
            extension = self.whisper.check(recording, job)
        if provider:
            dictation.stage = "transcribing"
            text = self._ask(provider, recording, extension, dictation.language)
        dictation.by_provider = text is not None
        if text is None:
            if not self.whisper.installed:
                dictation.stage = "installing"
                self.whisper.install(job)
            dictation.stage = "transcribing"
            text, dictation.language = self.whisper.transcribe(recording, dictation.language, job)
        if not any(character.isalnum() for character in text):
            raise BadInput(NOISE)
        dictation.text, dictation.language = text, dictation.language or detect_language(text)

    def _provider(self) -> Endpoint | None:
        choice = self._settings.text("MADOGUCHI_TRANSCRIPTION", "auto")
        if choice not in ("auto", "local"):
            raise ConfigError(f"MADOGUCHI_TRANSCRIPTION is {choice!r}. Set it to auto or local.")
        endpoint = self._models.current() if choice == "auto" else None
        return None if not endpoint or endpoint.embedded or endpoint in self._without_transcription else endpoint

    def _ask(self, provider: Endpoint, recording: bytes, extension: str, language: str) -> str | None:
        """The provider's transcript, or None if it gives none: Whisper then takes over."""
        fields = {"model": self._settings.text("MADOGUCHI_TRANSCRIPTION_MODEL", "whisper-1")}
        try:
            response = network.request(
                "POST",
                f"{provider.base_url.rstrip('/')}/audio/transcriptions",
                headers={"Authorization": f"Bearer {provider.api_key}"},
                data=fields | ({"language": language} if language else {}),
                files={"file": (f"recording.{extension}", recording)},
                timeout=httpx.Timeout(90, connect=10),
            )
            if response.status_code in (404, 405, 501):
                self._without_transcription.add(provider)
            return str(response.raise_for_status().json()["text"].strip())
        except _NO_TRANSCRIPT as error:
            cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
            log.warning("The provider gave no transcript (%s); using local Whisper", cause)
            return None
