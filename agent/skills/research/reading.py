"""The model's reading of a request, and its own answer where there is no source."""

import re
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ...reading.checks import Says, Translates
from ...text.folding import fold
from ...text.sentences import sentences
from ...tool_loop import once
from ...turn import Turn
from .request import Request

_READ = """\
Say what an international student in Japan wants. The `kind` is:
- question: they want facts about the world
- notes: they want to see, count or save notes of their own
- tool: they want one of the connected tools used, if any are listed
- unclear: neither the message nor the conversation says what to look up"""
ANSWER = """\
No source is available, so answer the question from your own knowledge: in full, in Markdown, in the language that \
the user wrote in or asked for. Give a figure or date only if you are sure of it, say what you do not know or what may \
have changed, and name the office or body to confirm it with. Write no address, link or citation, and do not claim to \
have searched. The app marks the answer as unverified."""
_LONGEST_COMMAND = 80
_MOST_TOOLS = 30
_JOINED = re.compile(r"[、,;]|\b(?:and|then|also|but)\b|[てで]から|べて|そして|然后|顺便|[并再]", re.IGNORECASE)


class Reading(BaseModel):
    kind: Literal["question", "notes", "tool", "unclear"] = "question"
    topic: str | None = Field("", description="what to look up, copied from the message")


class Answer(BaseModel):
    answer: Annotated[str | None, Says("theirs", needed=True)] = Field("", exclude=True)
    answer_translation: Annotated[str | None, Translates("answer")] = Field(
        "", exclude=True, description="empty unless the answer is in Japanese"
    )


class ReadingWithAnswer(Answer, Reading):
    pass


def is_command(turn: Turn, request: Request, names_tool: bool) -> bool:
    """One short clause that asks outright for a search, for notes or for a tool, and that worries no other skill."""
    outright = request.says_look_up or request.notes_only or names_tool
    alone = len(turn.text) <= _LONGEST_COMMAND and len(sentences(turn.text)) == 1 and not _JOINED.search(request.topic)
    return outright and alone and not (turn.state["route"] or {}).get("help_line")


def by_rules(request: Request, for_tool: bool) -> Reading:
    if for_tool or request.notes_only:
        return Reading(kind="tool" if for_tool else "notes", topic=request.topic)
    return Reading(kind="question" if request.topic or request.addresses else "unclear", topic=request.topic)


async def by_model(turn: Turn, answers: bool) -> Reading:
    """With `answers`, the same call answers a question. The topic is empty unless it stands in the message."""
    others = [f"{tool.server}: {tool.tool}" for tool in turn.tools() if not tool.own][:_MOST_TOOLS]
    read = await turn.read(
        ReadingWithAnswer if answers else Reading,
        f"{_READ}\nFor any kind but question, leave the answer empty.\n{ANSWER}" if answers else _READ,
        facts=f"Connected tools: {', '.join(others)}" if others else "",
        temperature=0.2 if answers else 0,
        through=partial(once, "read"),
    )
    topic = (read.topic or "").strip()[:400]
    return read.model_copy(update={"topic": topic if fold(topic) in fold(turn.text) else ""})
