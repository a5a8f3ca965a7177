"""A mock job interview: one question at a time, then a report that quotes the user's answers.

Code decides what comes next and measures the answers. A chat model, if there is one, reads each message, words the
questions and adds its comments.
"""

from pathlib import Path

from ...errors import ModelError
from ...phrase import Phrase
from ...skill import OFFER_ANSWERS, Hint, Reply, Skill, StateKey
from ...turn import Turn
from . import rules
from .bank import bank, say
from .progress import INTENT, Interview, running
from .questions import as_worded, plan, reworded
from .replies import AS_ANSWER, BUTTONS, put
from .report import close
from .request import Move, read_move
from .start import start, wants_another


async def hint(turn: Turn) -> Hint | None:
    if running(turn):
        return Hint(10, "An interview is running.")
    if turn.state["intent"] == INTENT and await wants_another(turn):
        return Hint(1.5, "It asks for another interview, right after a report.")
    return None


async def run(turn: Turn) -> Reply:
    if any((leg["intent"], leg["status"]) == (INTENT, "answered") for leg in turn.state["path"]):
        turn.hand_on("The interview has already read this message.")
    if not (interview := running(turn)):
        return await start(turn)
    held, interview.held = interview.held, ""
    if turn.text == AS_ANSWER:
        turn.understood(move := Move(kind="answer" if held else "repeat"))
        return await _act(turn, interview, move, held)
    plain = rules.request_in(turn.text, whole=True)
    if not turn.has_model or plain in ("stop", "skip"):
        return await _by_rules(turn, interview)
    try:
        move = await read_move(turn, interview)
    except ModelError:
        return await _by_rules(turn, interview)
    if plain and move.kind == "answer":
        turn.understood(move := Move(kind=plain))
    return await _act(turn, interview, move, turn.text)


async def _by_rules(turn: Turn, interview: Interview) -> Reply:
    turn.understood(move := rules.read_move(turn.text, interview))
    if move.kind != "other":
        return await _act(turn, interview, move, turn.text)
    interview.held = turn.text
    return put(turn, interview, say("no_answer") + interview.asked[-1].phrase)


async def _act(turn: Turn, interview: Interview, move: Move, answer: str) -> Reply:
    last, translation = interview.asked[-1], move.translation.strip()[:600]
    if move.kind in ("hint", "repeat"):
        tip = Phrase(*bank()["questions"][last.topic]["tip"]) if move.kind == "hint" else say("once_more")
        helps = Phrase(f"{move.help.strip()[:600]}\n\n", translation, translation) if move.help.strip() else tip
        return put(turn, interview, helps + last.phrase)
    if move.kind == "other":
        turn.share("Asked on the side of an interview.", goes_last=True)
        return put(turn, interview, say("back") + last.phrase)
    if move.kind == "switch":
        turn.share("Wanted instead of the interview.")
    if move.kind in ("stop", "switch") and not any(each.answer for each in interview.asked):
        turn.step_aside({"interview": []})
    if move.kind == "answer":
        interview = interview.answered_with(answer)
    if move.kind in ("stop", "switch") or len(interview.asked) >= interview.total:
        return await close(turn, interview, skips_last=move.kind == "skip")
    lead_in, upcoming = plan(interview)
    text = lead_in + upcoming.phrase
    if move.kind == "answer" and (worded := reworded(interview, move.question.strip(), translation)):
        text, upcoming = worded, as_worded(interview, upcoming, worded)
    interview.asked.append(upcoming)
    return put(turn, interview, text)


SKILL = Skill(
    intent=INTENT,
    title=Phrase("模擬面接", "Mock interview", "模拟面试"),
    when="The user wants to practise a job interview now, with the assistant asking the questions. Not "
    "another role-play, advice about interviews, a model answer, or an interview's date.",
    examples=("面接の練習をしたいです", "模擬面接をお願いします", "Give me a mock interview", "我想练习面试"),
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    buttons=[*BUTTONS, *OFFER_ANSWERS],
    state=[
        StateKey("interview", Phrase("面接の質問", "Interview questions", "面试问题"), show=("question",)),
        StateKey("last_interview", Phrase("前回の面接", "Last interview", "上次面试"), dict),
    ],
    hint=hint,
    reads=True,
    starter=Phrase("面接の練習をしたいです", "Let's practise a job interview", "我想练习面试"),
)
