"""The model reads a message, and code checks each thing that it points at."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...phrase import Phrase
from ...reading.envelope import Misread
from ...text.folding import fold, single_spaced, title_key
from ...text.quotes import span
from ...turn import Turn
from . import (
    advice,
    listed_dates,
    objections,
    occurrences,
    offsets,
    pasted,
    prompt,
    ranking,
    repeat_reading,
    rules,
    series_rules,
    targets,
    workdays,
)
from .card import Item
from .prompt import Step, Steps
from .request import MAX_TASKS, Request, Show, Task
from .seen import Seen, pending_of
from .titles import MAX_TITLE
from .tools import FIND_DATES, LONGEST_COUNT, Mention, Moment

WINDOW = 8
_MOST_AT_ONCE = 3
_MOST_UNLISTED = 10
_SHOWS: dict[str, Show] = {"show": "open", "show_overdue": "overdue", "show_done": "done", "rank": "ranked"}
_JOINED = re.compile(r"[〜～~到至或か]|还是|なく|\s-\s|\b(?:to|or|through|until|till)\b")
_PIECE = re.compile(r"[a-z\d]{2,}|(?=([^\W\x00-\x7f]{2}))")


async def read(turn: Turn, text: str, mentions: Sequence[Mention], items: list[Item], seen: Seen) -> Request:
    """Raises Misread if the model's second answer fails a check too."""
    days = [day for mention in mentions for day in occurrences.days_of(mention, turn.now.date())]
    others = await occurrences.unlisted(turn, items, [*days, *(line.date for line in seen.lines or () if line.repeat)])
    # So that "am I free on the 14th?" sees that day's quiz.
    wanted = [
        i
        for i in others
        if any(targets.within(m, [i]) for m in mentions) or i.id in {line.id for line in seen.lines or ()}
    ]
    listed = prompt.offered(text, [*items, *wanted[:_MOST_UNLISTED]], seen)
    checker = _Checker(turn, text, mentions, listed, seen, [said.content for said in reversed(await turn.history())])
    holidays, of_days = await workdays.holidays(turn, text, mentions, listed.values())
    facts = prompt.facts(listed, seen, pending_of(turn)) + holidays
    request = await turn.read(Steps, prompt.INSTRUCTIONS, check=checker.request, facts=facts, window=WINDOW)
    if request.tasks and not (request.answer or request.pasted or request.worked_out):
        request.worked_out = of_days
    return request


