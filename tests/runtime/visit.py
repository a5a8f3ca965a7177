"""A student's visit for the kill test: what they say, how the model reads it, and what is stored of it."""

import itertools
import sqlite3
from contextlib import closing

from tests.skills.drafts.test_chat import read
from tests.support.endpoint import fields_of, said

DEADLINES, APPLICATIONS, DRAFTS = "kadai.reminder", "job.application", "writing.draft"
_ASKED_BY = {"steps": DEADLINES, "news": APPLICATIONS, "pasted_begins": DRAFTS}
_MAIL = "森先生\nお世話になっております。授業を欠席いたします。\nよろしくお願いいたします。"
_SHORTER = "森先生\n授業を欠席いたします。\nよろしくお願いいたします。"
_SHORTEST = "森先生\n欠席いたします。"


def _add(name, day):
    return DEADLINES, f"{day}までに{name}を出す", {"steps": [{"action": "add", "name": name, "date": day}]}


def _news(words, **step):
    return APPLICATIONS, words, {"news": [{"action": "set", "company": "日立", **step}]}


def _draft(words, action, text, **more):
    return DRAFTS, words, read(action, text=text, **more)


# Each turn is a list of requests: the skill, the user's words, and the model's reading.
VISIT = [
    [
        _add("経済学のレポート", "2099年1月10日"),
        _news("日立にエントリーシートを出しました", stage="entry_sheet", status="done"),
        _draft("森先生に欠席のメールを書いて", "write", _MAIL, kind="email", title="欠席の連絡"),
    ],
    [_draft("そのメールをもっと短くして", "revise", _SHORTER, draft=1)],
    [_add("統計学の宿題", "2099年1月12日")],
    [_news("日立の一次面接は2099年1月20日14時です", stage="first_interview", date="2099年1月20日14時")],
    [("talk", "今日は楽しかったです", {})],
    [(DEADLINES, "締切を見せて", {"steps": [{"action": "show"}]})],
    [(DEADLINES, "1番を削除", {"steps": [{"action": "delete", "number": 1}]})],
    [(DEADLINES, "元に戻して", {})],
    [
        _draft("欠席のメールをさらに短くして", "revise", _SHORTEST, draft=1),
        _news("日立の一次面接に通りました", stage="first_interview", status="passed"),
        _add("英語の作文", "2099年1月15日"),
    ],
    [(APPLICATIONS, "undo", {})],
]
MESSAGES = ["。".join(words for _, words, _ in turn) for turn in VISIT]
_endings = itertools.cycle("。！")


def model(request):
    """Like a real one, it does not write a draft twice in the same words."""
    fields = fields_of(request)
    turn = next((turn for turn, message in zip(VISIT, MESSAGES, strict=True) if message in said(request)), None)
    if not turn or "for_other_skills" not in fields:
        return {"intent": turn[0][0]} if turn and "intent" in fields else None
    asking = next((skill for field, skill in _ASKED_BY.items() if field in fields), "talk")
    own = next((dict(reading) for skill, _, reading in turn if skill == asking), None)
    if own and "text" in own:
        own["text"] = own["text"][:-1] + next(_endings)
    others = [{"skill": skill, "words": words} for skill, words, _ in turn if skill != asking]
    return {"for_other_skills": others, "nothing_for_me": own is None, **(own or {})}


_STORED = {
    "madoguchi.db": {
        "threads": "turn_count FROM threads",
        "messages": "turn, role, intent, replace(content, '！', '。') FROM messages",
        "undo": "intent, undone_by IS NOT NULL FROM undoable_writes",
    },
    "tools.db": {
        "deadlines": "title, date, status FROM deadlines",
        "drafts": "title FROM drafts",
        "versions": "version, replace(text, '！', '。') FROM draft_versions",
        "applications": "company, stage, status, json_array_length(history) FROM applications",
    },
}


def stored(home, user):
    found = {}
    for name, selects in _STORED.items():
        with closing(sqlite3.connect(home / name, timeout=30)) as db:
            for what, select in selects.items():
                found[what] = sorted(db.execute(f"SELECT {select} WHERE user_id = ?", [user]), key=str)
    return found
