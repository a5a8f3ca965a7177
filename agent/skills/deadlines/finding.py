"""Finds the deadlines that a task is about, or leaves a question or a remark."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...phrase import Phrase
from ...text.folding import title_key
from ...turn import Turn
from . import cues, occurrences, series_plan, targets, wording
from .card import Item
from .questions import Asked, Option, ask_which
from .request import Task
from .seen import Seen, pending_of
from .targets import is_general
from .tools import Edit, Mention

_MOST_SKIPPED = 7
_NOTHING = Phrase("当てはまる締め切りはありません。", "There is no such deadline.", "没有符合的截止事项。")
_NO_NUMBER = Phrase(
    "{number}番は今の一覧にありません。", "Number {number} is not on the list now.", "当前列表里没有第{number}项。"
)
_ONLY_PREVIEWED = Phrase(
    "「{words}」は候補に出ただけで、保存していません。",
    "“{words}” was only in the preview, and is not saved.",
    "“{words}”只在预览中出现过，没有保存。",
)
_NEVER_THERE = Phrase(
    "「{words}」は一覧にも候補にも入っていません。",
    "“{words}” is neither on the list nor in the preview.",
    "“{words}”既不在列表里，也不在预览中。",
)
_ALREADY = Phrase(
    "「{title}」はもう完了になっています。", "“{title}” is already marked as done.", "“{title}”已经是完成状态。"
)


@dataclass
class Finder:
    turn: Turn
    items: Sequence[Item]
    seen: Seen
    replaces: Sequence[str]
    """What this message added before it was edited. The same title again corrects that."""
    unlisted: Sequence[Item] = ()
    """Other occurrences of a series, on the days that were named or shown."""
    edits: list[Edit] = field(default_factory=list)
    proposed: list[Option] = field(default_factory=list)
    """Edits that the user sees first."""
    remarks: list[Phrase] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)

    @property
    def today(self) -> dt.date:
        return self.turn.now.date()

    def _ask_which(self, task: Task, items: Sequence[Item]) -> None:
        self.asked.append(ask_which(task, items, self.today, self.turn.language))

    def _find(self, task: Task) -> Sequence[Item]:
        """The deadlines that are certainly meant. Otherwise none, and a question or a remark is left."""
        gone = {edit.id for edit in self.edits if edit.action == "delete"}
        known = [item for item in occurrences.in_order([*self.items, *self.unlisted]) if item.id not in gone]
        pool = [item for item in known if item.done == (task.action == "reopen")]
        if task.ids:
            chosen = [item for item in known if item.id in task.ids]
            if task.on and len(chosen) == 1 and chosen[0].repeat:
                return self._of_series(task, task.on, chosen[0], pool)
            finished = [item for item in chosen if item.done and task.action == "complete"]
            self.remarks += [_ALREADY.format(title=item.title) for item in finished] if chosen else [_NOTHING]
            return [item for item in chosen if item not in finished]
        if task.numbers:
            return self._numbered(task, pool)
        if task.action in ("skip", "end") and any(item.repeat for item in pool):
            pool = [item for item in pool if item.repeat]
        in_view = {*self.seen.focus, *(item.id for item in self.items)}
        listed = occurrences.narrowed(task, [item for item in pool if item.id in in_view], self.seen.focus)
        named = targets.pointed_at(task.words, listed) or [
            i for i in listed if i.id in self.seen.focus and targets.only_points(task.words)
        ]
        if task.on and named and named[0].repeat and len({*map(occurrences.series_of, named)}) == 1:
            return self._of_series(task, task.on, named[0], pool)
        pool = occurrences.on_day(task, pool, self.today) if task.on else listed
        found, certain, lead = self._by_words(task, pool)
        if certain:
            exact = all(targets.is_titled(item, task.words) for item in found)
            task.doubt |= task.action == "delete" and not exact
            return found
        done = targets.named(task.words, [item for item in self.items if item.done]) if lead else []
        if done and task.action == "complete":
            self.remarks.append(_ALREADY.format(title=done[0].title))
        elif done and task.action == "delete":
            self._ask_which(task, done)
        elif lead and task.action == "delete" and (previewed := self._previewed()):
            offered = any(title_key(task.words) in title or title in title_key(task.words) for title in previewed)
            self.remarks.append((_ONLY_PREVIEWED if offered else _NEVER_THERE).format(words=task.words))
        elif not found and task.action == "update" and task.when and task.when.dated and not is_general(task.words):
            # テストは金曜になった, and we had not heard of it
            task.action, task.doubt = "add", True
        elif found or (pool and lead and task.action in ("complete", "reopen") and not task.everything):
            self.remarks += filter(None, [lead])  # said at once, though its question may have to wait
            self._ask_which(task, found or pool)
        else:
            self.remarks.append(lead or _NOTHING)
        return []

    def _of_series(self, task: Task, on: Mention, one: Item, pool: Sequence[Item]) -> Sequence[Item]:
        """Those of its series on the day or in the period named. Only a skip takes several unasked."""
        series = [item for item in pool if occurrences.series_of(item) == occurrences.series_of(one)]
        found = occurrences.on_day(task, series, self.today) if task.scope != "series" else [one]
        if not found:
            self.remarks.append(series_plan.none_on(on, one))
        elif len(found) > 1 and not (task.action == "skip" and on.period):
            self._ask_which(task.model_copy(update={"on": None, "scope": "one"}), found)
            return []
        task.doubt |= len(found) > _MOST_SKIPPED
        return found

    def _previewed(self) -> list[str]:
        """The titles that the last reply offered to add."""
        question = pending_of(self.turn).question
        edits = [option.edit for option in question.options] if question and question.kind == "preview" else []
        return [title_key(edit.title) for edit in edits if edit and edit.action == "add" and edit.title]

    def _by_words(self, task: Task, pool: Sequence[Item]) -> tuple[Sequence[Item], bool, Phrase | None]:
        """Candidates, whether they are certain, and what to say first if the words matched nothing."""
        words = cues.EVERYTHING.sub(" ", task.words).strip(" のを的") if task.everything else task.words
        found = targets.pointed_at(words, pool)
        if targets.only_points(task.words) and not task.everything and not task.on:
            focus = [item for item in pool if item.id in self.seen.focus]
            same = len(focus) == 1 and {occurrences.series_of(i) for i in self.items if i.id in self.seen.focus} == {
                occurrences.series_of(focus[0])
            }
            return focus or pool, same and (len(self.seen.focus) == 1 or bool(focus[0].repeat)), None
        if is_general(words):
            # 宿題 may be a title, or may mean any of them.
            if len(found) == 1 and targets.is_titled(found[0], words) and not task.everything:
                return found, True, None
            return pool, len(pool) == 1 and bool(task.on) and not task.everything, None
        if not found and len(parts := targets.parts(words)) > 1:
            each = [targets.named(part, pool) for part in parts]
            if all(len(matches) == 1 for matches in each):
                return list({matches[0].id: matches[0] for matches in each}.values()), True, None
        if found:
            return found, len(found) == 1 and not task.everything, None
        return targets.resembling(words, pool), False, wording.NOT_FOUND.format(words=words)

    def _numbered(self, task: Task, pool: Sequence[Item]) -> Sequence[Item]:
        """A number means the line that the user saw, even if the list has changed since."""
        present = {item.id: item for item in pool}
        ids, saw = self.seen.meant_by(task.numbers, task.by_place, pool)
        if missing := [number for number, id in zip(task.numbers, ids, strict=True) if id not in present]:
            self.remarks.append(_NO_NUMBER.format(number=missing[0]))
            return []
        found = [present[id] for id in dict.fromkeys(ids)]
        if not saw or task.unsure:
            self._ask_which(task.model_copy(update={"everything": True}), found)
            return []
        return found
