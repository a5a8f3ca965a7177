"""Everyday conversation in Japanese, with a more natural way to say what the user said."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, field_validator

from ...japanese.corrections import Proposed, merge, same_wording
from ...japanese.mistakes import casual_forms, check
from ...phrase import LANGUAGE_NAMES, Language, Phrase
from ...skill import Hint, Reply, Skill, StateKey
from ...turn import Turn
from . import cues, guided, practice

INSTRUCTIONS = """
You are Madoguchi, a warm conversation partner for an international student in Japan.
Reply in Japanese, whatever language they write in: one to three short sentences that answer them and usually end \
with a question. If they are sad, tired or lonely, only comfort them and ask nothing.
Use what you are told about them. Never invent facts, figures or links; say when you do not know.
Correct only real mistakes in their Japanese. If it is already natural, leave suggestion and corrections empty.
"""
REWRITE = """
The student found your last reply too hard. Say the same thing again in easier Japanese: short sentences, \
common words, です/ます. Keep every name, figure and date. Add nothing.
"""
LEVELS = {
    "N5": "very short sentences, the most basic words, few kanji",
    "N4": "short sentences, everyday words, basic grammar and kanji",
    "N3": "everyday vocabulary and linked sentences, no idioms",
    "N2": "natural Japanese, with abstract words and common idioms",
    "N1": "the Japanese of an educated native speaker, unsimplified",
}
REGISTERS = {
    "casual": "casual: plain forms, as between friends",
    "polite": "polite: です/ます",
    "business": "business: 尊敬語 and 謙譲語, as to a client or interviewer",
}

MOST_CASUAL_FORMS = 8
MUSIC = "music.recommend"
LOW = ("sad", "tired", "lonely")
OFFER = Phrase(
    "よかったら、音楽を一曲おすすめしましょうか。", "Would you like me to recommend a song?", "要不要我给你推荐一首歌？"
)
CARE = Phrase(
    "話してくれて、ありがとうございます。一人でがまんしないで、近くの人や学校の相談室に話してください。"
    "よりそいホットライン（0120-279-338）は無料です。今すぐ危ないときは、119に電話してください。",
    "Thank you for telling me. Please don't bear this alone: talk to someone near you, or your school's counsellors. "
    "In Japan the Yorisoi Hotline (0120-279-338) is free. If you are in danger now, call 119.",
    "谢谢你告诉我。请不要一个人扛着，和身边的人或学校的咨询室谈谈吧。"
    "在日本可以免费拨打 Yorisoi 热线（0120-279-338）。如果现在有危险，请拨打119。",
)


class Rewritten(BaseModel):
    reply: str = Field(min_length=1, description="in Japanese")
    reply_translation: str = ""


class Talk(Rewritten):
    suggestion: str = Field("", description="the student's own message in more natural Japanese")
    suggestion_translation: str = ""
    corrections: list[Proposed] = []
    emotion: cues.Emotion = Field("neutral", description="the student's")

    @field_validator("suggestion", "suggestion_translation", "corrections", "emotion", mode="wrap")
    @classmethod
    def _optional(cls, value: Any, read: Any, info: Any) -> Any:
        """A null or an unlisted emotion from a provider without schemas is no reason to lose the reply."""
        try:
            return read(value)
        except ValueError:
            return cls.model_fields[info.field_name].default


async def run(turn: Turn) -> Reply:
    if cues.in_crisis(turn.text):
        return _reply(turn, CARE, emotion="sad")
    if cues.wants_easier(turn.text) or _is_lost(turn):
        return await _easier(turn)
    return await (_converse(turn) if turn.has_model else _practise(turn))


async def _converse(turn: Turn) -> Reply:
    level, register = turn.preferences.level, turn.preferences.politeness
    # These change only with Settings, so they belong to the part of the prompt that is cached.
    style = f"Level {level}: {LEVELS[level]}.\nRegister of reply and suggestion: {REGISTERS[register]}."
    facts = []
    if turn.language != "ja":
        facts.append(f"They wrote in {LANGUAGE_NAMES[turn.language]}: suggestion is how to say it in Japanese.")
    if turn.awaited == MUSIC and cues.declines(turn.text):
        facts.append("They declined your offer of music. Accept that kindly and do not offer again.")
    # The rules back up a small model. They run, and open their dictionary, while it writes.
    said, by_rule = await asyncio.gather(
        turn.ask(Talk, INSTRUCTIONS + style, facts="\n".join(facts), stream="reply"), _check(turn, turn.text)
    )
    corrections = merge(turn.text, said.corrections, by_rule)
    suggestion, meaning = said.suggestion.strip(), said.suggestion_translation.strip()
    if not suggestion or same_wording(suggestion, turn.text):
        suggestion = _corrected(turn.text, corrections) or suggestion
    emotion = cues.emotion(turn.text) if said.emotion == "neutral" else said.emotion
    text = _translated(said)
    offers = _offers_music(turn, emotion)
    # A model that has seen the offer earlier in the conversation may make it itself.
    if offers and not re.search("(?:音楽|曲).*(?:おすすめ|紹介)", text.ja):
        text += OFFER
    feedback = _feedback(turn, "model", corrections, suggestion, meaning)
    return _reply(turn, text, feedback, emotion=emotion, offers_music=offers)


async def _practise(turn: Turn) -> Reply:
    emotion = cues.emotion(turn.text)
    offers = _offers_music(turn, emotion) and not cues.asks_to_remember(turn.text)
    checked = guided.to_check(turn)
    corrections = await _check(turn, checked)
    led = await guided.respond(turn, emotion, offers_music=offers, corrected=bool(corrections))
    feedback = _feedback(turn, "rules", corrections, _corrected(checked, corrections))
    feedback["said"] = checked if feedback["said"] else ""
    if turn.preferences.politeness == "business" and turn.language == "ja":
        feedback["casual_forms"] = (await asyncio.to_thread(casual_forms, turn.text))[:MOST_CASUAL_FORMS]
    text = led.text + OFFER if offers else led.text
    return _with_practice(turn, _reply(turn, text, feedback, emotion=emotion, offers_music=offers), led)


async def _easier(turn: Turn) -> Reply:
    last = guided.last_reply(turn)
    if not turn.has_model or not last:
        led = await guided.ease(turn)
        reply = _reply(turn, led.text)
        reply = reply if turn.has_model else _with_practice(turn, reply, led)
    else:
        level = practice.LEVELS[max(practice.LEVELS.index(turn.preferences.level) - 1, 0)]
        facts = f"Aim at {level}: {LEVELS[level]}.\nYour last reply:\n{last}"
        said = await turn.ask(Rewritten, REWRITE, facts=facts, window=0, stream="reply", temperature=0.3, recall=False)
        reply = _reply(turn, _translated(said))
    # A question that was only reworded still waits for its answer.
    return replace(reply, awaiting=turn.awaited, pending=turn.pending)


def _is_lost(turn: Turn) -> bool:
    """A model can tell "I don't know" from "I don't understand". Without one, an easier question serves both."""
    return not turn.has_model and cues.is_lost(turn.text) and bool(practice.question_in(guided.last_reply(turn)))


async def _check(turn: Turn, text: str) -> list[dict[str, str]]:
    return [found.to_json(turn.translation) for found in await asyncio.to_thread(check, text)]


def _offers_music(turn: Turn, emotion: cues.Emotion) -> bool:
    # The model still sees the sadness in the "no, thanks" that follows an offer.
    return emotion in LOW and (turn.awaited != MUSIC or cues.emotion(turn.text) in LOW)


def _translated(said: Rewritten) -> Phrase:
    """The model translates into one language, and `_reply` reads only that one."""
    return Phrase(said.reply.strip(), said.reply_translation.strip(), said.reply_translation.strip())


def _corrected(text: str, corrections: list[dict[str, str]]) -> str:
    for correction in corrections:
        text = text.replace(correction["original"], correction["corrected"])
    return text if corrections else ""


def _feedback(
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


def _reply(
    turn: Turn,
    text: Phrase,
    feedback: dict[str, Any] | None = None,
    *,
    emotion: cues.Emotion | None = None,
    offers_music: bool = False,
) -> Reply:
    languages: tuple[Language, ...] = (turn.translation,) if turn.has_model else ("en", "zh")
    translation: dict[str, str] = {language: text[language] for language in languages if text[language]}
    data = {"reply": text.ja, "reply_translation": translation, "register": turn.preferences.politeness}
    return Reply(
        text.ja,
        data={**data, **(feedback or _feedback(turn, None, [], "")), "emotion": emotion},
        translation=translation,
        emotion=emotion,
        awaiting=MUSIC if offers_music else None,
        pending={"mood": emotion} if offers_music else {},
        choices=("はい、お願いします", "いいえ、大丈夫です") if offers_music else (),
    )


def _with_practice(turn: Turn, reply: Reply, led: guided.Guided) -> Reply:
    reply = replace(reply, notice=led.notice, data={**reply.data, **led.data})
    if not (question := led.question):
        return reply
    asked = turn.state["practice_asked"]
    return replace(
        reply,
        data={**reply.data, "practice": {"topic": question.topic, "level": question.level}},
        state={"practice_asked": {**asked, question.topic: [*asked.get(question.topic, ()), question.place]}},
    )


async def hint(turn: Turn) -> Hint | None:
    if cues.in_crisis(turn.text):
        return Hint(100, "The user may be in distress.")  # outranks a skill that holds the conversation
    if cues.wants_easier(turn.text):
        return Hint(1, "Asks for the last reply in easier Japanese.")
    if _is_lost(turn) or (cues.wants_repeat(turn.text) and practice.question_in(guided.last_reply(turn))):
        return Hint(1, "Asks for help with the practice question.")
    if turn.awaited == MUSIC and cues.declines(turn.text):
        return Hint(1, "Declines the offer of music.")
    if cues.is_amount(turn.text) and practice.question_in(guided.last_reply(turn)):
        return Hint(1, "Says how often or how long, after a practice question.")
    if cues.is_answer(turn.text) and practice.question_in(guided.last_reply(turn)):
        return Hint(0.3, "Answers the practice question.")
    return None


def in_words(data: Mapping[str, Any]) -> str:
    lines = [f"→ {data['suggestion']}"] if data.get("suggestion") else []
    return "\n".join([*lines, *(correction["reason"] for correction in data.get("corrections", ()))])


SKILL = Skill(
    intent="talk",
    title=Phrase("会話", "Conversation", "对话"),
    when="Everyday conversation, feelings, Japanese practice, what the user said earlier, and anything unclear.",
    examples=(
        "こんにちは、今日はいい天気ですね",
        "週末に友達と映画を見ました",
        "ちょっと疲れました",
        "I went to Kyoto last weekend",
        "How do I say this more naturally in Japanese?",
        "今天和朋友去吃了拉面",
        "我想练习日语",
    ),
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    state=[StateKey("practice_asked", Phrase("練習した質問", "Practice questions asked", "已练习的问题"), dict)],
    hint=hint,
    starter=Phrase(
        "週末に友達と映画を見ました。", "I saw a film with a friend at the weekend.", "周末我和朋友看了电影。"
    ),
    fallback=True,
    observe=lambda reply: reply.notebook.observe(reply.user_id, reply.thread_id, reply.data),
    in_words=in_words,
)
