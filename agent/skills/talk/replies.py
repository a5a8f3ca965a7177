"""The shape of talk's reply, with or without a model: its data, its corrections and the offer of a song."""

import asyncio
from collections.abc import Mapping
from typing import Any

from ...japanese.corrections import BY_RULE
from ...japanese.mistakes import check
from ...phrase import Language, Phrase
from ...skill import OFFER_ANSWERS, Reply
from ...turn import Turn
from . import cues

INTENT = "talk"
MUSIC = "music.recommend"
LOW = ("sad", "tired", "lonely")
OFFER = Phrase(
    "よかったら、音楽を一曲おすすめしましょうか。", "Would you like me to recommend a song?", "要不要我给你推荐一首歌？"
)


def last_reply(turn: Turn) -> str:
    return next((message.text for message in reversed(turn.state["messages"]) if message.type == "ai"), "")


async def by_rules(turn: Turn, text: str) -> list[dict[str, str]]:
    return [found.to_json(turn.translation) | BY_RULE for found in await asyncio.to_thread(check, text)]


def was_offered(turn: Turn) -> bool:
    return turn.awaited == MUSIC and "mood" in turn.pending


def may_offer(turn: Turn, emotion: cues.Emotion) -> bool:
    """Not beside the help line, nor beside another answer, whose question and buttons the offer would displace."""
    if (turn.state["route"] or {}).get("help_line") or turn.state.get("output") or turn.text != turn.message:
        return False
    # The model still sees the sadness in the "no, thanks" that follows an offer.
    return emotion in LOW and (not was_offered(turn) or cues.emotion(turn.text) in LOW)


def feedback(
    turn: Turn, checker: str | None, corrections: list[dict[str, str]], suggestion: str, meaning: str = ""
) -> dict[str, Any]:
    japanese = turn.language == "ja" or bool(corrections)
    return {
        "said": turn.text if japanese and suggestion else "",
        "suggestion": suggestion,
        "suggestion_translation": {turn.translation: meaning} if suggestion and meaning else {},
        "corrections": corrections,
        "checked_by": checker if japanese else None,
    }


def reply(
    turn: Turn,
    text: Phrase,
    checked: dict[str, Any] | None = None,
    *,
    emotion: cues.Emotion | None = None,
    offers_music: bool = False,
) -> Reply:
    languages: tuple[Language, ...] = (turn.translation,) if turn.has_model else ("en", "zh")
    translation: dict[str, str] = {language: text[language] for language in languages if text[language]}
    data = {"reply": text.ja, "reply_translation": translation, "register": turn.preferences.politeness}
    return Reply(
        text.ja,
        data={**data, **(checked or feedback(turn, None, [], "")), "emotion": emotion},
        translation=translation,
        emotion=emotion,
        awaiting=MUSIC if offers_music else None,
        pending={"mood": emotion} if offers_music else {},
        choices=[each.ja for each in OFFER_ANSWERS] if offers_music else (),
    )


def in_words(data: Mapping[str, Any]) -> str:
    lines = [
        f"Correction {number}{' (by a rule)' * (each.get('by') == BY_RULE['by'])}: "
        f"{each['original']} → {each['corrected']} {each['reason']}".strip()
        for number, each in enumerate(data.get("corrections", ()), 1)
    ]
    return "\n".join([*lines, *([f"→ {data['suggestion']}"] if data.get("suggestion") else [])])
