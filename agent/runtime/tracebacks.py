"""A bug's message and traceback, for whoever runs the app. They are kept apart from the turn's record."""

import re
import traceback
from collections.abc import Iterator

from ..errors import MadoguchiError
from ..services import Services
from ..storage.record import Recorder
from ..storage.record_types import Traceback
from ..text.secrets import MASK, redact

_LONGEST = 20_000
_WORDS = "key|token|secret|passw(?:or)?d|credentials?"
_SECRET_SETTING = re.compile(f"(?:{_WORDS})$", re.IGNORECASE)
# An exception may quote what the app has never seen, such as a plug-in's own credentials.
_CREDENTIAL = re.compile(
    r"(://[^\s:/@]{0,100}:)[^\s/]{1,200}(?=@)"
    r"|(\b(?:Bearer|Basic) )[\w.~+/=-]{12,}"
    r"|([?&][\w-]{0,30}(?:" + _WORDS + r")=)[^\s&'\"]+"
    r"|((?:(?:api|access|auth|secret)[_-]?(?:key|token)|secret|passw(?:or)?d)['\"]?(?:=|: ?)['\"]?)[^\s&'\",)]{6,}",
    re.IGNORECASE,
)


def tracebacks_of(services: Services, recorder: Recorder) -> list[Traceback]:
    """Our own errors say all that there is to say, so they have none."""
    settings = [value.strip() for name, value in services.settings.env.items() if _SECRET_SETTING.search(name)]

    def masked(text: str) -> str:
        text = redact(services.redact(text), settings)
        text = _CREDENTIAL.sub(lambda found: found[found.lastindex or 0] + MASK, text)
        return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]}\n…\n{text[-_LONGEST // 2 :]}"

    return [
        Traceback(
            attempt=len(recorder.record.get("attempts", [])) + 1,
            node=node,
            message=masked("".join(traceback.format_exception_only(error)).strip()),
            traceback=masked("".join(traceback.format_exception(error))),
        )
        for node, raised in recorder.raised
        for error in _each(raised)
        if not isinstance(error, MadoguchiError)
    ]


def _each(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from _each(inner)
    else:
        yield error
