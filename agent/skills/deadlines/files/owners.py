"""Whose deadlines they are: the course or the company that a file names."""

import re
from collections.abc import Sequence

from ....files import Attachment, sort_of
from ....text.folding import normal_width, single_spaced
from .. import cues
from .lines import Line

LONGEST = 60
_COURSE = re.compile(
    r"(?:^|\t)[\W_]{0,3}(?:(?:授業|開講)?科目名?称?|授業名|講義名|授業題目|课程名称?|course(?: (?:title|name))?)"
    r"(?: ?[(/][A-Za-z ]{1,20}\)?)?(?:[】\]]? ?[:\t]|[】\]]|(?<=[名称目]) )[ \t]{0,9}(?P<name>[^\t]{2,200})",
    re.IGNORECASE,
)
_NEXT_LABEL = re.compile(r"\s(?:担当|単位|開講|曜日|科目|学分|[任授]课|\S{1,10}:)")
_NO_NAME = re.compile(
    r"(?:20\d\d|令和 ?\d\d?) ?年度?|[前後]期|[春秋]学期|シラバス|授業計画|講義概要|(?:课程)?教学大纲|课程大纲"
    r"|\b(?:course )?(?:syllabus|outline)(?: for)?\b|\b(?:fall|autumn|spring)(?: semester| term)?\b"
    r"|\b20\d\d\b|\(\W{0,9}\)",
    re.IGNORECASE,
)
_NAME = r"[A-Za-z0-9ァ-ヶー・&一-鿿々]{1,30}"
_SOFT = r"[ぁ-ん]{2,6}(?=[ァ-ヶ一-鿿\s]|$)"  # みずほ銀行
_COMPANY = re.compile(
    rf"(?:株式|合同)会社(?![のはがでとに]|説明) ?(?:{_SOFT}(?:{_NAME})?|{_NAME})"
    rf"|(?:(?<!\w)[ぁ-ん]{{2,6}})?{_NAME}(?:株式会社|合同会社|有限公司)"
    r"|\b(?:[A-Z][\w&-]{0,20},? ){1,4}(?:Inc\b\.?|Co\., ?Ltd\.?|Ltd\b\.?|Corporation|K\.K\.|LLC)"
)
_DEPARTMENT = re.compile(
    r"(?i)(?:新卒)?採用|人事|人材開発|[校招]园?招?聘|人力资源"
    r"|\b(?:campus |graduate )?(?:recruit|talent|careers?\b|hr\b)"
)
_ACADEMIC = re.compile(
    r"(?i)授業|講義|履修|レポート|課題|ゼミ|课程|作业|\b(?:class|course|lecture|homework|assignment)"
)
_TAG = re.compile(r"[【\[]([^【】\[\]]{2,40})[】\]]")
_NO_TAG = re.compile(
    r"(?i)重要|至急|連絡|案内|知らせ|再送|返信|確認|締切|通知|リマイン|important|urgent|reminder|external|manaba|moodle"
)


def courses(file: Attachment, lines: Sequence[Line]) -> list[str]:
    """The course of each line. A handbook names several, each above its own schedule."""
    named = [_labelled(line.text) for line in lines]
    course = next(filter(None, named), "") or _unlabelled(file, lines)
    return [course := name or course for name in named]


def company(file: Attachment) -> str:
    """The sender's, else the first that the text names. A syllabus's is a publisher or a guest's."""
    if sort_of(file) == "syllabus":
        return ""
    sender = normal_width(file.sender).partition("<")[0].strip(' "')
    text = normal_width(f"{file.subject}\n{file.text[:3000]}\n{file.text[-1000:]}").replace("(株)", "株式会社")
    if not (cues.JOB.search(text) or _DEPARTMENT.search(f"{sender} {text}")):
        return ""
    if found := _COMPANY.search(sender.replace("(株)", "株式会社")) or _COMPANY.search(text):
        return _DEPARTMENT.split(found[0])[0].strip()
    before, *department = _DEPARTMENT.split(sender)
    return before.strip(" -|")[:LONGEST] if department and "@" not in before else _tag(file)


def _labelled(text: str) -> str:
    found = _COURSE.search(normal_width(text))
    return _NEXT_LABEL.split(found["name"])[0].strip()[:LONGEST] if found else ""


def _unlabelled(file: Attachment, lines: Sequence[Line]) -> str:
    if sort_of(file) != "syllabus":
        return _tag(file) if _ACADEMIC.search(file.text) and not company(file) else ""
    for line in lines[:3]:
        name = single_spaced(_NO_NAME.sub(" ", normal_width(line.text))).strip(" :-–—|,「」『』《》【】")
        if (
            1 < len(name) <= LONGEST
            and ":" not in name[12:]
            and not re.search(r"(?i)大学|学部|university|schedule|。", name)
        ):
            return name
    return ""


def _tag(file: Attachment) -> str:
    return next((tag for tag in _TAG.findall(file.subject) if not (_NO_TAG.search(tag) or cues.JOB.search(tag))), "")
