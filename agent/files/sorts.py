"""What a file looks like, for when the message says nothing, and whether a message speaks of a file."""

import re
from typing import Literal

from ..text.folding import lowered
from .attachment import Attachment

Sort = Literal["syllabus", "email", "entry_sheet"]
_READ = 20_000
_SIGNS: dict[Sort, list[str]] = {
    "syllabus": [
        r"シラバス|syllabus|教学大纲|课程大纲|講義概要|授業概要|course (?:outline|description)",
        r"授業計画|講義計画|授業予定|(?:course|class|weekly) schedule|教学(?:进度|安排|计划)|课程安排",
        r"成績評価|評価方法|grading|assessment|考核方式|成绩(?:评定|构成)",
        r"担当(?:教員|者)|instructor|lecturer|office hours|オフィスアワー|[任授]课教师",
        r"科目|授業名|講義名|単位数|course (?:title|name|code)|credits|课程名称|学分",
        r"第\s?\d{1,2}\s?[回週周]|\b(?:week|session) \d",
        r"教科書|textbook|教材|到達目標|learning outcomes",
        r"(?:中間|期末)(?:試験|レポート|テスト)|midterm|final exam|期[中末](?:考试|论文)",
    ],
    "entry_sheet": [
        r"エントリー\s?シート|entry sheet|\bes\b|网申|cover letter",
        r"志望(?:動機|理由)|志望(?:する|し|いた)|why do you want to|求职动机|申请理由",
        r"自己\s?pr|自己紹介|self[- ]pr|自我(?:介绍|评价)",
        r"ガクチカ|学生時代|力を入れ|打ち込ん|頑張ったこと",
        r"私の(?:強み|長所)|強みと弱み|長所と短所|あなたの強み|(?:my|your) (?:greatest )?strength",
        r"\d{3}\s?(?:文?字|characters|words)",
        r"[貴御]社|入社後",
    ],
    "email": [
        r"(?m)^(?:件名|差出人|subject|from|主题|发件人)\s?:",
        r"(?m)^.{0,30}(?:様|さま|各位)$|^dear\b|^尊敬的|同学.{0,3}[你您]好",
        r"お世話になっ|ご応募|thank you for (?:applying|your)|感谢[您你]",
        r"採用(?:担当|チーム|事務局|グループ)|人事部|recruit|招聘|人力资源",
        r"よろしくお願い|regards|sincerely|此致",
    ],
}
_POINTS = re.compile(
    r"\b(?:file|pdf|docx?|document|attach(?:ed|ment)|syllabus|(?:th(?:e|is|at)|her|his|their) e?-?mail)\b"
    r"|ファイル|添付|シラバス|(?:[こそあ]の|さっきの|送った)(?:メール|資料|文書)|文件|附件|文档|大纲|[这那]封?邮件|邮件[里中]",
    re.ASCII,
)


def sort_of(file: Attachment) -> Sort | None:
    """The sort with the most signs in its text, if it has two. An email about an entry sheet is an email."""
    if file.kind == "email":
        return "email"
    text = lowered(f"{file.name}\n{file.text[:_READ]}")
    signs = {sort: sum(bool(re.search(sign, text)) for sign in each) for sort, each in _SIGNS.items()}
    if signs["email"] >= 3:
        return "email"
    best = max(signs, key=lambda sort: signs[sort])
    return best if signs[best] >= 2 else None


def points_at_a_file(words: str) -> bool:
    return _POINTS.search(lowered(words)) is not None
