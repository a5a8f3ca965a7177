"""Turns tasks into edits for the `change_deadlines` tool, or into a question."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...phrase import Language, Phrase
from . import cues, targets, wording
from .questions import Asked, Question, ask_date, ask_which
from .request import Task, is_general
from .targets import Item

_UNNAMED = Phrase("課題", "Assignment", "作业")
_MORNING = Phrase("{title}（午前）", "{title} (morning)", "{title}（上午）")
_HOW_TO_NAME = Phrase(
    "名前は「名前を◯◯に変更」で変えられます。", "To name it, say “rename it to …”.", "可以说“改名为……”来给它命名。"
)
_ONLY_NEXT = Phrase(
    "繰り返しはできないので、次の1回だけです。",
    "Deadlines do not repeat, so that is the next one only.",
    "不支持重复，只添加了最近的一次。",
)
_OR_TODAY = Phrase(
    "今日のことなら「今日に変更」と送ってください。",
    "If you meant today, say “move it to today”.",
    "如果是指今天，请说“改到今天”。",
)
_OR_NEXT_WEEK = Phrase(
    "来週のことなら「1週間延長」と送ってください。",
    "If you meant next week, say “postpone it by a week”.",
    "如果是指下周，请说“推迟一周”。",
)
_NAMESAKE = Phrase(
    "同じ名前のものが{when}にもあります。", "One of the same name is due {when}.", "另有一项同名的，截止于{when}。"
)
_NOTHING = Phrase("当てはまる締め切りはありません。", "There is no such deadline.", "没有符合的截止事项。")
_NOT_FOUND = Phrase("「{words}」は見つかりませんでした。", "I found no “{words}”.", "没有找到“{words}”。")
_NO_NUMBER = Phrase(
    "{number}番は今の一覧にありません。", "Number {number} is not on the list now.", "当前列表里没有第{number}项。"
)
_ALREADY = Phrase(
    "「{title}」はもう完了になっています。", "“{title}” is already marked as done.", "“{title}”已经是完成状态。"
)


@dataclass
class Plan:
    items: Sequence[Item]
    """Every deadline, each with its `number` among the open or among the done."""
    shown: Sequence[Item]
    """The numbered list that the user saw last."""
    focus: Sequence[str]
    """The ids of what the last reply was about."""
    today: dt.date
    language: Language
    edits: list[dict[str, Any]] = field(default_factory=list)
    remarks: list[Phrase] = field(default_factory=list)
    asked: Asked | None = None
    waiting: list[Task] = field(default_factory=list)
    """Tasks whose question comes after this one."""

    @property
    def question(self) -> Question | None:
        return self.asked[1] if self.asked else None

    def take(self, task: Task) -> None:
        if task.action == "undo":
            self.edits.append({"action": "undo"})
        elif task.action == "add":
            self._add(task)
        elif found := self._find(task):
            task.ids = [item["id"] for item in found]
            self._change(task, found)

    def _ask(self, asked: Asked) -> None:
        if self.asked:
            self.waiting.append(asked[1].task)
        else:
            self.asked = asked

    def _add(self, task: Task) -> None:
        title = task.words or _UNNAMED[self.language]
        if not task.when or task.when["problem"]:
            self._ask(ask_date(task, title if task.when else task.words, self.today, self.language))
            return
        title = _MORNING.format(title=title)[self.language] if task.when["morning"] else title
        self.edits.append({"action": "add", "title": title, "date": task.when["date"], "time": task.when["time"]})
        if len(task.when["alternatives"]) > 1:
            self.remarks.append(_OR_NEXT_WEEK if task.when["today"] else _OR_TODAY)
        namesakes = [
            i for i in self.items if i["title"] == task.words and not i["done"] and i["date"] != task.when["date"]
        ]
        self.remarks += [_NAMESAKE.format(when=wording.when(item, self.today)) for item in namesakes[:1]]
        self.remarks += [_HOW_TO_NAME] * (not task.words) + [_ONLY_NEXT] * task.when["repeats"]

    def _change(self, task: Task, found: Sequence[Item]) -> None:
        values: dict[str, Any] = {}
        if task.new_title:
            values["title"] = task.new_title
        elif task.shift:
            values["shift"] = task.shift
        elif task.action == "update":
            when = task.when
            if not when or when["problem"]:
                self._ask(ask_date(task, found[0]["title"], self.today, self.language))
                return
            values = {"date": when["date"] if when["dated"] else None, "time": when["end_time"] or when["time"]}
        self.edits += [{"action": task.action, "id": item["id"], **values} for item in found]

    def _find(self, task: Task) -> Sequence[Item]:
        """The deadlines that are certainly meant. Otherwise none, and a question or a remark is left."""
        gone = {edit["id"] for edit in self.edits if edit["action"] == "delete"}
        pool = [i for i in self.items if i["done"] == (task.action == "reopen") and i["id"] not in gone]
        if task.ids:
            chosen = [item for item in self.items if item["id"] in task.ids and item["id"] not in gone]
            self.remarks += [] if chosen else [_NOTHING]
            return chosen
        if task.numbers:
            return self._numbered(task, pool)
        pool = targets.within(task.on, pool) if task.on else pool
        found, certain, lead = self._by_words(task, pool)
        if certain:
            return found
        done = targets.named(task.words, [item for item in self.items if item["done"]]) if lead else []
        if done and task.action == "complete":
            self.remarks.append(_ALREADY.format(title=done[0]["title"]))
        elif done and task.action == "delete":
            self._ask(ask_which(task, done, self.today, self.language))
        elif not found and task.action == "update" and task.when and task.when["dated"] and not is_general(task.words):
            self._add(task.model_copy(update={"action": "add"}))  # テストは金曜になった, and we had not heard of it
        elif found or (pool and lead and task.action != "update" and not task.everything):
            self._ask(ask_which(task, found or pool, self.today, self.language, lead))
        else:
            self.remarks.append(lead or _NOTHING)
        return []

    def _by_words(self, task: Task, pool: Sequence[Item]) -> tuple[Sequence[Item], bool, Phrase | None]:
        """Candidates, whether they are certain, and what to say first if the words matched nothing."""
        words = cues.EVERYTHING.sub(" ", task.words).strip(" のを的") if task.everything else task.words
        found = targets.pointed_at(words, pool)
        if targets.only_points(task.words) and not task.everything and not task.on:
            focus = [item for item in pool if item["id"] in self.focus]
            alone = len(pool) == 1 and task.action != "delete"
            return focus or pool, len(focus) == len(self.focus) == 1 or alone, None
        if is_general(words):
            # 宿題 may be a title, or may mean any of them.
            exact = len(found) == 1 and found[0]["title"].casefold() == words.casefold()
            if exact and not task.everything:
                return found, True, None
            return pool, len(pool) == 1 and not task.everything and task.action != "delete", None
        if not found and len(parts := targets.parts(words)) > 1:
            each = [targets.named(part, pool) for part in parts]
            if all(len(matches) == 1 for matches in each):
                return list({matches[0]["id"]: matches[0] for matches in each}.values()), True, None
        if found:
            return found, len(found) == 1 and not task.everything, None
        return targets.resembling(words, pool), False, _NOT_FOUND.format(words=words)

    def _numbered(self, task: Task, pool: Sequence[Item]) -> Sequence[Item]:
        """A number means the line that the user saw, even if the list has changed since."""
        seen = self.shown if task.action != "reopen" else []
        ids = {item["number"]: item["id"] for item in seen or pool}
        present = {item["id"]: item for item in pool}
        if missing := [number for number in task.numbers if ids.get(number) not in present]:
            self.remarks.append(_NO_NUMBER.format(number=missing[0]))
            return []
        found = [present[ids[number]] for number in dict.fromkeys(task.numbers)]
        if not seen or task.unsure:
            self._ask(ask_which(task.model_copy(update={"everything": True}), found, self.today, self.language))
            return []
        return found
