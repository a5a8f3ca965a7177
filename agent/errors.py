"""Errors a person is meant to read: each names its cause and what to do."""

from collections.abc import Mapping
from typing import Any

from .phrase import Phrase


class MadoguchiError(Exception):
    """Pages show `phrase`, REST answers with `status` and `code`, the command line prints the English."""

    status = 500
    code = "error"

    def __init__(self, message: Phrase | str) -> None:
        self.phrase = Phrase.same(message) if isinstance(message, str) else message
        super().__init__(self.phrase.en)

    def to_json(self) -> dict[str, Any]:
        """The form kept in state and in turn records."""
        return {"code": self.code, "status": self.status, "message": self.phrase.to_json()}

    @staticmethod
    def from_json(kept: Mapping[str, Any]) -> "MadoguchiError":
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


class StorageError(MadoguchiError):
    status = 503
    code = "storage_error"


class ConfigError(MadoguchiError):
    code = "config_error"
