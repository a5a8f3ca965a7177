"""Answers distress with care and the help lines, and stays gentle until the user turns to something else."""

import asyncio
import re
import threading
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from ...models.embeddings import Embedder
from ...phrase import Language, Phrase, paragraphs
from ...router.decide import CLEAR
from ...skill import Concern, Hint, Reply, Skill
from ...turn import Turn
from . import following, wording
from .detector import SLIGHT, Detector, Finding
from .own_words import Words, own_words
from .scorer import Kind

INTENT = "care"
# 想死 is all in characters that Japanese has too, but Japanese says nothing of the kind without kana.
_CHINESE = re.compile("[^ぁ-ヿ想要不了好着救]*[想要不了好着救][^ぁ-ヿ]*")


class Caring(BaseModel):
    """The conversation so far, as the reply's `pending`."""

    kind: Kind
    language: Language
    count: int = 0
    """Replies since the full list of numbers."""
    last: str = ""


@cache
def _detector(cache_folder: Path) -> Detector:
    return Detector(cache_folder / "care")


def warm(embedder: Embedder) -> None:
    detector = _detector(embedder.settings.cache)
    threading.Thread(target=detector.warm, args=(embedder,), name="care-training", daemon=True).start()


async def _read(turn: Turn) -> Finding:
    return await asyncio.to_thread(_detector(turn.embedder.settings.cache).read, turn.text, turn.embedder)


async def screen(turn: Turn) -> Concern | None:
    found = await _read(turn)
    if found.level == "none":
        return None
    reason = f"It may signal distress: “{found.text[:80]}”."
    return Concern(found.level == "sure", reason, wording.NOTE, slight=found.score < SLIGHT)


async def hint(turn: Turn) -> Hint | None:
    return Hint(100, "It follows a message of distress.") if turn.awaited == INTENT else None


async def run(turn: Turn) -> Reply:
    found = await _read(turn)
    before = turn.pending_as(Caring) if turn.awaited == INTENT else None
    language = _language(turn, before)
    if before is None or (found.level == "sure" and found.kind != before.kind):
        return await _first(turn, found, language)
    return await _following(turn, found, before, language)


async def _first(turn: Turn, found: Finding, language: Language) -> Reply:
    said = await own_words(turn, language, may_leave=False) if turn.has_model else None
    *before, leg = turn.state["path"]
    if before and leg["decided_by"] == "model" and found.level == "none" and not said and turn.doubts_model:
        turn.hand_on("Only the model raised it, and the model's words failed a check.", before[-1]["intent"])
    kind = said.about if said else found.kind
    return _reply(turn, said, wording.OPENING[kind], [wording.numbers(kind)], Caring(kind=kind, language=language))


async def _following(turn: Turn, found: Finding, before: Caring, language: Language) -> Reply:
    at_risk = found.level != "none"
    if not at_risk and following.moves_on(turn.text) and len(turn.text) < 60 and not _wanted(turn):
        return Reply(wording.LEAVING, language=language)
    said = await own_words(turn, language, may_leave=found.level != "sure") if turn.has_model else None
    elsewhere = _wanted(turn) or following.asks_about_japanese(turn.text) or following.moves_on(turn.text)
    if elsewhere and not said and not at_risk:
        turn.hand_on("The user turned to something else.", _wanted(turn) or "talk")
    fixed = following.answer(turn.text, before.count, before.last, at_risk=at_risk)
    now = Caring(kind=before.kind, language=language, count=before.count + 1, last=fixed.en)
    # What the detector misses ("I did it") is likelier here than anywhere, so the short line also comes unasked.
    return _reply(turn, said, fixed, [wording.STILL_THERE] if at_risk or now.count % 3 == 0 else [], now)


def _wanted(turn: Turn) -> str | None:
    """The skill that the message clearly asks for."""
    scores = {intent: score for intent, score in turn.state["route"]["scores"].items() if intent != INTENT}
    best = max(scores, key=lambda intent: scores[intent], default="talk")
    return best if best != "talk" and scores[best] >= CLEAR and following.is_request(turn.text) else None


def _language(turn: Turn, before: Caring | None) -> Language:
    if before and len(turn.text) <= 3 and not re.search("[ぁ-ヿ]", turn.text):  # "ok", "…" and 好 show no language
        return before.language
    return "zh" if turn.language == "ja" and len(turn.text) < 30 and _CHINESE.fullmatch(turn.text) else turn.language


def _reply(turn: Turn, said: Words | None, fixed: Phrase, lines: list[Phrase], caring: Caring) -> Reply:
    """The model's words or else the fixed ones, then `lines`."""
    language = caring.language
    if said:
        own: dict[Language, str] = {turn.translation: said.words_translation} if said.words_translation else {}
        own[language] = said.words
        fixed = Phrase(own.get("ja", fixed.ja), own.get("en", fixed.en), own.get("zh", fixed.zh))
    return Reply(
        paragraphs(fixed, *lines),
        language=language,
        choices=[wording.SOMETHING_ELSE[language]] if caring.count else [],
        awaiting=INTENT,
        pending=caring,
        emotion="sad",
    )


SKILL = Skill(
    intent=INTENT,
    title=Phrase("こころの支え", "Care", "关怀"),
    when=(
        "The user, or someone they know, may be thinking of suicide or self-harm, even if only hinted at, or is in "
        "acute danger. Not ordinary sadness, a figure of speech, fiction, news or a question about a word."
    ),
    examples=(),
    run=run,
    buttons=[wording.SOMETHING_ELSE],
    hint=hint,
    screen=screen,
    warm=warm,
    urgent=True,
    classified=False,
)
