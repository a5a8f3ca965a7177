"""Finds again, in a prompt that was sent, what it took from memory. Pure."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .assemble import HEADINGS, Message
from .withholding import GAP

_QUOTE = re.compile(rf"^(?=- (?:[^\n]{{0,256}}?: \(said \d{{4}}-\d\d-\d\d\) |{re.escape(GAP)}$))", re.MULTILINE)
_GONE = f"- {GAP}"
_AFTER_QUOTES = re.compile(rf"\n\n(?:{re.escape(HEADINGS['file'])}|{HEADINGS['facts']})\n|\n</context>\n")
_FACT = re.compile(
    r"^(- \(said \d{4}-\d\d-\d\d\) |- A standing wish[^:\n]{0,60}: |\d{1,2}\. \(\w+\) )(.+)$", re.MULTILINE
)


def recalled_names(marks: Mapping[str, Sequence[str]]) -> list[str]:
    """In the order of their quotations. One from another conversation is `thread/id`."""
    return [name for name, (mark, _) in marks.items() if mark == "recalled"]


def without_quotes(content: str, going: Sequence[bool]) -> str:
    """`going` has an entry for each recalled message. If they cannot be told apart, all go."""
    before, heading, rest = content.partition(HEADINGS["recalled"] + "\n")
    if not (heading and any(going)):
        return content
    end = found.start() if (found := _AFTER_QUOTES.search(rest)) else len(rest)
    quotes = [quote.removesuffix("\n") for quote in _QUOTE.split(rest[:end]) if quote]
    if len(quotes) != len(going):
        quotes, going = [""], [True]
    kept = (_GONE if goes else quote for quote, goes in zip(quotes, going, strict=True))
    return before + heading + "\n".join(kept) + rest[end:]


def without_facts(content: str, goes: Callable[[str], bool]) -> str:
    return _FACT.sub(lambda line: line[1] + GAP if goes(line[2]) else line[0], content)


def in_context(message: Message, change: Callable[[str], str]) -> Message:
    """Changes only what the assembler put around the conversation: a system message, or a message's <context>."""
    content: Any = message.get("content")
    if not isinstance(content, str) or message.get("role") not in ("system", "developer", "user"):
        return message
    # Where a provider has no system role, that text opens the first user message.
    if message["role"] != "user" or (HEADINGS["memory"] in content and "</context>" not in content):
        return {**message, "content": change(content)}
    context, end, own = content.rpartition("\n</context>\n")
    return {**message, "content": change(context + end) + own} if end else message
