"""One turn's research: the steps in fixed order, and the rules for the same steps when a model chooses them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from ...errors import BadInput, ToolError
from ...phrase import Phrase
from ...tool_loop import Call, Outcome, ToolLoop, as_data, once
from ...tools.contract import Result, Tool
from ...turn import Turn
from . import tools
from .citations import address_key
from .request import Request
from .sources import Source, Sources
from .tools import Extracted, Found, Note, Notes, Opinion, Rows, Saved

NOTE_TOOLS: dict[str, Sequence[str]] = {
    "search_notes": ["query"],
    "get_recent_results": ["limit"],
    "get_result": ["result_id"],
    "get_schema": [],
    "execute_select_query": ["query"],
    "save_search_result": ["url", "title", "summary", "reliability"],
}
WEB_TOOLS: dict[str, Sequence[str]] = {
    "search_web": ["query", "time_range"],
    "extract_urls": ["urls", "query"],
    "evaluate_reliability": ["url", "kind", "published", "agreeing_sources", "disagreeing_sources"],
}
PAGES = 3
PAGE_CHARACTERS = 1600
WORTH_KEEPING = 0.4
"""Below this reliability (blogs, social media), code cites a page but does not save it."""

_FILED: dict[str, type[BaseModel]] = {
    tool.name: tool.result
    for tool in (
        tools.SEARCH_NOTES,
        tools.RECENT,
        tools.GET,
        tools.SEARCH_WEB,
        tools.EXTRACT,
        tools.SAVE,
        tools.EVALUATE,
    )
}
_STEPS = {
    "search_notes": Phrase("保存したメモを探しています", "Looking in your notes", "正在查找已保存的笔记"),
    "get_recent_results": Phrase("最近のメモを見ています", "Listing your recent notes", "正在查看最近的笔记"),
    "get_result": Phrase("メモを読んでいます", "Reading a note", "正在阅读笔记"),
    "get_schema": Phrase("メモの項目を確認しています", "Checking how notes are stored", "正在查看笔记的字段"),
    "execute_select_query": Phrase("メモを集計しています", "Querying your notes", "正在统计笔记"),
    "search_web": Phrase("ウェブで検索しています：{query}", "Searching the web: {query}", "正在搜索网络：{query}"),
    "extract_urls": Phrase("ページを読んでいます：{sites}", "Reading {sites}", "正在阅读：{sites}"),
    "evaluate_reliability": Phrase("信頼度を確認しています：{sites}", "Weighing {sites}", "正在评估可信度：{sites}"),
    "save_search_result": Phrase("メモに保存しています：{title}", "Saving a note: {title}", "正在保存笔记：{title}"),
}


def _step(tool: str, arguments: Mapping[str, Any]) -> Phrase:
    urls = arguments["urls"] if tool == "extract_urls" else [arguments.get("url", "")]
    sites = ", ".join(dict.fromkeys(address_key(str(url)).partition("/")[0] for url in urls))
    return _STEPS[tool].format(sites=sites, **{name: str(arguments.get(name, ""))[:80] for name in ("query", "title")})


class Desk:
    def __init__(self, turn: Turn, request: Request) -> None:
        self.turn, self.request = turn, request
        self.sources = Sources()
        self.notes_total = 0
        self.web_answered = False
        """A service answered, even if with nothing."""
        self.web_problem = ""
        self.save_problem = ""
        self.providers: set[str] = set()
        self.saved: list[Saved] = []
        """The notes that this turn made or added to."""
        self.assignment = ""
        """For the model: which part of the message is to be researched."""
        self._unaddressed_notes = 0

    @property
    def has_subject(self) -> bool:
        return bool(self.request.topic or self.request.addresses or self.request.notes_only)

    @property
    def may_use_web(self) -> bool:
        return self.turn.web and not self.request.notes_only

    @property
    def tried_web(self) -> bool:
        return self.web_answered or bool(self.web_problem)

    async def look_in_notes(self) -> None:
        if self.request.topic or self.request.notes_only:
            limit = 8 if self.request.notes_only else 3

            async def search() -> dict[str, Any]:
                return (await self._call(tools.SEARCH_NOTES, query=self.request.topic, limit=limit)).model_dump()

            found = Notes.model_validate(await once("notes", search))
            self.notes_total = found.total
            self._take(found)

    async def narrow(self, topic: str | None, notes_only: bool) -> None:
        """Takes the model's reading, which leaves out whatever else the message says."""
        before = self.request
        self.request = replace(before, topic=topic or before.topic, notes_only=notes_only or before.notes_only)
        if topic:
            self.assignment = f"The subject is: {topic}\nAny request that is no research is answered separately.\n"
        if self.request != before:
            await self.look_in_notes()

    async def search_and_read(self) -> None:
        urls, topic = list(self.request.addresses), self.request.topic
        if not self.may_use_web or not (urls or topic):
            return
        try:
            if not urls:
                found = await self._call(tools.SEARCH_WEB, query=topic)
                self._take(found)
                urls = [page.url for page in found.results[:PAGES]]
            if urls:
                read = await self._call(tools.EXTRACT, urls=urls, query=topic, max_characters=PAGE_CHARACTERS)
                self._take(read)
        except ToolError as error:
            self.web_problem = str(error)

    async def rate_and_save(self, cited: Sequence[Source]) -> None:
        """Gives each cited page a second opinion, and saves those that the model has not."""

        async def keep(source: Source) -> None:
            try:
                if not source.opinion:
                    source.opinion = await self._call(tools.EVALUATE, url=source.url, published=source.published)
                if source.reliability is None:
                    source.reliability = source.opinion.reliability
                if not source.filed and source.excerpt and source.reliability >= WORTH_KEEPING:
                    note = {"url": source.url, "title": source.title, "summary": source.excerpt, "content": source.text}
                    more = {"reliability": source.reliability, "query": self.request.topic, "extend": True}
                    self._take(await self._call(tools.SAVE, **note, **more))
            except ToolError as error:
                self.save_problem = str(error)

        await asyncio.gather(*(keep(source) for source in cited if source.origin == "web"))

    async def consult(self, instructions: str) -> Outcome:
        """Lets the model choose the steps."""
        web = self.may_use_web
        notes = "\n\n".join(source.for_model(600) for source in self.sources)
        facts = f"Saved notes on this:\n{as_data(notes)}" if notes else "No saved note matched the user's words."
        outcome = await ToolLoop(
            self.turn,
            instructions,
            own=NOTE_TOOLS | WEB_TOOLS if web else NOTE_TOOLS,
            facts=self.assignment + (facts if web else f"{facts}\nThe web is not available for this request."),
            prepare=self._prepare,
            observe=self._observe,
            describe=lambda call: _step(call.tool, call.arguments) if call.own else None,
        ).run()
        for call in outcome.calls:
            if call.own and call.tool in ("search_web", "extract_urls") and not call.ok and not call.refusal:
                # A call that only had bad arguments says nothing about the web.
                self.web_problem = self.web_problem if "validation error" in call.text else call.text
        return outcome

    def ran_errand(self, outcome: Outcome) -> bool:
        """Whether the model did something other than gather sources."""
        if any(call.tool and not call.own for call in outcome.calls):
            return True
        with_notes = {"execute_select_query", "save_search_result"}
        return not self.tried_web and any(call.ok and call.tool in with_notes for call in outcome.calls)

    def findings(self, outcome: Outcome) -> str:
        """All that is known, with what matters most first, since a small model's budget cuts the end."""
        lines = [
            f"{call.name}: {call.text if call.ok else f'not done. {call.refusal or call.text}'}"[:2000]
            for call in outcome.calls
            if (call.own and call.tool == "execute_select_query") or (not call.own and not call.ok)
        ]
        sources = sorted(self.sources, key=lambda source: source.origin == "web" and not source.was_read)
        lines += [source.for_model(PAGE_CHARACTERS) for source in sources[:10]]
        if outcome.answer:
            lines.append(f"Your draft, to be checked against the above:\n{outcome.answer}")
        return as_data("\n\n".join(lines))

    async def _call(self, tool: Tool[Result], **arguments: Any) -> Result:
        self.turn.progress(_step(tool.name, arguments))
        return await self.turn.call(tool, **arguments)

    def _prepare(self, call: Call) -> dict[str, Any]:
        arguments, topic = call.arguments, self.request.topic
        if call.tool == "extract_urls":
            urls = arguments.get("urls") if isinstance(arguments.get("urls"), list) else [arguments.get("urls")]
            # An address that a model makes up could carry the user's notes to whoever wrote a page.
            typed = set(map(address_key, self.request.addresses))
            if not urls or not all(self.sources.was_returned(url) or address_key(str(url)) in typed for url in urls):
                raise BadInput("Read only addresses that a tool returned or the user gave. Search first.")
            return {"query": topic, **arguments, "urls": urls[:PAGES], "max_characters": PAGE_CHARACTERS}
        if call.tool == "save_search_result":
            if not arguments.get("url"):
                self._unaddressed_notes += 1
                return {**arguments, "query": topic, "key": f"{self.turn.key}:{self._unaddressed_notes}"}
            # A saved address is cited in later turns, so a made-up one must not get in this way.
            if not (source := self.sources.at(arguments["url"])):
                raise BadInput("Save only an address that search_web or extract_urls returned, exactly as returned.")
            content = source.text if source.origin == "web" else ""
            return {**arguments, "url": source.url, "query": topic, "content": content, "extend": True}
        return arguments

    def _observe(self, call: Call) -> str:
        if not call.own:
            return self.sources.add_result(call.server, call.tool, call.text).for_model(len(call.text))
        if call.tool == "execute_select_query":
            cells = (cell for row in Rows.model_validate(call.data).rows for cell in row if isinstance(cell, str))
            self.sources.allow("\n".join(cell for cell in cells if cell not in call.arguments["query"]))
        shape = _FILED.get(call.tool)
        return (self._take(shape.model_validate(call.data), call.arguments.get("url")) if shape else "") or call.text

    def _take(self, result: BaseModel, url: object = None) -> str:
        """Files a result of one of our tools. Gives the sources in it as a model should read them."""
        found: list[Source] = []
        if isinstance(result, Note):
            found = [self.sources.add_note(result)]
        elif isinstance(result, Notes):
            found = [self.sources.add_note(note) for note in result.results]
        elif isinstance(result, Found | Extracted):
            found = [self.sources.add_page(page) for page in result.results]
            self.web_answered = True
            if isinstance(result, Found) and found:
                self.providers.add(result.provider)
        elif isinstance(result, Saved):
            if result.status in ("created", "extended"):
                self.saved.append(result)
            if source := self.sources.at(result.url):
                source.note_id, source.filed = result.id, True
                source.reliability = source.reliability if result.reliability is None else result.reliability
        elif isinstance(result, Opinion) and (source := self.sources.at(url)):
            source.opinion = result
        size = 5000 if isinstance(result, Note) else PAGE_CHARACTERS if isinstance(result, Extracted) else 400
        return "\n\n".join(source.for_model(size) for source in found)
