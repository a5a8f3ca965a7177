"""Where the user stands, and a word for good news and bad. Only what is on the board is said."""

import datetime as dt
from collections.abc import Sequence

from ...phrase import Phrase, joined
from . import wording
from .card import furthest_first
from .stages import ENDED, ORDER, STEPS
from .tools import Application, Effect

_NAMED = 8
EMPTY = Phrase(
    "応募の記録はまだありません。「楽天のESを出した」のように送るか、「応募」ページで表を取り込んでください。",
    "No applications are recorded yet. Say “I sent my entry sheet to Rakuten”, or import your spreadsheet on the "
    "Applications page.",
    "还没有求职记录。可以说“乐天的ES交了”，或在“申请”页面导入你的表格。",
)
SORRY = Phrase(
    "残念でしたね。おつかれさまでした。", "I'm sorry. That is hard after the work you put in.", "很遗憾，辛苦了。"
)
TAKE_HEART = Phrase(
    "一社の結果で、あなたの価値は決まりません。今日は休んで、落ち着いたら、聞かれたことや難しかった点をメモしておきましょう。",
    "One company's answer is no measure of you. Rest today, and when you are ready, "
    "note what was asked and what was hard.",
    "一家公司的结果不能定义你。今天先休息，缓过来之后把被问到的问题和难点记下来吧。",
)
_PASSED = Phrase("通過おめでとうございます！", "Congratulations on getting through!", "恭喜通过！")
_OFFER = Phrase("内定おめでとうございます！", "Congratulations on the offer!", "恭喜拿到内定！")
_RUNNING = Phrase("まだ続いているのは{names}です。", "Still open: {names}.", "还在进行的有：{names}。")
_LOOK = Phrase(
    "次の応募先は、「残業の少ないIT企業」のように言えば一緒に探せます。",
    "When you want more to apply to, ask me for, say, “IT companies with little overtime”.",
    "想找下一家时，可以对我说“加班少的IT公司”。",
)
_NEXT = Phrase("次の予定は{due}です。", "Next: {due}.", "下一个日程是{due}。")
_OVERDUE = Phrase("{due}は期限を過ぎています。", "{due} has passed.", "{due}已过期。")
_NO_DATE = Phrase("次の予定は登録されていません。", "No date is set.", "还没有登记下一个日程。")
_TELL_ME = Phrase(
    "次の選考と日程が決まったら教えてください。",
    "Tell me the next step and its date when you hear.",
    "下一轮和时间定了就告诉我。",
)
_ONE = Phrase("{name}は「{stage}」です。", "{name}: {stage}.", "{name}：{stage}。")
_COUNTS = Phrase(
    "応募は{all}件で、進行中が{running}件、内定が{offers}件、終了が{ended}件です。",
    "Applications: {all}. In progress: {running}, offers: {offers}, ended: {ended}.",
    "共{all}个申请：进行中{running}个，内定{offers}个，已结束{ended}个。",
)


def of_all(board: Sequence[Application], today: dt.date) -> Phrase:
    if not board:
        return EMPTY
    ended = sum(each.stage in ENDED for each in board)
    offers = sum(each.stage in ("offer", "accepted") for each in board)
    counts = _COUNTS.format(all=len(board), running=len(board) - ended - offers, offers=offers, ended=ended)
    return wording.in_a_row([counts, *_still_open(board), *_next(board, today)])


def of_some(applications: Sequence[Application], today: dt.date) -> Phrase:
    said = [_ONE.format(name=each.name, stage=wording.stage_of(each)) for each in applications[:_NAMED]]
    running = any(each.stage not in ENDED for each in applications)
    return wording.in_a_row([*said, *(_next(applications, today) or [_NO_DATE] * running)])


def _next(applications: Sequence[Application], today: dt.date) -> list[Phrase]:
    dues = sorted(
        (due for each in applications for due in each.deadlines), key=lambda d: (d.date, d.time or dt.time.max)
    )
    late, coming = [due for due in dues if due.overdue], [due for due in dues if not due.overdue]
    said = [_OVERDUE.format(due=wording.due(due, today)) for due in late[:2]]
    return said + [_NEXT.format(due=wording.due(due, today)) for due in coming[:1]]


def _still_open(board: Sequence[Application]) -> list[Phrase]:
    running = furthest_first(each for each in board if each.stage not in ENDED)[:_NAMED]
    one = Phrase("{name}「{stage}」", "{name} – {stage}", "{name}“{stage}”")
    names = joined(one.format(name=each.name, stage=wording.stage_of(each)) for each in running)
    return [_RUNNING.format(names=names)] if running else []


def way_on(board: Sequence[Application], today: dt.date) -> Phrase:
    """After a rejection."""
    running = [each for each in board if each.stage not in ENDED]
    return wording.in_a_row([*_still_open(running), *_next(running, today)]) if running else _LOOK


def _moved(effects: Sequence[Effect]) -> list[tuple[Application | None, Application]]:
    changed = [(each.was, each.application) for each in effects if each.outcome in ("added", "updated")]
    return [(was, now) for was, now in changed if not was or (was.stage, was.status) != (now.stage, now.status)]


def around(
    effects: Sequence[Effect], board: Sequence[Application], today: dt.date
) -> tuple[list[Phrase], list[Phrase]]:
    """What to say before the record and after it. A list of mixed news is only recorded."""
    moved = _moved(effects)
    rejected = [now for _, now in moved if now.stage == "rejected"]
    if rejected:
        return ([SORRY], [way_on(board, today)]) if len(rejected) == len(moved) else ([], [])
    if any(now.stage == "offer" or (now.stage == "accepted" and not was) for was, now in moved):
        return [_OFFER], []
    unknown = any(now.status == "passed" and not now.deadlines for _, now in moved)
    return [_PASSED] * any(_got_through(was, now) for was, now in moved), [_TELL_ME] * (unknown and len(moved) == 1)


def _got_through(was: Application | None, now: Application) -> bool:
    if any(event.status == "passed" for event in now.history[len(was.history) if was else 0 :]):
        return True
    in_steps = was and was.status != "passed" and was.stage in STEPS and now.stage in STEPS[2:]
    return bool(
        was and in_steps and len(now.history) > len(was.history) and ORDER.index(now.stage) > ORDER.index(was.stage)
    )
