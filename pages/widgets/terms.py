"""The fields and enumerated values of requests and state, in the interface's language. English shows them as stored."""

import tomllib
from functools import cache
from pathlib import Path

from agent.phrase import Phrase
from agent.skills.applications import stages
from agent.skills.companies.search import sectors, wording
from agent.skills.talk import practice

from .session import language, t, tr

ENUMERATED = {
    *("about", "action", "drop", "emotion", "industries", "kind", "loosen", "metric", "not_industries", "only"),
    *("order", "scope", "side", "sort", "stage", "status", "tags", "avoid", "topics"),
}
"""Any other field holds someone's own words, which stay as they are."""


@cache
def known() -> dict[str, dict[str, Phrase]]:
    """Under "fields" and "values". What a skill has a name for keeps that name."""
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    own = {kind: {name: Phrase(ja, name, zh) for name, (ja, zh) in written[kind].items()} for kind in written}
    named = [*stages.NAMES.items(), *stages.STATUSES.items(), *wording.NAMES.items()]
    return {
        "fields": {name: topic.name for name, topic in practice.topics().items()} | own["fields"],
        "values": dict(named) | {name: sector.label for name, sector in sectors.SECTORS.items()} | own["values"],
    }


def field(name: str) -> str:
    return _said("fields", name)


def value(of: str, stored: object) -> str:
    if isinstance(stored, bool):
        return tr("はい", "True", "是") if stored else tr("いいえ", "False", "否")
    return _said("values", str(stored)) if of in ENUMERATED else str(stored)


def _said(kind: str, name: str) -> str:
    return t(phrase) if language() != "en" and (phrase := known()[kind].get(name)) else name
