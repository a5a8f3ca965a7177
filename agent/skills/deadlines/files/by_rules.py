"""What a file's dates are for, by rules: in a row of a schedule, after a label, or in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....text.folding import normal_width, single_spaced
from .. import cues, pasted
from ..titles import MAX_TITLE, clean
from ..tools import Mention
from .lines import Line

_FLAGS = re.IGNORECASE | re.ASCII
_DUE = re.compile(
    r"提出|締め?切|〆|期限|必着|までに|截止|提交|上交|前交"
    r"|\b(?:due(?! to\b)|deadlines?|submi(?:t|ssion)|(?:hand|turn) in|last day to)"
    r"|(?:\b(?:homework|hw|assignment|problem set|essay|report)|課題|宿題|レポート|作业) ?#?\d(?!\d?[%％点])"
    r"(?!.{0,9}(?:assigned|out\b|出題|配布|布置))",
    _FLAGS,
)
_EVENT = re.compile(
    r"(?:試験|テスト|クイズ|考试|测验)(?![のを]?(?:解説|返却|対策|範囲|準備|講評|振り返|复习|讲评|理論|手法|に向け))"
    r"|面接|面談|説明会|座談会|選考会|適性検査|内定式|発表会|(?:最終|期末|中間|グループ|口頭)(?:発表|プレゼン)|面试|笔试|宣讲会|答辩|小测"
    r"|(?<!for )(?<!for the )\b(?:exam(?:ination)?|midterm|quiz|interview|(?:final|group|oral) presentation"
    r"|info(?:rmation)? session"
    r"|(?:online|coding|aptitude|written|final|unit|vocabulary|kanji) (?:test|assessment)|test(?= \d))s?\b"
    r"(?! ?(?:exam )?(?:review|prep|feedback))",
    _FLAGS,
)
_ROW = re.compile(
    r"第\s?\w{1,3}\s?[回週周讲]|(?:week|session|class|lecture) \d\d?\b|\d\d?[.\t ](?=\D|\d\d?\D)", re.IGNORECASE
)
_CELL = re.compile(r"[^\t;；、。|｜※★（）()【】\[\]]+")
_BREAK = re.compile(r"(?<=[a-z)])\. | [-–—/] ")
_BULLETS = " \t■□◆◇●○▼▶★☆※・*#=-–—─━【】[]<>＜＞《》:："
_LABEL = re.compile(
    r"(?:(?:実施|開催|提出|回答|受[検験]|応募|申込|候補|予約|面接|面试|試験|考试|第\w希望)?(?:日時|日程|日|期間|期日|時間|时间|日期|期限|締め?切り?|〆切)?\d?"
    r"|(?:due )?date(?: (?:and|&) time)?|when|time|deadline|due|(?:option|slot) ?\d?)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"[^:：]{1,14}[:：]|【[^】]{1,8}】(?=\s?[\ue000\d])")
_PREFIXED = re.compile(r"(?i)(?:(?:re|fwd?|転送|回复|转发) ?[:：] ?){0,9}(?:[【\[][^【】\[\]]{0,40}[】\]] ?){0,3}")
_ABOUT = re.compile(
    r"(?:の?(?:ご案内|お知らせ|お願い|ご連絡)|について|の件|的?(?:通知|邀请))$|^(?i:invitation (?:to|for)|reminder:) "
)
_POLITE = re.compile(
    r"^(?:なお|また|つきましては|併せて|あわせて)、?|(?:を|に|へ)?[ごお]?(?:受[検験]|回答|返信|予約|登録|入力|連絡)(?:ください|下さい|を?お願い|いただ|して).{0,20}$"
    r"|(?:を|に|へ)[ごお]\w\w$|につ(?:きまし|い)て$|请务?必?$|(?<=..)(?:の?(?:日時|日程)|的?时间)$"
)
_CHOICE = re.compile(r"(?i)候補|いずれか|ご都合|希望日|任选|\b(?:one of|slots?|options?|choose)\b")
_IF = re.compile(r"(?i)場合|^(?:if|should) you\b|^如[果需有]")
_REPLY = re.compile(r"(?i)reply|respond|confirm|[ごお]?(?:返信|回答|連絡)|回复|确认")
_NOUN_RUN = re.compile(r"[ァ-ヺー一-鿿A-Za-z\d]{1,14}")
_MOST_ABOVE, _LONG_BYTES = 5, 60


@dataclass
class Finding:
    line: int
    when: Mention
    title: str
    ticked: bool = True
    course: str = ""
    company: str = ""


def is_marked(text: str, when: Mention) -> bool:
    """Whether the words say that something is due, or is to be sat or attended."""
    return when.role == "deadline" or bool(_DUE.search(text) or _EVENT.search(text))


def is_no_task(line: Line, when: Mention) -> bool:
    """A day off, or a class with nothing but its topic."""
    text = line.text
    return not is_marked(text, when) and bool(
        pasted.ONLY_NEWS.search(text) or (_is_row(line) and _ROW.match(text) and not cues.TASK_NOUN.search(text))
    )


def find(lines: Sequence[Line], subject: str, marked_only: bool) -> list[Finding]:
    """With the past and the unclear. Without `marked_only`, a date that only may matter is there too, unticked."""
    found = []
    for at, line in enumerate(lines):
        if not line.mentions:
            continue
        for when, title, words in _in_row(line) if _is_row(line) else _in_prose(line):
            if _LABEL.fullmatch(title.strip(_BULLETS)):
                above = [each.text for each in lines[max(at - _MOST_ABOVE, 0) : at] if not each.mentions]
                title = _heading(above) or _topic(subject) or title
                words = f"{title} {line.text}"
                choice = bool(_CHOICE.search(" ".join([*above[-2:], line.text]))) and when.role != "deadline"
            else:
                choice = False
            marked = is_marked(words, when) and not (choice or _IF.search(words))
            title = _short(title, line.text[: when.end + 40])
            if _REPLY.fullmatch(title) and (topic := _topic(subject)):
                title = f"{title} ({topic})"
            if title and not pasted.ONLY_NEWS.search(words) and (marked or not (marked_only or is_no_task(line, when))):
                title = single_spaced(_POLITE.sub("", title)).strip(_BULLETS) or title
                found.append(Finding(at, when, title[:MAX_TITLE], marked))
    return found


def _is_row(line: Line) -> bool:
    opens = _ROW.match(line.text)
    first = line.mentions[0]
    tabular = first.start <= (opens.end() + 3 if opens else 0) and not re.search(
        r"(?:ます|ください|です|こと)。?$", line.text
    )
    return "\t" in line.text or (tabular and (bool(opens) or line.text[first.end : first.end + 1].isspace()))


def _masked(line: Line) -> str:
    """Each date as a run of one private character, so that no bracket or comma inside it splits a cell."""
    text = line.text
    for each in line.mentions:
        text = text[: each.start] + chr(cues.FIRST_DATE) * (each.end - each.start) + text[each.end :]
    return text


def _in_row(line: Line) -> Iterator[tuple[Mention, str, str]]:
    """Each cell that names a task, with its own date or else the row's. A row with none gives its words."""
    text = _BREAK.sub(lambda gap: "\t" * len(gap[0]), _masked(line))
    opens = _ROW.match(text) if text[0] != chr(cues.FIRST_DATE) else None
    cells = list(_CELL.finditer(text, opens.end() if opens else 0))
    names = [_named(cell[0]) for cell in cells]
    any_marked = False
    for place, cell in enumerate(cells):
        own = [each for each in line.mentions if cell.start() <= each.start < cell.end()]
        when = (own or line.mentions)[-1 if own else 0]
        if is_marked(cell[0], when if own else Mention()):
            # In "Essay (due 15 Jan)" and "Essay | due | 15 Jan", the name stands in the cell before.
            name = next((each for each in names[place::-1] if not _LABEL.fullmatch(each)), "")
            lone = not own and _LABEL.fullmatch(names[place])
            later = (each for each in line.mentions if lone and each.start >= cell.end())
            following = "".join(each[0] for each in cells[place + 1 : place + 2] if len(each[0]) < 12)
            any_marked = True
            yield next(later, when), name, f"{cell[0]} {following}"
    if not any_marked:
        yield line.mentions[0], next((each for each in names if not _LABEL.fullmatch(each)), ""), line.text


