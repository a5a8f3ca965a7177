"""Job applications. Rules take a plain statement and the model reads the rest; either way, code checks."""

from contextlib import suppress
from pathlib import Path

from ...errors import ModelError
from ...phrase import Phrase
from ...skill import Hint, Reply, Skill, StateKey
from ...text.folding import lowered
from ...turn import Turn
from . import cues, prompt, questions, reading, replies, rules, tokens
from .card import furthest_first, in_a_line, in_words
from .request import INTENT, Request, pending_of
from .rules import Ruled
from .seen import Seen
from .tools import APPLICATION_LIST

_TITLE = Phrase("応募", "Applications", "申请")
_SHORT = 80
_KNOWN = 20
NOT_READ = Phrase(
    "どの企業のどの選考か読み取れなかったので、何も記録していません。「楽天の一次面接に通った」のように送ってください。",
    "I could not tell the company and the step, so nothing was recorded. Say it briefly, such as “I passed Rakuten's "
    "first interview”.",
    "没能看出是哪家公司的哪个环节，所以没有记录。请简短地说，例如“乐天一面过了”。",
)


async def run(turn: Turn) -> Reply:
    seen, request = await Seen.by(turn), None
    if (answered := await questions.answer(turn, pending_of(turn), seen.board)) is not None:
        turn.understood(prompt.as_news(request := Request(tasks=answered)))
        return await replies.carry_out(turn, request, seen, consoles=False)
    ruled = await rules.read(turn, turn.text, seen)
    if turn.has_model and not _is_plain(turn, ruled):
        with suppress(ModelError):
            request = await reading.read(turn, seen)
    if request and request.tasks:
        reply = await replies.carry_out(turn, request, seen, consoles=False)
        # Talk may have answered already, and left only the news to this skill.
        if request.moved and turn.text == turn.message and not turn.state["output"]:
            if not (reply.undo or reply.awaiting or reply.notice) and await _is_old_news(turn, request):
                turn.hand_on("The rejection is on record already.", "talk")
            turn.share("The user wants more than the record.")
        return reply
    if request and request.moved:
        turn.hand_on("It has no news of an application.", "talk")
    tasks = [] if ruled.supposed else ruled.request.tasks
    if not any(task.show or task.edit.company for task in tasks) and not (tasks and ruled.explained and seen.focus):
        turn.hand_on("It has no news of an application.")
        return replies.say(turn, [NOT_READ], seen.board)
    if not (
        ruled.explained
        or (ruled.news and (ruled.clear or ruled.of_an_interview or cues.JOB.search(lowered(turn.text))))
    ):
        turn.hand_on("It only mentions a step.")
    for task in tasks:
        task.doubt |= request is not None  # the model saw nothing to write
    turn.understood(prompt.as_news(ruled.request))
    return await replies.carry_out(turn, ruled.request, seen, consoles=ruled.request.moved or not ruled.explained)


async def _is_old_news(turn: Turn, request: Request) -> bool:
    """It tells only of rejections, and the board holds them."""
    for task in request.tasks:
        if task.show or not task.edit.company or not (task.edit.status == "failed" or task.edit.stage == "rejected"):
            return False
        there = (await turn.call(APPLICATION_LIST, company=task.edit.company)).applications
        if not any(each.stage == "rejected" for each in there):
            return False
    return True


def _is_plain(turn: Turn, ruled: Ruled) -> bool:
    """One short statement about one named company."""
    tasks = ruled.request.tasks
    sure = all(task.edit.company and not (task.show or task.doubt or task.edit.role or task.edit.id) for task in tasks)
    one = len({task.edit.company for task in tasks}) == 1 and len(turn.text) <= _SHORT
    return ruled.explained and ruled.news and sure and one and not (ruled.supposed or ruled.request.moved)


async def hint(turn: Turn) -> Hint | None:
    text, pending = lowered(turn.text), pending_of(turn)
    if len(text) > rules.MAX_TEXT:
        return None
    about_us = cues.SHOW_ALL.search(text) or cues.NOTE.search(text) or cues.BOARD.search(text)
    if not (pending.asked or pending.focus or about_us or cues.SHOW.search(text) or tokens.has_news(text)):
        return None
    seen = await Seen.by(turn)
    if await questions.answer(turn, pending, seen.board) is not None:
        return Hint(1, "It answers the question about an application.")
    ruled = await rules.read(turn, turn.text, seen)
    tasks = ruled.request.tasks
    if not tasks or ruled.supposed:
        return None
    named = list(dict.fromkeys(task.edit.company for task in tasks if task.edit.company))
    known = seen.board and named and (await turn.call(APPLICATION_LIST, company=named[0])).applications
    if tasks[0].show:
        mine = known or cues.SHOW_ALL.search(text) or (not named and seen.board)
        return Hint(1.5 if ruled.explained else 0.5, "It asks where the applications stand.") if mine else None
    doubted = any(task.doubt for task in tasks)
    if any(task.edit.action == "remove" for task in tasks):
        return (
            Hint(1.5, "It takes a company off the board.")
            if known and not doubted and (seen.focus or about_us)
            else None
        )
    ours = known or about_us or ruled.of_an_interview or cues.JOB.search(text)
    failed = any(task.edit.status == "failed" for task in tasks)
    told = any(task.edit.status not in (None, "ahead") or task.edit.stage in rules.OUTCOMES for task in tasks)
    # With no result, a date for a company that is not on the board is a deadline like any other.
    dated = any(task.when for task in tasks)
    placed = ruled.news and not dated and (about_us or any(task.edit.stage for task in tasks))
    if not (named and (told or placed or (known and (ruled.news or dated)))):
        return None
    if ruled.explained:
        weight = 1.5 if not doubted else 0.8 if ours else 0
    elif told and (ruled.clear or (ruled.of_an_interview and dated)):
        weight = 1 if failed else 0.8 if ours else 0
    else:
        weight = 0.5 if told and ours else 0
    return Hint(weight, f"It gives news of an application to {named[0]}.") if weight else None


async def knows(turn: Turn) -> str:
    if not (turn.state["applications"] or cues.JOB.search(lowered(turn.message)) or tokens.has_news(turn.message)):
        return ""
    board = furthest_first((await turn.call(APPLICATION_LIST)).applications)
    heading = (
        "The user's job applications as they stand on their Applications board, which is newer than anything "
        "remembered. Use it only where it helps. Recording news there is another skill's work."
    )
    return "\n".join([heading, *(f"- {in_a_line(each)}" for each in board[:_KNOWN])]) if board else ""


SKILL = Skill(
    intent=INTENT,
    title=_TITLE,
    when=(
        "The user gives news of their own job application to a company (interested, applied, a step passed and the "
        "next one's date, an offer, a rejection, withdrawing), corrects, annotates or removes one, or asks where their "
        "applications stand; not advice, or dates to save from a pasted e-mail."
    ),
    examples=[
        "楽天の二次面接に通った",
        "選考状況を教えて",
        "索尼一面过了",
        "I got an offer from Hitachi",
        "where do my applications stand?",
    ],
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    buttons=questions.BUTTONS,
    state=[StateKey("applications", _TITLE, show=("company", "stage", "next"), reload=replies.reload)],
    hint=hint,
    starter=Phrase("選考状況を教えて", "Where do my applications stand?", "我的求职进度怎么样？"),
    in_words=in_words,
    reads=True,
    undo=replies.undo,
    knows=knows,
)
