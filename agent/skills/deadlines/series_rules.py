"""Commands about a deadline that repeats, read with no model. They count only if they name one."""

import re
from collections.abc import Collection, Sequence

from ...text.questions import is_question
from . import cues, plain, rules, targets
from .card import Item
from .cues import DATE, FIRST_DATE, any_of
from .repeat import Scope
from .request import Task
from .titles import clean
from .tools import Mention

_LONGEST = 120
_POLITE = r"(?:に?(?:して|する|します|したい|なった|なりました)|です|だ)?(?:ください|よ)?"
SKIP = any_of(
    rf"(?:スキップ|お?休み|休講|(?:なし|無し)){_POLITE}(?=\W*$)",
    r"(?:飛ば|とば)(?:して|す)(?:ください)?|(?<=[はが])(?:ない|ありません)(?:です)?(?=\W*$)",
    "跳过|停一次|暂停|停课|不用[交做写]了?|没有(?=.)",
    r"\bskip\b|^\W*(?:there(?:'s| is) )?no\b(?!,| more| end)",
)
END = any_of(
    rf"繰り返し[をは]?(?:やめ|止め|停止|終了|終わり)[ぁ-ん]{{0,6}}|(?:で|をもって)(?:終わり|終了|最後|おしまい){_POLITE}",
    rf"(?<={DATE})まで(?:に(?:して|する|変更(?:して)?)|に?延長(?:して)?|続[くけ][ぁ-ん]{{0,3}}|繰り返[ぁ-ん]{{1,3}})",
    rf"(?:停止|不再|不要再?|别再?|结束|取消)重复了?|(?<={DATE})(?:就?结束|为止)了?|(?:持续|重复|一直)(?=到{DATE})",
    r"\b(?:stop|end)(?: repeating)?\b|\bno more\b|\b(?:ends|stops)\b",
    r"\b(?:runs|goes|continues|repeats?|extend|continue|keep)\b(?=.{0,200}\b(?:until|through|till)\b)",
)
ENDLESS = any_of(r"無期限|終わりなし|ずっと続|不设结束|一直重复|无限期|\b(?:no end(?: date)?|forever|indefinitely)\b")
SCOPES: dict[Scope, re.Pattern[str]] = {
    "missed": any_of(
        r"(?:期限切れ|過ぎた|溜まった|たまった)の?(?:回|分)?[はをの]?(?:全部|すべて)?",
        r"(?:所有)?(?:已?过期|错过|逾期)的(?:都|全部)?",
        r"\b(?:all )?(?:of )?(?:the |my )?(?:missed|overdue)(?: ones)?\b",
    ),
    "one": any_of(
        r"(?:今回|この回|その回|次回|[1一]回)(?:だけ|のみ|分)?[のは]?|次の(?!.曜)",
        r"[只就]?是?(?:[这那本]一?|下一?)次的?|只?一次",
        r"\b(?:(?:just|only) )?(?:(?:this|that) (?:time|once|occurrence)|once|(?:the )?next(?: one| time)?)"
        r"(?: only)?\b",
        r"\b(?:just|only) (?:this|that)(?: one)?\b|\bthis one only\b",
    ),
    "series": any_of(
        r"繰り返し(?:全体|ごと)?[のを]?|シリーズ(?:全体|ごと)?|全体|全部|ぜんぶ|すべて|全て|毎回|(?:今後|これから|以降)(?:ずっと)?は?",
        r"整个(?:系列)?|系列|全部的?|所有的?|每次都?|以后(?:都|的)?|今后都?|往后|都(?=[改删])",
        r"\b(?:(?:the )?(?:whole|entire)(?: series| thing)?(?: of)?|series|all(?: of)?(?: them| future)?"
        r"|every (?:one|time)|from now on|going forward|for good|permanently|always|altogether|recurring|repeating)\b",
    ),
}
_OF_A_SERIES = any_of(r"スキップ|休講|繰り返|跳过|停课|重复|\b(?:skip|repeat)")
EXTENDS = any_of(r"延長|までに(?:して|する|変更)|\bextend\b")
_LEFT = re.compile(r"(?i)\b(?:after|until|through|till|only|just|ones)\b|だけ|のみ|^的|[把将]|只|就")
_UNSURE = re.compile(r"(?i)n't|\b(?:not|never|want|wish|should|may)\b|たい|ないで|不要跳|别跳|不想|想")


