"""The model reads a message, and code checks each thing that it points at."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...reading.envelope import Misread
from ...text.folding import title_key
from ...text.quotes import span
from ...tools.employers import FIND_COMPANIES
from ...turn import Turn
from . import prompt, rules
from .dates import Mention, dates_in
from .prompt import News, Step
from .request import MAX_TASKS, Request, Task, pending_of
from .seen import Seen
from .tools import APPLICATION_LIST, MAX_NAME, Application, Edit

WINDOW = 6
_PASTED = 300


async def read(turn: Turn, seen: Seen) -> Request:
    """Raises Misread if the model's second answer fails a check too."""
    listed = prompt.offered(turn.text, seen)
    checker = _Checker(turn, listed, seen, [said.content for said in reversed(await turn.history())])
    facts = prompt.facts(listed, seen, pending_of(turn))
    return await turn.read(News, prompt.INSTRUCTIONS, check=checker.request, facts=facts, window=WINDOW, recall=False)


@dataclass(frozen=True)
class _Checker:
    turn: Turn
    listed: Mapping[int, Application]
    seen: Seen
    earlier: Sequence[str]
    """The conversation with its cards, newest first."""

    async def request(self, reading: News) -> Request:
        tasks = [await self._task(step) for step in reading.news[:MAX_TASKS]]
        from_paste = len(self.turn.text) > _PASTED and sum(not task.show for task in tasks) > 2
        for task in tasks:
            task.doubt |= from_paste or self.turn.doubts_model
        return Request(tasks=tasks, moved=bool(reading.wants_a_word))

    async def _task(self, step: Step) -> Task:
        edit, doubt = await self._subject(step)
        edit.stage, edit.status = step.stage or None, step.status or None
        task = Task(edit=edit, show=step.action == "show")
        if task.show:
            return task
        if step.action == "remove" or step.action == "revert":
            edit.action = step.action
        edit.correction, edit.no_date = step.action == "correct", step.action == "clear_date"
        if step.action == "rename":
            edit.new_company = self._quoted(step.new_name)[:MAX_NAME]
        if step.note.strip():
            edit.note = self._quoted(step.note)
        if step.action in ("set", "correct") and step.status in ("", "ahead"):
            task.when = await self._when(step)
        named = bool(step.company.strip() and span(step.company, self.turn.message))
        supposed = step.action == "set" and named and not edit.note and rules.is_supposed(self.turn.text, step.company)
        task.doubt = doubt or supposed or (step.action == "remove" and not named)
        return task

    async def _subject(self, step: Step) -> tuple[Edit, bool]:
        """The application that is meant, and whether that is in doubt. A name counts for more than a number."""
        pointed, company = self.listed.get(step.number), step.company.strip()[:MAX_NAME]
        if step.number and not pointed and not company:
            raise Misread(f"There is no application {step.number} in the list.")
        role = step.role.strip()[:MAX_NAME] if span(step.role, self.turn.message) else ""
        if not pointed:
            there = company and (await self.turn.call(APPLICATION_LIST, company=company)).applications
            if not (company and (company in self.seen.employers or (there and await self._is_named(there[0])))):
                company = company and self._quoted(company)
            return Edit(company=company, role=role), False
        if span(company, self.turn.message) and pointed not in await self._at(company):
            partly = title_key(company) in title_key(pointed.company)
            if not partly or await self._at(company):
                listed = (await self.turn.call(FIND_COMPANIES, text=company)).mentions
                if pointed.employer_id or any(each.sure for each in listed) or await self._at(company):
                    return Edit(company=company, role=role), False
            return Edit(id=pointed.id, company=pointed.company), not partly
        rivals = [each for each in await self._at(pointed.company) if each != pointed]
        told_apart = role or pointed in self.seen.focus[:1] or (pointed.role and span(pointed.role, self.turn.message))
        if rivals and not told_apart:
            return Edit(company=pointed.company), False  # settled by the stage, or by asking
        edit = Edit(id=pointed.id, company=pointed.company, new_role=role if role and not pointed.role else None)
        return edit, not (pointed in self.seen.focus or await self._is_named(pointed))

    async def _at(self, company: str) -> list[Application]:
        return (await self.turn.call(APPLICATION_LIST, company=company)).applications

    async def _is_named(self, application: Application) -> bool:
        """In the message under any name, or in the exchange just before it."""
        if any(span(application.company, text) for text in [self.turn.message, *self.earlier[:2]]):
            return True
        named = [task.edit.company for task in (await rules.read(self.turn, self.turn.text, self.seen)).request.tasks]
        return any([application in await self._at(name) for name in dict.fromkeys(filter(None, named))])

    def _found(self, quote: str) -> tuple[str, int, int]:
        for source in [self.turn.message, *self.earlier, *self.seen.employers]:
            if found := span(quote, source):
                return source, *found
        raise Misread(f"“{quote}” does not stand in the conversation. Copy the words exactly as they are written.")

    def _quoted(self, quote: str) -> str:
        source, start, end = self._found(quote)
        return source[start:end]

    async def _when(self, step: Step) -> Mention | None:
        quotes = [quote for quote in (step.date, step.time) if quote.strip()]
        found = [await self._mention(quote) for quote in quotes]
        if len(found) == 2 and not found[0].time:
            found[0].time = found[1].time
        if found and not step.date.strip():
            found[0].dated = False
        return next(iter(found), None)

    async def _mention(self, quote: str) -> Mention:
        """The words around a quotation count too: a quoted "Friday" may be "next Friday"."""
        source, start, end = self._found(quote)
        first = max(start - 12, 0)
        around = await dates_in(self.turn, source[first : end + 12])
        touched = [each for each in around if each.start < end - first and start - first < each.end]
        own = await dates_in(self.turn, source[start:end])
        found = touched if len(touched) == 1 and (not own or not touched[0].problem) else own
        if len({(each.date, each.time) for each in found}) != 1:
            return Mention(text=source[start:end], problem="vague")
        if source != self.turn.message and not found[0].problem:
            # An earlier "tomorrow" may have been said on another day.
            then = await dates_in(self.turn, found[0].text, self.turn.now - dt.timedelta(days=8))
            found[0].problem = None if then and then[0].date == found[0].date else "ambiguous"
        return found[0]