@dataclass(frozen=True)
class _Checker:
    turn: Turn
    text: str
    mentions: Sequence[Mention]
    listed: Mapping[int, Item]
    seen: Seen
    earlier: Sequence[str]
    """The conversation with its cards, newest first."""

    async def request(self, reading: Steps) -> Request:
        steps = reading.steps[: MAX_TASKS + 1]
        counts = [await self._count(step) for step in steps if step.action == "count_days"]
        tasks = [await self._task(step) for step in steps if step.action != "count_days"]
        if counts and not tasks:
            ids = [self.listed[step.number].id for step in steps if step.number in self.listed]
            return Request(tasks=[Task(action="list", ids=ids)] * bool(ids), worked_out=counts)
        writes = [task for task in tasks if task.action != "list"]
        from_paste = pasted.is_pasted(self.text, self.mentions) and any(task.action == "add" for task in writes)
        unsettled = objections.unsettled(self.turn, self.text, writes, self.mentions)
        for task in writes:
            task.doubt |= from_paste or len(writes) > _MOST_AT_ONCE or (unsettled and task.action == "add")
            task.doubt |= self.turn.doubts_model
        if tasks and not writes:
            answer = await advice.checked(self.turn, reading, self.listed.values(), WINDOW)
            return Request(tasks=tasks, worked_out=counts, answer=answer)
        left_out = from_paste * pasted.left_out(self.mentions, tasks)
        return Request(tasks=tasks, worked_out=counts, pasted=from_paste, left_out=left_out)

    async def _count(self, step: Step) -> Phrase:
        quoted = [await self._mention(words, self.turn.now, alone=False) for words in (step.date, step.until) if words]
        days = [each.date for each in quoted if each.date and each.problem in (None, "past")]
        if len(days) < len(quoted):
            raise Misread("`date` and `until` must each be the words of one day.")
        if len(days) < 2 and (item := self.listed.get(step.number)) and item.date not in days:
            days.append(item.date)
        first, last = sorted([*days, self.turn.now.date(), self.turn.now.date()][:2])
        if not days or (last - first).days > LONGEST_COUNT:
            raise Misread("count_days needs a `number` or `until`, at most ten years from `date`.")
        return await workdays.counted(self.turn, first, last)

    async def _task(self, step: Step) -> Task:
        item = self.listed.get(step.number)
        if step.number and not item and (step.action != "add" or (step.offset and not step.date)):
            raise Misread(f"There is no deadline {step.number} in the list.")
        if step.action == "update" and step.until and item and item.repeat and not (step.date or step.every):
            step = step.model_copy(update={"action": "end"})
        task = Task.model_validate({"action": "list" if step.action in _SHOWS else step.action})
        task.words, task.ids = single_spaced(step.name)[:MAX_TITLE], [item.id] if item and step.action != "add" else []
        if task.action in ("add", "update", "list"):
            await self._dates(step, task, item)
        if item and item.repeat and task.action not in ("add", "list"):
            await self._which_of_series(step, task, item)
        if task.action == "list":
            asks_first = step.action == "show" and not item and ranking.ASKS.search(self.text)
            task.show = "ranked" if asks_first else _SHOWS[step.action]
        elif task.action in ("add", "update"):
            task.another, task.doubt = True, task.doubt or not (task.words or item)
            task.words = self._title(task.words) if task.action == "add" else task.words
            task.new_title = self._title(step.new_title) if task.action == "update" else ""
            task.course, task.company = (said if self._find(said) else "" for said in (step.course, step.company))
        # The model may pick the wrong one, and a deadline that is gone reminds nobody.
        task.doubt |= task.action != "add" and (not item or (task.action == "delete" and not self._exactly(item)))
        return task

    async def _which_of_series(self, step: Step, task: Task, item: Item) -> None:
        assert item.repeat
        said = series_rules.scope_in(self.text)
        # All of them are changed only if the user's own words say so.
        backed = step.scope == "one" or step.scope == said or any(m.repeat for m in self.mentions)
        task.scope = step.scope if step.scope and backed else None
        if task.action == "end":
            words = step.until.strip() or step.date.strip()
            task.endless = bool(series_rules.ENDLESS.search(self.text))
            task.at_once = step.at_once and not (words or task.endless)
            task.doubt |= bool(series_rules.EXTENDS.search(self.text))
            if words and not task.endless:
                self._found(words)
                task.when, task.times = await repeat_reading.end(self.turn, words)
        elif words := step.on.strip() or (step.date.strip() if task.action in ("skip", "delete") else ""):
            self._found(words)
            named = await self._engine(words, self.turn.now)
            task.on = named[0] if len(named) == 1 and not named[0].repeat else None
            task.scope = task.scope or (None if named else series_rules.scope_in(words))
        if (
            not task.on
            and task.action != "end"
            and not item.overdue
            and item.date != next((m.date for m in item.repeat.coming), None)
        ):
            task.on = Mention(text=str(item.date), date=item.date)

    def _exactly(self, item: Item) -> bool:
        """Whether the message names it by its whole title, or by the line that the user saw."""
        twins = [each for each in self.listed.values() if title_key(each.title) == title_key(item.title)]
        if len(twins) == 1 and targets.stands_in(item.title, self.text):
            return True
        for task in rules.read(self.text, self.mentions):
            ids, saw = self.seen.meant_by(task.numbers, task.by_place, [])
            if saw and item.id in ids:
                return True
        return False

    def _title(self, title: str) -> str:
        """A title may be put together, but from words that were said."""
        title = single_spaced(title)[:MAX_TITLE]
        said = fold("\n".join([self.text, *self.earlier, *(item.title for item in self.listed.values())]))
        pieces = [piece[1] or piece[0] for piece in _PIECE.finditer(fold(title))] or [fold(title)]
        if not any(piece in said for piece in pieces):
            raise Misread(f"The title “{title}” is not in the user's words. Do not translate it.")
        return title

    def _find(self, quote: str) -> tuple[str, int, int] | None:
        spans = ((source, span(quote, source)) for source in [self.text, self.turn.message, *self.earlier])
        return next(((source, *place) for source, place in spans if place), None) if quote.strip() else None

    def _found(self, quote: str) -> tuple[str, int, int]:
        if not (found := self._find(quote)):
            raise Misread(f"“{quote}” does not stand in the conversation. Copy the words exactly as they are written.")
        return found

    async def _engine(self, text: str, now: dt.datetime) -> list[Mention]:
        return (await self.turn.call(FIND_DATES, text=text, now=now.isoformat())).mentions

    async def _mention(self, quote: str, now: dt.datetime, alone: bool) -> Mention:
        """The words around a quotation count too, unless `alone`: a quoted "Friday" may be "next Friday"."""
        source, start, end = self._found(quote)
        # Of "last Friday" and "Friday", the quotation "Friday" is the second.
        alike = [m for m in self.mentions if m.text == quote]
        if any(m.carried for m in alike) and len({m.date for m in alike}) > 1:
            raise Misread(f"“{quote}” stands on several days. Copy the day into `date` and the time into `time`.")
        start, end = next(((m.start, m.end) for m in alike), (start, end))
        first = max(start - 40, 0)
        known = source == self.text and now == self.turn.now
        around, first = (self.mentions, 0) if known else (await self._engine(source[first : end + 40], now), first)
        touched = [m for m in around if m.start < end - first and start - first < m.end]
        if len(touched) == 1 and (touched[0].repeat or (touched[0].carried and not touched[0].end_time)):
            return touched[0].model_copy()
        if len(touched) == 1 and not alone and not _JOINED.search(touched[0].text.replace(source[start:end], " ")):
            return touched[0].model_copy()
        own = await self._engine(source[start:end], now) or touched
        if len({(m.date, m.time) for m in own}) != 1:
            raise Misread(f"“{quote}” is not one date. Copy only the words of the day and its time, or leave it empty.")
        return listed_dates.in_range(own[0], touched).model_copy()

    async def _dates(self, step: Step, task: Task, item: Item | None) -> None:
        now = self.turn.now
        if step.date.strip():
            task.when = await self._mention(step.date, now, alone=bool(step.offset))
            if not span(step.date, self.turn.message):
                # An earlier "tomorrow" may have been said on another day.
                then = await self._mention(step.date, now - dt.timedelta(days=8), alone=bool(step.offset))
                task.doubt = then.date != task.when.date
        if step.time.strip() and task.action == "add":
            task.when = listed_dates.at_time(step.time, task.when, self.mentions)
        if step.time.strip() and not (task.when and task.when.time):
            self._found(step.time)
            clocks = [m for m in await self._engine(step.time, now.replace(hour=0, minute=0)) if m.time]
            if clocks and task.when:
                task.when.time, task.when.morning = clocks[0].time, False
            elif clocks and (task.action == "update" or step.offset):
                task.when = Mention(text=step.time, time=clocks[0].time, dated=False)
        if task.action == "update" and task.when and not step.offset and task.when.text.endswith(" later"):
            step = step.model_copy(update={"offset": task.when.text})  # than it is due, not than today
        if step.offset.strip() and task.action != "list":
            await self._offset(step, task, item)
        if task.action != "list":
            # A small model fills these in where nothing repeats.
            said = {name: words if self._find(words) else "" for name, words in step if name in ("every", "until")}
            recurs = repeat_reading.speaks_of_repeats(self.text, *self.earlier[:2])
            step = step.model_copy(update=said | {"repeats": step.repeats and recurs})
            task.when = await repeat_reading.with_rule(
                self.turn, step, task.when, item if task.action == "update" else None
            )
        if task.when:
            task.when.end_time = None  # 14:00 to 15:00 is an appointment at 14:00

    async def _offset(self, step: Step, task: Task, item: Item | None) -> None:
        self._found(step.offset)
        if not (shift := offsets.shift_in(step.offset, step.earlier)):
            raise Misread(f"The offset “{step.offset}” is not one length of time, such as “3 days”.")
        when = task.when or Mention(dated=False)
        if when.dated and span(step.offset, when.text):
            if not offsets.is_only_a_length(when.text):
                return  # "3 days before May 5": the engine has counted it
            task.when = None
            when = Mention(dated=False)
        if task.action == "update" and not when.dated:
            task.shift = shift
            return
        base = when if when.dated else item or Mention(date=self.turn.now.date(), time=self.turn.now.time())
        moved = await offsets.shifted(self.turn, base.date, base.time, shift) if base.date else None
        if when.problem or not moved:
            task.when = None  # so the user is asked for the day itself
            return
        moment = moved.model_copy(update={"time": moved.time or (None if when.dated else when.time)})
        task.when = Mention(text=step.offset, date=moment.date, time=moment.time, days_off=moved.days_off)
        if moment.date < self.turn.now.date():
            task.when.problem, task.when.alternatives = "past", [Moment(date=moment.date, time=moment.time)]