def scope_in(text: str) -> Scope | None:
    return next((scope for scope, cue in SCOPES.items() if cue.search(text)), None)


def _without_dates(text: str, mentions: Sequence[Mention]) -> str:
    """Of the same length, each date being a run of one mark."""
    for mention in mentions:
        text = text[: mention.start] + chr(FIRST_DATE) * (mention.end - mention.start) + text[mention.end :]
    return text


def may_apply(text: str) -> bool:
    """Whether it is worth looking up the user's series. "No" and 没有 alone begin too many messages."""
    marked = re.sub(r"[\d日月末曜号底]", chr(FIRST_DATE), text)
    cued = any(cue.search(text) or cue.search(marked) for cue in (SKIP, END))
    return len(text) <= _LONGEST and cued and bool(cues.TASK_NOUN.search(text) or _OF_A_SERIES.search(text))


def read(text: str, mentions: Sequence[Mention], items: Sequence[Item], focus: Collection[str]) -> Task | None:
    series = [item for item in items if item.repeat and not item.done]
    if not series or len(text) > _LONGEST or (is_question(text) and not cues.POLITE_QUESTION.search(text)):
        return None
    words = _without_dates(text, mentions)
    scope = scope_in(words)
    task = _skip_or_end(words, mentions, scope)
    if task and task.action == "end" and EXTENDS.search(text):
        # "Extend it until the 20th" is about one due date, unless the series would be over by then.
        task.doubt, last = True, task.when and (task.when.date or next(iter(task.when.period[1:]), None))
        rules_named = [item.repeat.rule for item in targets.pointed_at(task.words, series) or series if item.repeat]
        task = task if last and any(rule.count or (rule.until or last) < last for rule in rules_named) else None
    if not (task and _names_one(task, series, focus)):
        task = _with_scope(text, words, mentions, scope)
    if not (task and _names_one(task, series, focus)):
        return None
    task.doubt |= not plain.explained(text, [task], mentions) or bool(_UNSURE.search(text))
    return task


def _names_one(task: Task, series: Sequence[Item], focus: Collection[str]) -> bool:
    if task.numbers:
        return task.action in ("skip", "end") or any(item.number in task.numbers for item in series)
    if targets.only_points(task.words):
        return any(item.id in focus for item in series) or (task.action == "skip" and bool(task.on))
    return bool(targets.pointed_at(task.words, series))


def _skip_or_end(words: str, mentions: Sequence[Mention], scope: Scope | None) -> Task | None:
    cue = next((cue for cue in (ENDLESS, END, SKIP) if cue.search(words)), None)
    if not cue or len(mentions) > 1 or any(mention.repeat for mention in mentions):
        return None
    rest = cue.sub(" ", END.sub(" ", words) if cue is ENDLESS else words)
    rest = clean(re.sub(f"{DATE}+", chr(FIRST_DATE), _LEFT.sub(" ", SCOPES[scope].sub(" ", rest) if scope else rest)))
    numbers, rest = targets.positions(rest)
    task = Task(action="skip" if cue is SKIP else "end", words=rest, numbers=numbers, endless=cue is ENDLESS)
    task.by_place, date = bool(numbers) and targets.counts_places(words), next(iter(mentions), None)
    if cue is SKIP:
        task.on, task.scope = date, scope
        return task if scope != "series" else None
    task.when = date
    return task


def _with_scope(text: str, words: str, mentions: Sequence[Mention], scope: Scope | None) -> Task | None:
    """An ordinary command, once "only this time" or "from now on" is taken out."""
    for match in SCOPES[scope].finditer(words) if scope else ():
        text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    task, *others = rules.read(text, mentions)
    if task.on and task.on.repeat:  # 毎週木曜の小テストを削除
        task.on, scope = None, "series"
    if task.action == "add" and task.when and scope in ("one", "series"):
        task.action = "update"  # "from now on the quiz is at 5pm"
    if others or not scope or task.action not in ("update", "delete", "complete"):
        return None
    if task.action == "complete" and scope == "series":
        return None
    task.scope, task.everything = scope, False
    return task
