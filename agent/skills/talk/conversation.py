"""Talk with a chat model: one streamed call chats, answers, plays a role or runs a quiz."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from ...japanese.corrections import applied, merge, same_wording
from ...models.structured import MalformedReply
from ...phrase import Phrase
from ...reading.language import language_of
from ...skill import Reply
from ...text.questions import ends_as_question
from ...turn import Turn
from . import cues, practice, quiz, replies, roles
from .request import INSTRUCTIONS, LEVELS, REGISTERS, REWRITE, Rewritten, Talk

MOST_FINDINGS = 8
UNVERIFIED = Phrase(
    "未確認：モデルの一般的な知識による回答で、調べたものではありません。大事なことは公式の情報で確かめてください。",
    "Unverified: this is the model's general knowledge, and nothing was looked up. Confirm it with an official source.",
    "未经核实：这是模型的一般知识，没有查阅资料。重要事项请以官方信息为准。",
)


async def converse(turn: Turn) -> Reply:
    # The prompt waits for recall anyway, so the rules cost no time of their own.
    findings, _ = await asyncio.gather(replies.by_rules(turn, turn.text), turn.recall())
    findings = findings[:MOST_FINDINGS]
    said, notes = await _read(turn, findings)
    if turn.doubts_model:
        said.overruled, said.emotion = [], "neutral"  # the rules judge both
    role = roles.after(turn, said)
    standing = [finding for number, finding in enumerate(findings, 1) if number not in said.overruled]
    reply = _chat(turn, said, standing, role) if said.kind in ("chat", "start_role") else _answer(turn, said, standing)
    reply = replace(reply, notice=UNVERIFIED if said.unverified else None, data={**reply.data, "kind": said.kind})
    return roles.playing(turn, quiz.going_on(reply, notes) if said.kind == "quiz" else reply, role)


async def rewrite(turn: Turn, last: str) -> Reply:
    level = practice.LEVELS[max(practice.LEVELS.index(turn.preferences.level) - 1, 0)]
    facts = f"Aim at {level}: {LEVELS[level]}.\nYour last reply:\n{last}"
    said = await turn.ask(Rewritten, REWRITE, facts=facts, window=0, stream="reply", temperature=0.3, recall=False)
    return roles.playing(turn, replies.reply(turn, _translated(said)), roles.current(turn))


async def _read(turn: Turn, findings: Sequence[dict[str, str]]) -> tuple[Talk, list[str]]:
    """What the model said, and the ids of the notes that it saw."""
    level, register = turn.preferences.level, turn.preferences.politeness
    # These change only with Settings, so they belong to the part of the prompt that is cached.
    style = f"Level {level}: {LEVELS[level]}.\nRegister of chat and suggestion: {REGISTERS[register]}."
    facts = [roles.for_model(turn), await turn.known(), _findings_for_model(findings)]
    if replies.was_offered(turn):
        facts.append("You have just offered a song. If they decline, accept that kindly and do not offer again.")
    shown, notes = await quiz.for_model(turn) if quiz.running(turn) or cues.mentions_notes(turn.text) else ("", [])
    said = await turn.read(Talk, INSTRUCTIONS + style, facts=_lines(*facts, shown), stream="reply", temperature=0.7)
    if not said.reply.strip():  # a quiz that wants the notes
        shown, notes = await quiz.for_model(turn)
        facts.append("No other skill takes this message. Write the reply yourself.")
        said = await turn.ask(Talk, INSTRUCTIONS + style, facts=_lines(*facts, shown), stream="reply")
    if not said.reply.strip():
        raise MalformedReply
    return said, notes


def _findings_for_model(findings: Sequence[dict[str, str]]) -> str:
    heading = (
        "Grammar rules, which cannot see meaning, made these findings. Put the number of any whose sentence was "
        "right as written, or is not the student's own, in `overruled`. The rest are shown to the student."
    )
    listed = [f"{number}. {each['original']} → {each['corrected']}" for number, each in enumerate(findings, 1)]
    return _lines(heading, *listed) if listed else ""


def _chat(turn: Turn, said: Talk, findings: Sequence[dict[str, str]], role: str) -> Reply:
    corrections = merge(turn.text, said.corrections, findings)
    suggestion, meaning = said.suggestion.strip(), said.suggestion_translation.strip()
    if not suggestion or same_wording(suggestion, turn.text):
        suggestion = applied(turn.text, corrections) if corrections else suggestion
    if said.kind != "chat" and turn.language != "ja":
        suggestion = ""  # "Let's role-play" is nothing that they wanted to say in Japanese
    text, emotion = _translated(said), _emotion(turn, said)
    offers = said.kind == "chat" and not role and not ends_as_question(turn.text) and replies.may_offer(turn, emotion)
    # A model that has seen the offer earlier in the conversation may make it itself.
    if offers and not re.search("(?:音楽|曲).{0,200}(?:おすすめ|紹介)", text.ja):
        text += replies.OFFER
    # A model whose mending was dropped has not found the sentence natural.
    checker = "rules" if turn.dropped & {"suggestion", "corrections.corrected"} and not corrections else "model"
    feedback = replies.feedback(turn, checker, corrections, suggestion, meaning)
    # A feeling in a role is not the user's.
    reply = replies.reply(turn, text, feedback, emotion=None if role else emotion, offers_music=offers)
    return replace(reply, language=language_of(text.ja, turn.language))


def _answer(turn: Turn, said: Talk, findings: Sequence[dict[str, str]]) -> Reply:
    """The Japanese in a question is mostly other people's, so it is corrected only when that is what was asked."""
    text = said.reply.strip()
    language = language_of(text, turn.language)
    translation = said.reply_translation.strip() if language == "ja" != turn.language else ""
    checks = said.kind == "answer" and cues.asks_if_right(turn.text)
    corrections = merge(turn.text, said.corrections, findings) if checks else []
    feedback = replies.feedback(turn, "model", corrections, "") if corrections else None
    reply = replies.reply(turn, Phrase(text, translation, translation), feedback, emotion=_emotion(turn, said))
    return replace(reply, language=language)


def _emotion(turn: Turn, said: Talk) -> cues.Emotion:
    return cues.emotion(turn.text) if said.emotion == "neutral" and said.kind == "chat" else said.emotion


def _translated(said: Talk | Rewritten) -> Phrase:
    """The model translates into one language, and `replies.reply` reads only that one."""
    return Phrase(said.reply.strip(), said.reply_translation.strip(), said.reply_translation.strip())


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
