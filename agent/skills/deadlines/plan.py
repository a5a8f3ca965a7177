"""Turns tasks into edits for the `change_deadlines` tool, into a preview, or into a question."""

from ...phrase import Phrase
from ...tools.employers import FIND_COMPANIES, Mentions
from . import cues, occurrences, offsets, repeat_wording, series_plan, targets, wording
from .card import Item
from .finding import Finder
from .questions import Option, ask_date, ask_move_or_add
from .request import Task
from .tools import Edit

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


class Plan(Finder):
    async def take(self, task: Task) -> None:
        if task.edit:
            self._put(task, task.edit)
        elif task.action == "undo":
            self.edits.append(Edit(action="undo"))
        elif task.action != "add" and (found := self._find(await self._by_employer(task))):
            task.ids = [item.id for item in found]
            for item in found:
                await self._change(task, item)
        elif task.action == "add":  # also an update of one that is not there
            await self._add(task)

    async def _by_employer(self, task: Task) -> Task:
        """ "The Hitachi one" may be 日立's interview, which is then offered."""
        employers = {item.company for item in self.items} - {""}
        if (
            employers
            and task.words
            and not (task.ids or targets.is_general(task.words) or targets.resembling(task.words, self.items))
        ):
            company = await self._company(targets.without_pointer(task.words), "")
            if company and company in employers:
                task.words, task.doubt = company, True
        return task

    def drop_what_an_end_covers(self) -> None:
        """One that falls after its series' end goes with it, and needs neither an edit nor a question."""
        known, gone = [*self.items, *self.unlisted], set[str | None]()
        for edit in self.edits:
            if edit.action == "end" and (item := next((each for each in known if each.id == edit.id), None)):
                gone |= {each.id for each in occurrences.after_end(item, edit.date, known)}

        def is_covered(edit: Edit | None) -> bool:
            return edit is not None and edit.action in ("skip", "delete") and not edit.scope and edit.id in gone

        self.edits = [edit for edit in self.edits if not is_covered(edit)]
        left = [option for option in self.proposed if not is_covered(option.edit)]
        self.proposed = [option.model_copy(update={"number": number}) for number, option in enumerate(left, 1)]

    def _put(self, task: Task, edit: Edit) -> None:
        if not task.doubt:
            self.edits += [edit] * (edit.action != "skip" or edit not in self.edits)
        elif all(option.edit != edit for option in self.proposed):
            self.proposed.append(Option(number=len(self.proposed) + 1, edit=edit, ticked=task.ticked))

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
        others = [item for item in self.items if item.id not in self.replaces]
        namesakes = targets.namesakes(task, others)
        if len(namesakes) == 1 and not task.another:
            self.asked.append(ask_move_or_add(task, namesakes[0], edit, self.today, language))
            return
        self._put(task, edit)
        self.remarks += [*repeat_wording.days_off(when.days_off), *[_ONLY_NEXT] * (when.repeats and not when.repeat)]
        if not task.doubt:
            self.remarks += [_OR_NEXT_WEEK if when.today else _OR_TODAY] * (len(when.alternatives) > 1)
            namesakes = namesakes or targets.at_another_time(task, others)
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
            when = when and offsets.beside(when, item.date, self.today, self.turn.text)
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
            if task.at_once and (following := occurrences.next_of(item, self.items)):
                self._put(task, Edit(action="skip", id=following.id))
        else:
            self.asked.append(scoped)
