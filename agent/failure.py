"""Turns any exception into an error that a person can act on."""

import errno
import logging

from .errors import MadoguchiError, StorageError
from .phrase import Phrase
from .storage.faults import FULL

logger = logging.getLogger("madoguchi")

_UNEXPECTED = Phrase(
    "予期しない問題が起きました（{kind}）。もう一度試してください。詳細はサーバーのログにあります。",
    "Something unexpected went wrong ({kind}). Retry; the details are in the server's log.",
    "发生了意外错误（{kind}）。请重试；详情见服务器日志。",
)


def explain(error: BaseException) -> MadoguchiError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, MadoguchiError):
        return error
    if getattr(error, "errno", None) == errno.ENOSPC:
        return StorageError(FULL)
    logger.error("Unexpected error", exc_info=error)
    return MadoguchiError(_UNEXPECTED.format(kind=type(error).__name__))
