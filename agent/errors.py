"""Errors a person is meant to read: each names its cause and what to do."""

import errno
import logging

from typing_extensions import TypedDict

from .phrase import Phrase
from .translations import translated

logger = logging.getLogger("madoguchi")

_UNEXPECTED = Phrase(
    "予期しない問題が起きました（{kind}）。もう一度試してください。詳細はサーバーのログにあります。",
    "Something unexpected went wrong ({kind}). Retry; the details are in the server's log.",
    "发生了意外错误（{kind}）。请重试；详情见服务器日志。",
)
FULL = Phrase(
    "保存先の空き容量がありません。空きを作ってから、もう一度お試しください。",
    "The storage is full. Free some space and try again.",
    "存储空间已满。请腾出空间后重试。",
)
NO_VC_RUNTIME = Phrase(
    "Microsoft Visual C++ 再頒布可能パッケージ（x64）が必要です。Microsoft のサイトか "
    "winget install Microsoft.VCRedist.2015+.x64 でインストールして、再起動してください。",
    "A library could not be loaded, most likely because the Microsoft Visual C++ Redistributable (x64) is missing. "
    "Install it from Microsoft's site or with winget install Microsoft.VCRedist.2015+.x64, and restart.",
    "需要 Microsoft Visual C++ 可再发行程序包（x64）。请从微软官网或用 "
    "winget install Microsoft.VCRedist.2015+.x64 安装后重启。",
)


class Failure(TypedDict):
    """An error as state and turn records keep it."""

    code: str
    status: int
    message: dict[str, str]


class MadoguchiError(Exception):
    """Pages show `phrase`, REST answers with `status` and `code`, the command line prints the English."""

    status = 500
    code = "error"

    def __init__(self, message: Phrase | str) -> None:
        self.phrase = translated(message) if isinstance(message, str) else message
        super().__init__(self.phrase.en)

    def to_json(self) -> Failure:
        return {"code": self.code, "status": self.status, "message": self.phrase.to_json()}

    @staticmethod
    def from_json(kept: Failure) -> "MadoguchiError":
        error = MadoguchiError(Phrase(**kept["message"]))
        error.code, error.status = kept["code"], kept["status"]
        return error


class BadInput(MadoguchiError):
    status = 422
    code = "bad_input"


class TooLarge(MadoguchiError):
    status = 413
    code = "too_large"


class NotFound(MadoguchiError):
    status = 404
    code = "not_found"


class Forbidden(MadoguchiError):
    status = 403
    code = "forbidden"


class Conflict(MadoguchiError):
    status = 409
    code = "conflict"


class RateLimited(MadoguchiError):
    status = 429
    code = "rate_limited"


class ModelError(MadoguchiError):
    status = 502
    code = "model_error"


class ToolError(MadoguchiError):
    status = 502
    code = "tool_error"

    def __init__(self, message: Phrase | str, refusal: str | None = None) -> None:
        super().__init__(message)
        self.refusal = refusal
        """The code, if the tool itself refused. None if it could not be reached or broke."""


class StorageError(MadoguchiError):
    status = 503
    code = "storage_error"


class ConfigError(MadoguchiError):
    code = "config_error"


def lacks_vc_runtime(output: str) -> bool:
    """Python's and ctypes' words on Windows. Neither names the file that is missing."""
    return "DLL load failed" in output or "(or one of its dependencies)" in output


def explain(error: BaseException) -> MadoguchiError:
    """Any exception as an error that a person can act on."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, MadoguchiError):
        return error
    if getattr(error, "errno", None) == errno.ENOSPC:
        return StorageError(FULL)
    if isinstance(error, ImportError | OSError) and lacks_vc_runtime(str(error)):
        return ConfigError(NO_VC_RUNTIME)
    logger.error("Unexpected error", exc_info=error)
    return MadoguchiError(_UNEXPECTED.format(kind=type(error).__name__))
