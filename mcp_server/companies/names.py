"""Which employer a name means to this user. When in doubt the answer is a list to choose from, never a guess."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..refusal import Refusal
from . import store
from .catalogue import Record
from .registry import MAX_CANDIDATES, Employer, registry
from .spelling import fold, has_legal_form, name_key, plain

# How a candidate is offered when its name alone would not single it out.
_WITH_ID = re.compile(r"(?:^|[(\s])(E\d{5}|\d{13})\)?$")


@dataclass(frozen=True)
class Resolution:
    employer: Employer | None = None
    candidates: tuple[Employer, ...] = ()
    known: bool = True
    """False for a name that no list holds: it can be discussed all the same."""


def employers_in(records: Iterable[Record]) -> list[Employer]:
    """The employers that these records are about."""
    found: dict[str, Employer] = {}
    # A record with both numbers comes first, so that it gathers those that have only one.
    for record in sorted(records, key=lambda r: (not (r.edinet_code and r.employer_id.isdecimal()), not r.industry)):
        if record.employer_id not in found:
            employer = registry().by_id.get(record.employer_id) or Employer(
                name=record.name or record.employer_id,
                edinet_code=record.edinet_code,
                corporate_number=record.employer_id if record.employer_id.isdecimal() else "",
                industry=record.industry,
                address=record.place,
            )
            found.update(dict.fromkeys({record.employer_id, employer.id}, employer))
    employers = list(dict.fromkeys(found.values()))
    numbered = {employer.name_id for employer in employers if employer.id != employer.name_id}
    return [employer for employer in employers if employer.id not in numbered]


def by_id(user: str, id: str) -> Employer | None:
    if employer := registry().by_id.get(id):
        return completed(user, employer)
    return next(iter(employers_in(store.records_with_ids(user, [id]))), None)


def completed(user: str, employer: Employer) -> Employer:
    """An employer from the alias table gets its corporate number once a loaded list has exactly its legal name."""
    if employer.id != employer.name_id or employer.abroad:
        return employer
    same = [e for e in _stored(user, employer.name) if fold(e.name) == fold(employer.name) and e.id != e.name_id]
    return same[0] if len(same) == 1 else employer


def _stored(user: str, name: str) -> list[Employer]:
    return employers_in(store.records_named(user, name_key(name)))


def _longer(user: str, key: str) -> list[Employer]:
    """アフラック for アフラック生命保険. A short or English word begins too many names to mean any."""
    if key.isascii() or len(key) < 4:
        return []
    return sorted(employers_in(store.records_beginning(user, key)), key=lambda e: len(e.name))[:MAX_CANDIDATES]


def _one_of(employers: Iterable[Employer]) -> Resolution:
    found = tuple(employers)
    return Resolution(found[0]) if len(found) == 1 else Resolution(candidates=found[: MAX_CANDIDATES * 2])


def resolve(user: str, name: str, suggest: bool = True) -> Resolution:
    """`name` is a name, alias, ticker, EDINET code or corporate number."""
    name = plain(name)
    id = match[1] if (match := _WITH_ID.search(name)) else name
    if (match or name.startswith("name:")) and (employer := by_id(user, id)):
        return Resolution(employer)
    name = name.removeprefix("name:")
    if has_legal_form(name):
        if filers := registry().by_legal_name.get(fold(name)):
            return _one_of([e for e in filers if e.listed] or filers)
        if exact := [e for e in _stored(user, name) if fold(e.name) == fold(name)]:
            return _one_of(exact)
    entry = registry().lookup(name)
    if entry and has_legal_form(name) and all(e.abroad for e in entry.employers):
        entry = None
    if entry and entry.ask:
        return Resolution(candidates=tuple(completed(user, employer) for employer in entry.employers))
    if entry and (entry.sure or entry.employers[0].listed or not entry.employers[0].edinet_code):
        return Resolution(completed(user, entry.employers[0]))
    # A little-known filer has no better claim to a name than its namesakes in the ministry's lists.
    if found := dict.fromkeys([*(entry.employers if entry else ()), *_stored(user, name)]):
        return _one_of(found)
    if suggest and (similar := registry().similar(name) or _longer(user, name_key(name))):
        return Resolution(candidates=tuple(similar), known=False)
    return Resolution(Employer(name[:100]), known=False)


def one_employer(user: str, name: str) -> tuple[Employer, bool]:
    """For a tool that needs exactly one: the employer, and whether any list holds it."""
    found = resolve(user, name, suggest=not name.startswith("name:"))
    if found.employer is None and name.startswith("name:"):
        return Employer(plain(name.removeprefix("name:"))[:100]), False
    if found.employer is None:
        choices = ", ".join(f"{employer.name} ({employer.id})" for employer in found.candidates)
        raise Refusal(
            "ambiguous_name",
            f"{name} may mean: {choices}. Ask which, then give its id; for none of them, give name:{name}",
        )
    return found.employer, found.known
