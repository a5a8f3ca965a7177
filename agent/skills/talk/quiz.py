"""A quiz from the user's Notebook. A model is shown the notes; without one, code asks them one by one."""

import asyncio
import zlib
from dataclasses import replace

from pydantic import BaseModel

from ...phrase import Phrase, paragraphs
from ...skill import Reply
from ...storage.notebook import Note
from ...text.folding import title_key
from ...text.markdown import literal
from ...text.matching import Matcher
from ...turn import Turn
from . import cues, replies
from .request import Talk

MOST_SHOWN, LONGEST_SHOWN = 15, 120
USUAL_QUESTIONS, MOST_QUESTIONS = 5, 20
BUTTONS = (Phrase("スキップ", "Skip", "跳过"), Phrase("クイズを終了", "End the quiz", "结束测验"))
SKIP, STOP = (each.ja for each in BUTTONS)

_EMPTY = Phrase(
    "ノートに、問題にできるものがまだありません。日本語で話して直された文や、保存した単語から出題します。",
    "Your Notebook has nothing to ask about yet. Questions come from your corrected sentences and saved words.",
    "笔记本里还没有可以出题的内容。题目来自你被纠正过的句子和保存的单词。",
)
_NUMBER = Phrase("問題 {number}/{total}：", "Question {number} of {total}:", "第 {number}/{total} 题：")
_MEND = Phrase(
    "この文を直してください。「{front}」", "Correct this sentence: 「{front}」", "请改正这个句子：「{front}」"
)
_READ = Phrase("「{front}」の読み方を書いてください。", "How is 「{front}」 read?", "「{front}」怎么读？")
_NAME = Phrase("「{detail}」は日本語で何ですか。", "What is “{detail}” in Japanese?", "“{detail}”用日语怎么说？")
_RIGHT = Phrase("正解です！", "Right!", "答对了！")
_NOTED = Phrase("ノートの答えは「{answer}」です。", "Your Notebook has 「{answer}」.", "笔记本里的答案是「{answer}」。")
_SCORE = Phrase(
    "クイズを終わります。{asked}問中、{right}問正解でした。",
    "The quiz is over: {right} of {asked} right.",
    "测验结束：{asked} 题中答对 {right} 题。",
)
_OVER = Phrase("クイズを終わります。", "The quiz is over.", "测验结束。")
_BY_RULES = Phrase(
    "チャットモデルがないため、ノートの答えと合っているかどうかだけを見ています。",
    "With no chat model, an answer counts only if it matches your Notebook.",
    "目前没有聊天模型，只核对答案是否与笔记本一致。",
)


class Quiz(BaseModel):
    notes: list[str]
    """Their ids. With no model, the first is waiting for its answer."""
    asked: int = 0
    right: int = 0


def running(turn: Turn) -> Quiz | None:
    return turn.pending_as(Quiz, "quiz")


def going_on(reply: Reply, notes: list[str], asked: int = 0, right: int = 0) -> Reply:
    pending = {"quiz": Quiz(notes=notes, asked=asked, right=right)}
    return replace(reply, data={**reply.data, "kind": "quiz"}, awaiting=replies.INTENT, pending=pending)


async def for_model(turn: Turn) -> tuple[str, list[str]]:
    """The notes in words, and their ids: those of the running quiz, else the newest."""
    quiz = running(turn)
    notes = (await _notes(turn, quiz if quiz and quiz.notes else None))[:MOST_SHOWN]
    lines = [
        f"- {note.kind}: {' | '.join(part[:LONGEST_SHOWN] for part in (note.front, note.back, note.detail) if part)}"
        for note in notes
    ]
    heading = "Their Notebook, newest first (correction: wrong | right | why; word: word | reading | meaning):"
    shown = "\n".join([heading, *lines]) if notes else "Their Notebook is empty. Say so if they ask for it."
    return shown + "\nYour last reply was part of a quiz." * bool(quiz), [note.id for note in notes]


