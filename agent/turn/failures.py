"""The model calls of a turn that failed. A skill goes on without them, and the graph says so under its reply."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..context.assemble import TooLong
from ..errors import ModelError
from ..models.chat import Unsupported
from ..models.structured import MalformedReply
from ..phrase import Phrase
from ..reading.envelope import Misread
from ..storage.record_types import Record

_WITHOUT = Phrase(
    "モデルから使える返事がなかったため、その分はモデルなしで答えています。",
    "The model gave no usable answer, so this reply does without it.",
    "模型没有给出可用的回答，因此这条回复未使用它。",
)
_MISREAD = Phrase("チェックに二度通りませんでした。", "It failed a check twice.", "它两次都未通过检查。")


@dataclass
class Failures:
    unreported: ModelError | None = None
    raised: list[ModelError] = field(default_factory=list)
    """Reported or not."""
    outage: ModelError | None = None
    """The model could not be had, or its answer was unusable. Later calls of the turn fail with this at once."""
    doubted: bool = False
    """An answer has failed its checks in a way that casts doubt on the rest of it."""
    dropped: set[str] = field(default_factory=set)

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Around a call and the reading of its answer."""
        try:
            yield
        except ModelError as error:
            if not isinstance(error, Unsupported):
                self.unreported = error
                self.raised.append(error)
            raise

    @contextmanager
    def calling(self, record: Record) -> Iterator[None]:
        """Around the request itself. A model that answered badly may still answer another question well."""
        if self.outage:
            raise self.outage
        before = len(record["model_calls"])
        try:
            yield
        except ModelError as error:
            ended = any(call.get("finish_reason") for call in record["model_calls"][before:][-1:])
            self.outage = None if ended or isinstance(error, MalformedReply | Unsupported | TooLong) else error
            raise

    def report(self) -> Phrase | None:
        """The notice for what has failed since the last one."""
        error, self.unreported = self.unreported, None
        return _WITHOUT + (_MISREAD if isinstance(error, Misread) else error.phrase) if error else None
