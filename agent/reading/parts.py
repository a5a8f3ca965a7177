"""One reply from the answers to several requests. Pure."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..phrase import LANGUAGE_NAMES, Phrase

Json = dict[str, Any]
BETWEEN = "\n\n"


def parts_of(intent: str | None, data: Mapping[str, Any]) -> list[tuple[str | None, Json]]:
    """The intent and data of each answer in a reply. Most replies have one."""
    parts = data.get("parts")
    several = isinstance(parts, list) and len(parts) > 1 and all(map(_is_part, parts))
    return [(part["type"], part["data"]) for part in data["parts"]] if several else [(intent, dict(data))]


def joined(parts: Sequence[tuple[str | None, Json]]) -> Json:
    """The first part's fields, with a text that covers all, and the translations of those that have one."""
    each = [data for _, data in parts]
    if len(each) == 1:
        return each[0]
    languages = dict.fromkeys(language for data in each for language in data["translation"])

    def translated(language: str) -> str:
        return BETWEEN.join(filter(None, (data["translation"].get(language) for data in each)))

    return {
        **each[0],
        **{key: data[key] for key in ("undo", "help_line", "retry") for data in reversed(each) if key in data},
        "text": BETWEEN.join(data["text"] for data in each),
        "translation": {language: translated(language) for language in languages},
        "choices": next((data["choices"] for data in reversed(each) if data["choices"]), []),
        "parts": [{"type": intent, "data": data} for intent, data in parts],
    }


def with_line(data: Json, line: Phrase) -> Json:
    """The answer with one more paragraph, in its own language and in each translation."""
    translation = {
        language: f"{text}{BETWEEN}{line.to_json()[language]}" if language in line.to_json() else text
        for language, text in data["translation"].items()
    }
    return data | {"text": f"{data['text']}{BETWEEN}{line[data.get('language', 'ja')]}", "translation": translation}


def _is_part(part: Any) -> bool:
    """An imported reply, or a plug-in's, may hold anything under `parts`."""
    match part:
        case {"type": str(), "data": {"text": str(), "translation": dict(translation), "notice": None | {} as notice}}:
            worded = notice is None or notice.keys() == LANGUAGE_NAMES.keys()
            return worded and all(isinstance(text, str) for text in translation.values())
    return False