def _named(cell: str) -> str:
    """A PDF runs a row's cells together, so the topic before the task is cut off."""
    cell = re.sub(f"{cues.DATE}+", chr(cues.FIRST_DATE), cell).strip(_BULLETS)
    cell = re.sub(r"(?<=[ァ-鿿]) (?=\d)", "", cell)
    if noun := cues.TASK_NOUN.search(cell) or _EVENT.search(cell) or re.search("(?<=\\S)提出", cell):
        before = cell[: noun.start()]
        if noun[0].isascii():
            lead = re.search(
                r"(?i)(?:\b(?:final|mid-?term|group|term|research|short|oral|first|second) ){0,2}$", before
            )
            cell = cell[lead.start() :] if lead and cell[lead.start()].isupper() else cell
        else:
            cell = cell[max(before.rfind(" "), before.rfind("\u3000")) + 1 :]
    return re.sub(r"(?<=..)の?(?:提出|提交)$", "", clean(cell))


def _short(title: str, line: str) -> str:
    """Of a whole clause, the name of the task in it."""
    if len(title.encode()) <= _LONG_BYTES:
        return title
    for text in (title, line):
        if nouns := list(cues.TASK_NOUN.finditer(text)):
            noun = nouns[-1]
            if noun[0].isascii():
                return clean(" ".join([*text[: noun.start()].split()[-1:], noun[0]]))
            runs = (
                run[0] for run in _NOUN_RUN.finditer(text) if run.start() <= noun.start() and noun.end() <= run.end()
            )
            return next(runs, noun[0])
    return title


def _in_prose(line: Line) -> Iterator[tuple[Mention, str, str]]:
    if (label := _FIELD.match(_masked(line))) and len(line.mentions) == 1 and line.mentions[0].start <= label.end() + 2:
        name = label[0].strip(_BULLETS)
        yield line.mentions[0], name if _LABEL.fullmatch(name) else _named(name), line.text
        return
    yield from pasted.clauses(line.text, line.mentions)


def _heading(above: Sequence[str]) -> str:
    """The nearest short line that is no sentence and no other field."""
    for text in reversed(above):
        name = _ABOUT.sub("", re.sub(r"^[(（]?\d[.)）．]\s?", "", (_topic(text) or text).strip(_BULLETS)))
        named = cues.TASK_NOUN.search(name) or cues.JOB.search(name) or _EVENT.search(name)
        if named and len(name.encode()) <= 75 and not (_FIELD.match(name) or name.endswith(("。", ".", "、", ","))):
            return "" if _LABEL.fullmatch(name) else name
    return ""


def _topic(subject: str) -> str:
    subject = normal_width(subject)
    prefix = _PREFIXED.match(subject)
    return _ABOUT.sub("", re.sub(r" ?[(【][^()【】]{0,40}[)】]$", "", subject[prefix.end() if prefix else 0 :])).strip()
