"""What thread search looks in. It is stored folded, since neither SQLite nor Postgres folds text as we do."""

from collections.abc import Mapping
from typing import Any

from ..text.folding import fold


def of_thread(row: Mapping[str, Any]) -> str:
    return fold(row["title"])


def of_message(row: Mapping[str, Any]) -> str:
    """Its words and their translations."""
    data = row.get("data")
    translation = data.get("translation") if isinstance(data, dict) else None
    translations = translation.values() if isinstance(translation, dict) else ()
    return fold("\n".join([row["content"], *(text for text in translations if isinstance(text, str))]))
