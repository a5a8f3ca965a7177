"""Telling a model's reasoning from its answer, when a server leaves both in the text."""

import json
import re

_WORDS = ("think", "thinking", "thought", "reasoning")
_MARKERS = {
    **{f"[{word}]": f"[/{word}]" for word in (*_WORDS, *map(str.upper, _WORDS))},
    **{f"<|{word}|>": f"<|/{word}|>" for word in _WORDS},
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
_NAME = r"[^\W\d][\w:.-]{0,39}"
_OPENER = re.compile("|".join(map(re.escape, _MARKERS)) + rf"|<({_NAME})(?: [^<>\n]{{0,60}})?>")
_CLOSER = re.compile("|".join(map(re.escape, _MARKERS.values())) + rf"|</({_NAME})>")
_LONGEST_TAG = 104
_THINKS = re.compile("think|thought|reason|reflect|analy|scratch|monolog|思考|思维|推理|推論", re.IGNORECASE)
_ANSWERS = re.compile("(?:final_?)?(?:answer|response|reply|output)|final|json", re.IGNORECASE)
_HTML = re.compile(
    "[abipqsu]|h[1-6r]|[duo]l|t[dhr]|r[pt]|em|br|li|div|pre|su[bp]|img|code|data|span|ruby|mark|html|body|head|table|"
    "small|strong|details|summary|section|blockquote",
    re.IGNORECASE,
)
_OBJECT = re.compile(r"(?:```\w{0,10}\s*)?(?=\{)")
_MOST_BLOCKS = 16


def split(text: str) -> tuple[str, str]:
    """The reasoning, and the answer."""
    thoughts = []
    for _ in range(_MOST_BLOCKS):
        text = text.strip()
        if not (found := _leading(text) or _closed(text)):
            break
        thoughts.append(found[0].strip())
        text = found[1]
    return "\n\n".join(filter(None, thoughts)), text.strip()


def is_unmarked(text: str) -> bool:
    """Whether the text begins with reasoning that has only its closing tag."""
    found = None if _leading(text := text.strip()) else _closed(text)
    return bool(found and found[0] and text.startswith(found[0]))


def _closer_of(opener: re.Match[str]) -> str:
    return f"</{opener[1]}>" if opener[1] else _MARKERS[opener[0]]


def _is_reasoning(tag: re.Match[str]) -> bool:
    return not tag[1] or bool(_THINKS.search(tag[1]))


def _leading(text: str) -> tuple[str, str] | None:
    """A block at the start. Under a tag that we do not know, it is reasoning if an answer follows it."""
    opener = _OPENER.match(text)
    if not opener or _HTML.fullmatch(opener[1] or ""):
        return None
    inside, _, rest = text[opener.end() :].partition(_closer_of(opener))
    if _ANSWERS.fullmatch(opener[1] or ""):
        return "", inside + rest
    return (inside, rest) if _is_reasoning(opener) or rest.strip() else None


def _closed(text: str) -> tuple[str, str] | None:
    """A block further on, or one whose opening tag was part of the prompt. A tag in JSON or in backticks is text."""
    start = _end_of_object(text)
    opened: dict[str, re.Match[str]] = {}
    for opener in _OPENER.finditer(text, start):
        opened.setdefault(_closer_of(opener), opener)
    for closer in _CLOSER.finditer(text, start):
        before, after = text[closer.start() - 1 : closer.start()], text[closer.end() : closer.end() + 1]
        first = opened.get(closer[0])
        if before == after == "`":
            continue
        if first and first.start() < closer.start():
            if _is_reasoning(closer) and after != "`":
                return text[first.end() : closer.start()], text[: first.start()] + text[closer.end() :]
        elif _is_reasoning(closer) or (after == "\n" and not _HTML.fullmatch(closer[1])):
            return text[: closer.start()], text[closer.end() :]
    return None


def _end_of_object(text: str) -> int:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start.end())[1] if (start := _OBJECT.match(text)) else 0
    except (ValueError, RecursionError):
        return 0


class Gate:
    """Lets through the part of a stream that is surely answer. `rest` gives what it held back in doubt."""

    def __init__(self, *, expects_json: bool, unmarked: bool) -> None:
        """`unmarked`: this model is known to reason with no opening tag."""
        self._expects_json = expects_json
        self._state = "reasoning" if unmarked else "start"
        self._closer = self._tail = ""
        self._passed: list[str] = []
        self._blocks = 0

    def feed(self, piece: str) -> str:
        text, self._tail = self._tail + piece, ""
        while text and self._state in ("start", "reasoning"):
            text = self._begin(text.lstrip()) if self._state == "start" else self._skip(text)
        if self._state == "doubt":
            return ""
        if self._state == "prose" and (tag := re.search("[<◁]", text)):
            self._state, text = "doubt", text[: tag.start()]
        self._passed.extend(filter(None, [text]))
        return text

    @property
    def has_passed(self) -> bool:
        return bool(self._passed)

    def rest(self, answer: str) -> str:
        passed = "".join(self._passed)
        return answer[len(passed) :] if answer.startswith(passed) else ""

    def _begin(self, text: str) -> str:
        if opener := _OPENER.match(text):
            self._state, self._closer = "reasoning" if _is_reasoning(opener) else "doubt", _closer_of(opener)
        elif not text or (text[0] in "<[◁" and len(text) < _LONGEST_TAG):
            self._tail, text = text, ""
        elif text[0] in "{`":
            self._state = "json"
        else:  # words before the JSON may turn out to be reasoning, with a draft of the object in it
            self._state, self._closer = "reasoning" if self._expects_json else "prose", ""
        return text

    def _skip(self, text: str) -> str:
        for closer in _CLOSER.finditer(text):
            if closer[0] == self._closer if self._closer else _is_reasoning(closer):
                self._blocks += 1
                self._state = "start" if self._blocks <= _MOST_BLOCKS else "doubt"
                return text[closer.end() :]
        self._tail = text[-_LONGEST_TAG:]
        return ""