async def begin(turn: Turn) -> Reply:
    turn.understood(Talk(kind="quiz", reply=""))
    count = min(cues.questions_wanted(turn.text) or USUAL_QUESTIONS, MOST_QUESTIONS)
    recent = [note for note in await _notes(turn) if _answer(note)][: 3 * count]
    notes = sorted(recent, key=lambda note: zlib.crc32(f"{note.id}{turn.key}".encode()))[:count]
    return _ask(turn, None, notes, 0, 0) if notes else replies.reply(turn, _EMPTY)


async def is_attempt(turn: Turn, quiz: Quiz) -> bool:
    """Whether the message is for the quiz: a command of its own, a word, or something like the answer."""
    if cues.wants_stop(turn.text) or cues.passes(turn.text):
        return True
    if not (notes := await _notes(turn, quiz)):
        return False
    given = title_key(turn.text[:400])
    alike = Matcher(given, title_key(_answer(notes[0]))).ratio() >= 0.5
    alike |= _mends(notes[0], turn.text)
    return alike or (len(given) <= 8 and not cues.is_question(turn.text) and not cues.is_request(turn.text))


async def mark(turn: Turn, quiz: Quiz) -> Reply:
    turn.understood(Talk(kind="quiz", reply=""))
    notes = await _notes(turn, quiz)
    # The note that was asked may have been deleted since.
    note = notes.pop(0) if notes and notes[0].id == quiz.notes[0] else None
    answers = [] if not note else _answer(note).split("・") if note.kind == "word" else [note.back]
    right = title_key(turn.text) in map(title_key, answers) or bool(note and _mends(note, turn.text))
    if cues.wants_stop(turn.text) and not right:
        return _ask(turn, None, [], quiz.asked, quiz.right)
    if not note:
        return _ask(turn, None, notes, quiz.asked, quiz.right)
    verdict = _RIGHT if right else _NOTED.format(answer=literal(_answer(note))) + Phrase.same(literal(note.detail))
    return _ask(turn, verdict, notes, quiz.asked + 1, quiz.right + right)


def _shared(one: str, other: str) -> int:
    """The length of their common beginning."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _mends(note: Note, answer: str) -> bool:
    """Whether an answer is the corrected part, or holds it with a letter on each side and not the mistake."""
    wrong, right, given = title_key(note.front), title_key(note.back), title_key(answer)
    if note.kind != "correction" or wrong == right:
        return False
    start = _shared(wrong, right)
    tail = _shared(wrong[start:][::-1], right[start:][::-1])
    mistake, mended = (text[max(start - 1, 0) : len(text) - max(tail - 1, 0)] for text in (wrong, right))
    return given == right[start : len(right) - tail] or (mended in given and (mistake in right or mistake not in given))


def _ask(turn: Turn, verdict: Phrase | None, notes: list[Note], asked: int, right: int) -> Reply:
    if notes:
        note = notes[0]
        question = _MEND if note.kind == "correction" else _NAME if _answer(note) == note.front else _READ
        text = _NUMBER.format(number=asked + 1, total=asked + len(notes))
        text += question.format(front=literal(note.front), detail=literal(note.detail))
    else:
        text = _SCORE.format(asked=asked, right=right) if asked else _OVER
    reply = replies.reply(turn, paragraphs(verdict, text) if verdict else text)
    reply = replace(reply, notice=_BY_RULES, data={**reply.data, "kind": "quiz"})
    return going_on(replace(reply, choices=(SKIP, STOP)), [note.id for note in notes], asked, right) if notes else reply


def _answer(note: Note) -> str:
    """A word that is spelt as it is read is asked by its meaning. With neither, there is nothing to ask."""
    if note.kind == "correction" or (note.back and title_key(note.back) != title_key(note.front)):
        return note.back
    return note.front if note.detail else ""


async def _notes(turn: Turn, quiz: Quiz | None = None) -> list[Note]:
    return await asyncio.to_thread(turn.notebook.some, turn.user_id, quiz.notes if quiz else None)
