"""The tools for figures that the user states in the chat."""

import datetime as dt
import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

from agent.skills.companies.tools import Changed, Noted, Notes, Own, Said, Stated

from ..config import current_time, current_user
from ..refusal import Refusal
from . import mentions, statements, store
from .catalogue import METRICS, Record, Value, checked
from .importer import own_figures
from .names import one_employer
from .results import Name, company_of


def register(server: FastMCP) -> None:
    server.tool(read_company_figures, annotations={"readOnlyHint": True, "openWorldHint": False})
    for writing in (note_company_figures, keep_company_figures):
        server.tool(writing, annotations={"destructiveHint": False, "idempotentHint": True, "openWorldHint": False})


def read_company_figures(
    text: str, names: Annotated[Sequence[str], Field(max_length=50)] = (), quote: str = "", metric: str = ""
) -> Stated:
    """The figures that a sentence states about employers, as numbers. Nothing is stored.

    Args:
        text: The user's sentence.
        names: The employers' names as they stand in it. A figure goes to the name before it.
        quote: Read only the amounts in these words of the text, as `metric`.
        metric: What the quoted amount is, such as offered_salary, overtime_hours or paid_leave.
    """
    text = mentions.normalised(text)
    pattern = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if name) or "(?!)"
    places = [(match.start(), match[0]) for match in re.finditer(pattern, text)]
    blanked = re.sub(pattern, lambda match: "\0" * len(match[0]), text)
    if quote and metric not in statements.LABELS:
        raise Refusal("no_such_metric", f"`metric` must be one of: {', '.join(statements.LABELS)}.")
    found = list(statements.quoted(text, mentions.normalised(quote), metric) if quote else statements.stated(blanked))
    figures = [
        Said(
            name=next((name for at, name in reversed(places) if at <= said.at), places[0][1] if places else ""),
            words=said.words,
            metric=said.metric,
            unit=METRICS[said.metric].unit,
            value=said.value,
            problem=said.problem,
        )
        for said in found
    ]
    return Stated(figures=figures, rest="" if quote else statements.rest(blanked, found))


def note_company_figures(text: str, companies: dict[str, Name], said_at: dt.datetime | None = None) -> Notes:
    """Keeps the figures that the user states, such as "A社は初任給25万円、残業は月20時間", as their own.

    Args:
        text: The user's sentence.
        companies: Each name as it stands in the text, and the employer meant. The key "" is for a text without one.
        said_at: When it was said, if not now. Of two figures the later one is used.
    """
    user = current_user()
    employers = {written: one_employer(user, name)[0] for written, name in companies.items()}
    noted, records = [], []
    for said in read_company_figures(text, list(employers)).figures:
        if employer := employers.get(said.name):
            noted.append(Noted(company=company_of(employer), **said.model_dump(exclude={"name", "words"})))
            if said.value is not None:
                records.append(Record(employer.id, "chat", [Value(said.metric, said.value)], name=employer.name))
    # Dated by when it was said, so that replaying an old turn cannot undo a later correction.
    store.save(user, "chat", "chat", own_figures(iter(records), said_at or current_time()))
    return Notes(figures=noted)


def keep_company_figures(
    key: str, figures: Annotated[list[Own], Field(max_length=100)], said_at: dt.datetime | None = None
) -> Changed:
    """Keeps one remark's figures as the user's own. Earlier ones stay behind them, and return when they are taken back.

    Args:
        key: Names the remark. The same key again replaces its figures.
        figures: What to keep. None takes the remark back.
        said_at: When it was said, if not now. Of two figures the later one is used.
    """
    user, mark = current_user(), hashlib.sha256(key.encode()).hexdigest()[:24]
    records, employer_of = [], cache(partial(one_employer, user))
    for own in figures:
        if own.metric not in METRICS:
            raise Refusal("no_such_metric", f"`metric` must be one of: {', '.join(METRICS)}.")
        if (values := checked(own.metric, own.value))[0].value is None:
            raise Refusal("implausible", f"{own.value:g} is no plausible {own.metric} in {METRICS[own.metric].unit}.")
        employer = employer_of(own.company)[0]
        records.append(Record(employer.id, "chat", values, name=employer.name))
    remarks = [record for record in store.own_records(user) if record.source == "chat"]
    dated = _in_order(own_figures(iter(records), said_at or current_time()), remarks, mark)
    return Changed(records=store.replace_remark(user, mark, list(dated)))


def _in_order(records: Iterator[Record], remarks: Sequence[Record], mark: str) -> Iterator[Record]:
    """A remark that is made again keeps its place. A new one follows those of the same second, as a clock may stand."""
    before = next((remark.updated for remark in remarks if remark.slot.endswith(mark)), None)
    for record in records:
        same = [dt.datetime.fromisoformat(r.updated) for r in remarks if r.updated[:19] == record.updated[:19]]
        after = (max(same) + dt.timedelta(microseconds=1)).isoformat(timespec="microseconds") if same else ""
        yield replace(record, slot=f"{record.slot} {mark}", updated=before or max(record.updated, after))
