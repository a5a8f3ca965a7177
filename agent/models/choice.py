"""The chat model chosen in Settings. It may hold a key, so it lives in a file of its own that only its owner reads."""

import os
import tempfile
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from ..errors import ConfigError, StorageError
from ..phrase import Phrase
from ..translations import translated

MIN_CONTEXT = 512
UNREADABLE = Phrase(
    "{path} を読めません。設定でモデルを選び直してください。",
    "{path} cannot be read. Choose the model again in Settings.",
    "无法读取 {path}。请在设置中重新选择模型。",
)
UNWRITABLE = Phrase(
    "{path} に保存できません（{cause}）。権限と空き容量を確認してください。",
    "{path} cannot be saved ({cause}). Check the folder's permissions and free space.",
    "无法保存 {path}（{cause}）。请检查文件夹权限和剩余空间。",
)


class Choice(BaseModel, frozen=True, hide_input_in_errors=True):
    kind: Literal["auto", "provider", "embedded", "none"] = "auto"
    """`auto` leaves it to the environment."""
    base_url: str = ""
    model: str = ""
    api_key: str = Field(default="", repr=False)
    """Belongs to `base_url`, and goes nowhere else."""
    json_schema: bool | None = None
    context_tokens: int | None = Field(default=None, ge=MIN_CONTEXT)
    input_price: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    output_price: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    gguf: str = ""
    download_cancelled: bool = False


def read_choice(path: Path) -> Choice:
    try:
        return Choice.model_validate_json(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return Choice()
    except (OSError, UnicodeError, ValidationError):
        raise ConfigError(UNREADABLE.format(path=path)) from None


def write_choice(path: Path, choice: Choice) -> None:
    """All or nothing, and never readable by others: a temporary file is born with mode 0600."""
    draft = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        draft = Path(name)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(choice.model_dump_json(indent=2))
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    except OSError as error:
        if draft:
            draft.unlink(missing_ok=True)
        raise StorageError(UNWRITABLE.format(path=path, cause=translated(error.strerror or ""))) from error
