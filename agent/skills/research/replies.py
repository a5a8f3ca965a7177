"""Turns what was found into a reply: a model's report once it is checked, or quoted extracts."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...errors import ModelError
from ...phrase import Phrase
from ...reading.checks import Says, Translates
from ...reading.prose import loops
from ...skill import Reply
from ...text.markdown import literal
from ...tool_loop import DATA_RULE, Outcome, as_data
from ...translations import translated
from ...turn import Turn
from . import wording
from .desk import PAGES, Desk
from .request import read_request
from .sources import Cited, Source

INTENT = "knowledge.research"
REPORT_RULES = """Your answer is a short report in Japanese that the user can read at their level.
State only what the sources and tool results say, and say what you could not find or do.
After each claim put the number of its source, as in [1]. Write no addresses and no list of sources."""

_WRITE = f"You answer an international student in Japan from the findings given.\n{REPORT_RULES}\n{DATA_RULE}"
_TRANSLATE = f"Translate the report that is given. Keep marks such as [1] in place, and add nothing.\n{DATA_RULE}"
_BLANK = Phrase.same("")


class Asked(BaseModel):
    """The `pending` of a question that the model put about an errand."""

    request: str


class Report(BaseModel):
    report: Annotated[str, Says(needed=True, fresh=False)] = Field(description="in Japanese, with source numbers")


class Translation(BaseModel):
    translation: Annotated[str, Translates()]


def needs_model(server: str, tool: str) -> Reply:
    text = wording.NEEDS_MODEL.format(server=server, tool=tool)
    return Reply(text, {"report": text.ja, "sources": []})


def which_topic(turn: Turn) -> Reply:
    earlier = [read_request(message.text).topic for message in turn.state["messages"] if message.type == "human"]
    choices = [wording.LOOK_UP.format(topic=topic)[turn.language] for topic in earlier[-1:] if 0 < len(topic) <= 60]
    return Reply(wording.WHAT_TOPIC, {"report": "", "sources": []}, choices=choices, awaiting=INTENT)


def in_words(data: Mapping[str, Any]) -> str:
    if data.get("unverified"):
        return "Marked as unverified: it has no source."
    cited = map(Cited.model_validate, data.get("sources") or ())
    return "\n".join(f"[{each.number}] {each.title} {each.url or ''}".strip() for each in cited)


def cites(desk: Desk, text: str) -> bool:
    checker = desk.sources.checker()
    checker.check(text)
    return bool(checker.cited)


async def report(desk: Desk, outcome: Outcome, needs_sources: bool) -> Reply:
    """Nothing is streamed: the user must not see an address before it has been checked."""
    turn, draft = desk.turn, outcome.answer
    notices = [wording.AT_LIMIT] if outcome.at_limit else []
    if any(call.rejected for call in outcome.calls):
        notices.append(wording.NOT_RUN)
    if not re.search("[ぁ-ゖ]", draft) or loops(draft) or (needs_sources and not cites(desk, draft)):
        turn.progress(wording.WRITING)
        draft = (await turn.ask(Report, _WRITE, facts=desk.findings(outcome), window=4, temperature=0.2)).report
    checker = desk.sources.checker()
    text = checker.check(draft)
    if not text or (needs_sources and not checker.cited):
        return await extracts(desk, [*notices, wording.UNCITED])

    numbered = {source.number: source for source in desk.sources}
    cited = [numbered[number] for number in checker.cited]
    cited += [source for source in desk.sources if source.origin == "tool" and source.number not in checker.cited]
    await desk.rate_and_save(cited)
    turn.progress(wording.TRANSLATING)
    translation: dict[str, str] = {}
    with suppress(ModelError):  # the report stands
        answer = await turn.ask(Translation, _TRANSLATE, facts=as_data(text), window=0, recall=False, temperature=0)
        translation = {turn.translation: checker.renumbered().check(answer.translation)} if answer.translation else {}
    if not translation:
        notices.append(wording.NOT_TRANSLATED)
    if checker.removed:
        notices.append(wording.REMOVED)
    if needs_sources and (preface := _without_web(desk)) != _BLANK:
        text = f"{preface.ja}\n\n{text}"
        translation = {turn.translation: f"{preface[turn.translation]}\n\n{''.join(translation.values())}".strip()}
    asks = not needs_sources and not cited and bool(re.search("([?？]|か。|教えてください。)$", text))
    return Reply(
        text,
        _data(text, cited),
        translation,
        _notice(desk, notices, about_web=needs_sources),
        awaiting=INTENT if asks else None,
        pending=Asked(request=turn.text[:400]) if asks else {},
    )


async def extracts(desk: Desk, notices: Sequence[Phrase] = ()) -> Reply:
    request = desk.request
    about = wording.ABOUT.format(topic=request.topic[:60]) if request.topic else _BLANK
    quotable = [source for source in desk.sources if source.excerpt]
    pages = sorted((source for source in quotable if source.origin == "web"), key=lambda source: not source.was_read)
    cited = [source for source in quotable if source.origin != "web"][:8] + pages[:PAGES]
    await desk.rate_and_save(cited)

    choices = []
    if request.notes_only and not cited:
        opening = wording.NO_NOTES.format(about=about)
        choices = [wording.LOOK_UP.format(topic=request.topic)[desk.turn.language]] * bool(request.topic)
    elif request.notes_only:
        opening = wording.NOTES.format(about=about, total=max(desk.notes_total, len(cited)))
        opening += wording.FIRST_FEW.format(shown=len(cited)) if desk.notes_total > len(cited) else _BLANK
    elif cited:
        opening = _without_web(desk) + wording.EXTRACTS.format(about=about)
        notices = notices or [wording.QUOTED if desk.turn.has_model else wording.NO_MODEL]
    elif _without_web(desk) != _BLANK:
        opening = _without_web(desk) + wording.NO_NOTES.format(about=about)
    else:
        opening = wording.UNREADABLE if request.addresses else wording.NOTHING_FOUND.format(about=about)
    quotes = [f"> {literal(source.excerpt)} [{number}]" for number, source in enumerate(cited, 1)]
    text = "\n\n".join([literal(opening.ja), *quotes])
    translation = {"en": opening.en, "zh": opening.zh}
    return Reply(text, _data(text, cited), translation, _notice(desk, notices), choices=choices)


def _without_web(desk: Desk) -> Phrase:
    unavailable = not desk.turn.web or (desk.web_problem and not desk.web_answered)
    return wording.NO_WEB if unavailable and not desk.request.notes_only else _BLANK


def _notice(desk: Desk, notices: Sequence[Phrase], about_web: bool = True) -> Phrase | None:
    notices = list(notices)
    if about_web and _without_web(desk) != _BLANK:
        notices.append(translated(desk.web_problem) if desk.turn.web else wording.WEB_OFF)
    elif desk.providers == {"wikipedia"}:
        notices.append(wording.WIKIPEDIA_ONLY)
    if desk.save_problem:
        notices.append(wording.NOT_SAVED.format(cause=translated(desk.save_problem)))
    return sum(notices, _BLANK) if notices else None


def _data(text: str, cited: Sequence[Source]) -> dict[str, object]:
    return {"report": text, "sources": [source.cited_as(number) for number, source in enumerate(cited, 1)]}
