"""Which tools of other servers a message asks for, by name or by meaning."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..context.tokens import estimate
from ..models.embeddings import Embedder, Vectors
from ..text.folding import fold
from ..text.sentences import sentences
from ..tools import ToolInfo
from ..turn import Turn

# Scores at which a message may suit a tool, suits it, and surely asks for it: see benchmarks/tool_routing.py.
NEAR, CLOSE, SURE = 0.3, 0.5, 0.7
_NEW_A_TURN = 48
"""Descriptions embedded in one turn, so that a server with hundreds of tools delays no message by much."""
_GENERIC = re.compile(
    "an?|and|are|at|by|can|could|do|for|from|get|i|in|is|it|mcp|me|my|of|on|or|please|server|that|the|this|to|tool|use"
    "|what|with|you|your"
)
_PATH = re.compile(r"(?<![a-z0-9_:/.])(?:~|\.{1,2})?/[a-z_.][\w.-]*/[\w.-]|(?<![a-z])[a-z]:\\")
_FILE = re.compile(r"\w\.(?:txt|md|csv|tsv|json|ya?ml|pdf|docx?|xlsx?|pptx?|log|py)(?![a-z0-9])")
_JAPANESE_REQUEST = r".*(?:[てで?]|ください|ますか|たい(?:です)?|お願い(?:します)?|ほしい|くれる)[。!?]*$"
_vectors: dict[str, Vectors] = {}


@dataclass(frozen=True)
class Match:
    tool: ToolInfo
    named: bool
    """The message names the tool or its server."""
    similarity: float

    @property
    def score(self) -> float:
        return self.named + self.similarity

    @property
    def weight(self) -> float:
        """For the router: little at NEAR, so that another skill's own requests stay with it, and deciding at SURE."""
        return 1.0 if self.score >= SURE else min(0.9, max(0.0, 3 * (self.score - NEAR)))


def rank(text: str, tools: Sequence[ToolInfo], embedder: Embedder) -> list[Match]:
    """Best first. Blocks while embedding."""
    text = fold(text[:2000])
    servers = {server for server in {tool.server for tool in tools} if _names(text, server)}
    local = re.sub(r"https?://\S+", "", text)
    # A file's name alone may be said in passing, as in "essay.pdf is due on Friday".
    for_files = SURE if _PATH.search(local) else CLOSE if _FILE.search(local) else 0
    summaries = [_summary(tool) for tool in tools]
    matches = []
    for tool, summary, meaning in zip(tools, summaries, _meanings(text, summaries, embedder), strict=True):
        similarity = max(meaning, _shared_words(text, summary))
        if for_files and any("path" in name.lower() for name in tool.schema.get("properties") or ()):
            similarity = max(similarity, for_files + 0.2 * max(similarity, 0))
        if named := _names(text, tool.tool, spaced=False) or fold(tool.name) in text:
            similarity = 1
        matches.append(Match(tool, named or tool.server in servers, similarity))
    return sorted(matches, key=lambda match: -match.score)


async def best_match(turn: Turn) -> Match | None:
    """The tool of another server that the message names or comes nearest to, if any is near."""
    if tools := [tool for tool in turn.tools() if not tool.own]:
        best = (await asyncio.to_thread(rank, turn.text, tools, turn.embedder))[0]
        return best if best.score > NEAR else None
    return None


async def most_relevant(turn: Turn, tools: Sequence[ToolInfo], count: int, tokens: int) -> Sequence[ToolInfo]:
    """At most `count`, whose definitions fit in `tokens`; in their own order, which keeps the prompt stable."""
    sizes = {t.name: estimate(json.dumps([t.name, t.description, t.schema], ensure_ascii=False)) for t in tools}
    if len(tools) <= count and sum(sizes.values()) <= tokens:
        return tools
    # An answer to our question ("yes, that one") says nothing about tools without the request before it.
    text = f"{turn.text} {turn.pending.get('request', '')}"
    kept: set[str] = set()
    for match in await asyncio.to_thread(rank, text, tools, turn.embedder):
        asked_for = not kept and match.score >= CLOSE
        if len(kept) < count and (asked_for or sizes[match.tool.name] <= tokens):
            kept.add(match.tool.name)
            tokens -= sizes[match.tool.name]
    return [tool for tool in tools if tool.name in kept]


def _names(text: str, name: str, spaced: bool = True) -> bool:
    """Servers are called "time" or "天気", so a name that could be an ordinary word needs a cue such as "use"."""
    parts = [re.escape(part) for part in re.split(r"[\s_-]+", fold(name)) if part]
    if not parts:
        return False
    if len(parts) > 1 and re.search(rf"(?<![a-z0-9]){'[_-]'.join(parts)}(?![a-z0-9])", text):
        return True
    if spaced:
        parts = [part for part in parts if part not in ("mcp", "server")] or parts
    word = rf"(?<![a-z0-9]){'[ _-]?'.join(parts)}(?![a-z0-9])"
    cues = [rf"{word}[」\"'`]?\s*(?:の|的)?(?:server|tool|mcp|サーバ|ツール|服务器|工具)", rf"@{word}"]
    if spaced:
        cues += [rf"(?:(?<!\bi )\b(?:use|using|via) (?:the |my )?|用\s*|通过\s*){word}", rf"{word}\s*を(?:使|つか)"]
        if name.isascii():  # A Latin word in a Japanese or Chinese sentence is a name already.
            cues.append(rf"{word}\s*(?:(?:で(?!す|し)|から|[にの]){_JAPANESE_REQUEST}|[里上中])")
    return any(re.search(cue, text) for cue in cues)


def _summary(tool: ToolInfo) -> str:
    words = re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", tool.tool)
    first_sentence = next(iter(sentences(tool.description)), "")
    return f"{words}: {first_sentence[:200]}"


def _meanings(text: str, summaries: Sequence[str], embedder: Embedder) -> list[float]:
    new = [summary for summary in dict.fromkeys(summaries) if summary not in _vectors][:_NEW_A_TURN]
    vectors = embedder.embed([text, *new])
    if vectors is None:
        return [0.0] * len(summaries)
    _vectors.update(zip(new, vectors[1:], strict=True))
    return [float(np.dot(vectors[0], _vectors[s])) if s in _vectors else 0.0 for s in summaries]


def _words(text: str) -> set[str]:
    latin = {word.removesuffix("s") for word in re.findall("[a-z]{2,}", text) if not _GENERIC.fullmatch(word)}
    return latin | set(re.findall("[ァ-ー]{2,}", text)) | set(re.findall("(?=([㐀-鿿]{2}))", text))


def _shared_words(text: str, summary: str) -> float:
    """What can be told without embeddings, when message and description are in one language."""
    asked = _words(text)
    shared = len(asked & _words(fold(summary)))
    return 0.9 * shared / (len(asked) + 1) if shared > 1 else 0.1 * shared
