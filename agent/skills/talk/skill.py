"""Conversation with corrections, answers to questions, role-play and quizzes. It takes what no other skill does."""

import asyncio
from dataclasses import replace
from pathlib import Path

from ...context.memory.rules import asks_to_forget
from ...japanese.corrections import applied
from ...japanese.mistakes import casual_forms
from ...phrase import Phrase
from ...reading.checks import Unusable
from ...reading.language import language_of
from ...skill import OFFER_ANSWERS, Hint, Reply, Skill, StateKey
from ...turn import Turn
from . import conversation, cues, files, guided, practice, quiz, replies, roles

MOST_CASUAL_FORMS = 8
STILL_KEPT = Phrase(
    "チャットからは記憶を消せないので、覚えた内容はまだ残っています。「記憶」ページか、「覚えました」の下の「元に戻す」で消せます。",
    "I cannot forget from the chat, so anything I remembered about that is still kept. Remove it on the Memory page, "
    "or with Undo under “Remembered”.",
    "我无法在对话中删除记忆，所以已记住的内容仍然保留着。请在“记忆”页面删除，或点击“已记住”下方的“撤销”。",
)


async def run(turn: Turn) -> Reply:
    try:
        return await _respond(turn)
    except Unusable:  # any other failure is shown as an error, with Retry
        turn.has_model = False
        return await _respond(turn)


async def _respond(turn: Turn) -> Reply:
    if roles.current(turn) and cues.wants_stop(turn.text):
        return roles.end(turn)
    if asks_to_forget(turn.text) and not roles.current(turn):
        return replies.reply(turn, STILL_KEPT)
    if (turn.attachment or not (roles.current(turn) or quiz.running(turn))) and (about := await files.respond(turn)):
        return about
    asked = quiz.running(turn)
    if asked and not turn.has_model and await quiz.is_attempt(turn, asked):
        return await quiz.mark(turn, asked)
    if _wants_it_easier(turn):
        return await _easier(turn)
    if turn.has_model:
        return await conversation.converse(turn)
    reply = await (quiz.begin(turn) if cues.wants_quiz(turn.text) else _practise(turn))
    return roles.playing(turn, reply, "")  # one that began before the model was taken away


async def _practise(turn: Turn) -> Reply:
    emotion, checked = cues.emotion(turn.text), guided.to_check(turn)
    corrections = await replies.by_rules(turn, checked)
    led = await guided.respond(turn, emotion, corrected=bool(corrections))
    feedback = replies.feedback(turn, "rules", corrections, applied(checked, corrections))
    feedback["said"] = checked if feedback["said"] else ""
    if turn.preferences.politeness == "business" and turn.language == "ja":
        feedback["casual_forms"] = (await asyncio.to_thread(casual_forms, turn.text))[:MOST_CASUAL_FORMS]
    reply = replies.reply(
        turn, led.text, feedback if led.checks else None, emotion=emotion, offers_music=led.offers_music
    )
    return _with_practice(turn, reply, led)


async def _easier(turn: Turn) -> Reply:
    if turn.has_model and (last := replies.last_reply(turn)):
        reply = await conversation.rewrite(turn, last)
    else:
        led = await guided.ease(turn)
        reply = replies.reply(turn, led.text)
        reply = reply if turn.has_model else _with_practice(turn, reply, led)
    # A question that was only reworded still waits for its answer.
    return replace(reply, awaiting=turn.awaited, pending=turn.pending)


def _wants_it_easier(turn: Turn) -> bool:
    if turn.has_model:  # An explanation in English or Chinese is not made easier by putting it in Japanese.
        return cues.wants_easier(turn.text) and language_of(replies.last_reply(turn), "ja") == "ja"
    # A model can tell "I don't know" from "I don't understand". Without one, an easier question serves both.
    return cues.wants_easier(turn.text) or (cues.is_lost(turn.text) and _practising(turn))


def _practising(turn: Turn) -> bool:
    return bool(practice.question_in(replies.last_reply(turn)))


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
    # With a model, talk hands on what is really another skill's, whose own question then comes first.
    if turn.has_model and roles.current(turn) and turn.awaited in (None, replies.INTENT):
        return Hint(10, "A role-play is running.")
    if (asked := quiz.running(turn)) and (turn.has_model or await quiz.is_attempt(turn, asked)):
        return Hint(10, "A quiz is waiting for its answer.")
    if (about := files.hint(turn)) and not cues.wants_easier(turn.text):
        return about
    if asks_to_forget(turn.text):
        return Hint(0.9, "Asks for something to be forgotten.")
    if cues.wants_easier(turn.text):
        return Hint(1, "Asks for the last reply in easier Japanese.")
    if not _practising(turn):
        return None
    if cues.is_lost(turn.text) or cues.wants_repeat(turn.text) or cues.is_amount(turn.text):
        return Hint(1, "A short reply to the practice question.")
    return Hint(0.3, "Answers the practice question.") if cues.is_answer(turn.text) else None


SKILL = Skill(
    intent=replies.INTENT,
    title=Phrase("会話", "Conversation", "对话"),
    when="Chat, feelings and Japanese practice; explaining grammar, words or an earlier reply; translating; advice and "
    "general questions; wording a sentence or a chat message; role-play other than a job interview; a quiz; "
    "what the user said earlier; and anything unclear.",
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
    buttons=[*OFFER_ANSWERS, *quiz.BUTTONS, roles.BUTTON, *files.BUTTONS],
    state=[
        StateKey("practice_asked", Phrase("練習した質問", "Practice questions asked", "已练习的问题"), dict),
        roles.KEY,
    ],
    hint=hint,
    warm=practice.warm,
    starter=Phrase(
        "週末に友達と映画を見ました。", "I saw a film with a friend at the weekend.", "周末我和朋友看了电影。"
    ),
    fallback=True,
    observe=lambda reply: reply.notebook.observe(reply.user_id, reply.thread_id, reply.data),
    in_words=replies.in_words,
    reads=True,
)
