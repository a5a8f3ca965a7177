"""Turns tasks into edits for the `change_deadlines` tool, into a preview, or into a question."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...phrase import Phrase
from ...text.folding import title_key
from ...tools.employers import FIND_COMPANIES, Mentions
from ...turn import Turn
from . import cues, occurrences, offsets, repeat_wording, series_plan, targets, wording
from .card import Item
from .questions import Asked, Option, ask_date, ask_move_or_add, ask_which
from .request import Task
from .seen import Seen, pending_of
from .targets import is_general
from .tools import Edit, Mention

_MOST_SKIPPED = 7
_UNNAMED = Phrase("課題", "Assignment", "作业")
_MORNING = Phrase("{title}（午前）", "{title} (morning)", "{title}（上午）")
_HOW_TO_NAME = Phrase(
    "名前は「名前を◯◯に変更」で変えられます。", "To name it, say “rename it to …”.", "可以说“改名为……”来给它命名。"
)
_ONLY_NEXT = Phrase(
    "繰り返し方を読み取れなかったので、対象は次の1回だけです。「毎週木曜」のように言えば繰り返します。",
    "I could not tell how it repeats, so that is the next one only. Words such as “every Thursday” make it repeat.",
    "没能看出重复的规则，所以只包含最近的一次。像“每周四”这样说就会重复。",
)
_NO_REPEAT = Phrase("「{title}」は繰り返しではありません。", "“{title}” does not repeat.", "“{title}”不是重复事项。")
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
class Plan:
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

    async def take(self, task: Task) -> None:
        if task.edit:
            self._put(task, task.edit)
        elif task.action == "undo":
            self.edits.append(Edit(action="undo"))
        elif task.action == "add":
            await self._add(task)
        elif found := await self._find(task):
            task.ids = [item.id for item in found]
            for item in found:
                await self._change(task, item)

    def _put(self, task: Task, edit: Edit) -> None:
        if not task.doubt:
            self.edits.append(edit)
        elif all(option.edit != edit for option in self.proposed):
            self.proposed.append(Option(number=len(self.proposed) + 1, edit=edit, ticked=task.ticked))

    def _ask_which(self, task: Task, items: Sequence[Item]) -> None:
        self.asked.append(ask_which(task, items, self.today, self.turn.language))

    async def _add(self, task: Task) -> None:
        language, when = self.turn.language, task.when
        title = task.words or _UNNAMED[language]
        if not when or when.problem:
            self.asked.append(ask_date(task, title if when else task.words, self.today, language))
            return
        title = _MORNING.format(title=title)[language] if when.morning else title
        company = await self._company(task.company, title)
        edit = Edit(
            action="add", title=title, date=when.date, time=when.time, course=task.course or None, company=company
        )
        edit.repeat = when.repeat
        namesakes = targets.namesakes(task, [item for item in self.items if item.id not in self.replaces])
        if len(namesakes) == 1 and not task.another:
            self.asked.append(ask_move_or_add(task, namesakes[0], edit, self.today, language))
            return
        self._put(task, edit)
        self.remarks += [*repeat_wording.days_off(when.days_off), *[_ONLY_NEXT] * (when.repeats and not when.repeat)]
        if not task.doubt:
            self.remarks += [_OR_NEXT_WEEK if when.today else _OR_TODAY] * (len(when.alternatives) > 1)
            self.remarks += [_NAMESAKE.format(when=wording.when(item, self.today)) for item in namesakes[:1]]
            self.remarks += [_HOW_TO_NAME] * (not task.words)

    async def _company(self, said: str, title: str) -> str | None:
        """The legal name, under which the company's card looks for its dates. An unknown employer stays as said."""
        if not said and not cues.JOB.search(title):
            return None
        found = await self.turn.run_tool(FIND_COMPANIES.name, {"text": said or title})
        mentions = Mentions.model_validate(found.data).mentions if found.ok else []
        names = {mention.company.name for mention in mentions if mention.company and (mention.sure or said)}
        return names.pop() if len(names) == 1 else said or None

    async def _change(self, task: Task, item: Item) -> None:
        assert task.action != "list"
        edit, when = Edit(action=task.action, id=item.id), task.when
        if task.action in ("skip", "end") and not item.repeat:
            self.remarks.append(_NO_REPEAT.format(title=item.title))
            if task.action == "skip":
                self._put(task.model_copy(update={"doubt": True}), Edit(action="delete", id=item.id))
            return
        if task.action == "end":
            if not (ending := series_plan.ending(task, item)):
                self.asked.append(ask_date(task, item.title, self.today, self.turn.language))
                return
            edit = ending
        elif task.action == "update":
            edit.title, edit.course = task.new_title or None, task.course or None
            edit.company = await self._company(task.company, "" if item.company else task.new_title)
            when = when and offsets.beside(when, item.date, self.today)
            moved = await offsets.shifted(self.turn, item.date, item.time, task.shift) if task.shift else None
            if when and (rule := series_plan.new_rule(when, item)):
                (edit.repeat, edit.date), edit.time = rule, when.time
            elif moved:
                self.remarks += repeat_wording.days_off(moved.days_off)
                edit.date, edit.time = moved.date, moved.time or (when.time if when else None)
            elif when and not when.problem:
                edit.date, edit.time = when.date if when.dated else None, when.end_time or when.time
                self.remarks += repeat_wording.days_off(when.days_off)
            elif when or task.shift or not (edit.title or edit.course or edit.company):
                asking = task.model_copy(update={"when": when, "shift": "", "ids": [item.id]})
                self.asked.append(ask_date(asking, item.title, self.today, self.turn.language))
                return
        if isinstance(scoped := series_plan.scoped(task, edit, item, self.turn.language), Edit):
            self._put(task, scoped)
        else:
            self.asked.append(scoped)

    async def _find(self, task: Task) -> Sequence[Item]:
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
        listed = occurrences.narrowed(
            task, [i for i in pool if i in self.items or i.id in self.seen.focus], self.seen.focus
        )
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
            await self._add(task.model_copy(update={"action": "add", "doubt": True}))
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
