"""The tools that list the user's own figures and remove one."""

import hashlib

from fastmcp import FastMCP

from agent.skills.companies.tools import OwnFigure, OwnFigures

from ..config import current_user
from ..refusal import Refusal
from ..since import Said, SaidAt
from . import store
from .catalogue import METRICS, Record
from .figures import choose
from .names import employers_in, one_employer
from .rating import figure
from .results import Name, company_of


def register(server: FastMCP) -> None:
    server.tool(list_own_company_figures, annotations={"readOnlyHint": True, "openWorldHint": False})
    for tool, destructive in ((remove_own_company_figures, True), (restore_own_company_figures, False)):
        server.tool(tool, annotations={"destructiveHint": destructive, "idempotentHint": True, "openWorldHint": False})


def _listed(records: list[Record]) -> OwnFigures:
    by_employer: dict[str, list[Record]] = {}
    for record in records:
        by_employer.setdefault(record.employer_id, []).append(record)
    figures = [
        OwnFigure(company=company_of(employer), figure=figure(reading))
        for employer in sorted(employers_in(records), key=lambda employer: employer.name)
        for reading in choose([record for id in employer.ids for record in by_employer.get(id, [])]).figures.values()
    ]
    return OwnFigures(figures=figures)


def _mark(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:24]


def list_own_company_figures() -> OwnFigures:
    """The figures in use that the user gave, in the chat or in a sheet."""
    return _listed(store.own_records(current_user()))


def remove_own_company_figures(key: str, name: Name, metrics: list[str], said_at: SaidAt = None) -> OwnFigures:
    """Removes some of the user's own figures for one employer, with their earlier values. Returns what was removed.

    Args:
        key: Names the removal, for `restore_own_company_figures`. The same key again replaces it.
        metrics: As `list_own_company_figures` gives them.
    """
    if set(metrics) - METRICS.keys():
        raise Refusal("no_such_metric", f"Each of `metrics` must be one of: {', '.join(METRICS)}.")
    user = current_user()
    return _listed(store.set_aside(user, _mark(key), one_employer(user, name)[0], metrics, Said(said_at)))


def restore_own_company_figures(key: str) -> OwnFigures:
    """Brings back what `remove_own_company_figures` removed. A figure given since then stays in use.

    Args:
        key: The removal's key.
    """
    return _listed(store.bring_back(current_user(), _mark(key)))
