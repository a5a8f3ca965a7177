"""The employers of the conversation, and which one a name or an answer to "which do you mean?" stands for."""

import re
from collections.abc import Sequence
from typing import Any

from ...phrase import Phrase
from ...skill import StateKey
from ...text.answers import is_no, is_yes
from ...text.folding import normal_width
from ...text.numbers import HAN_NUMBER, ORDINALS, number
from ...tools.employers import Company, Named
from ...turn import Turn
from .request import Candidate, Focus, Slot
from .terms import term
from .tools import RESOLVE_COMPANY, Profile

REMEMBERED = 10
DISCUSSED = StateKey(
    "companies_discussed",
    Phrase("話題の企業", "Companies discussed", "聊过的公司"),
    show=("name", "industry", "overall"),
)
POINTING = re.compile(r"(?i)^the | one$|的?那[个家]$|の(?:ほう|方|やつ)$")
_NEITHER = re.compile(r"(?i)どれでもない|どちらでもない|どれも違|都不是|^(?:none|neither)\b")
_PLACE = re.compile(
    rf"第?(\d\d?)(?:番目?|つ目|个)?"
    rf"|(?:the )?(?:最初|一番上|({'|'.join(ORDINALS)})|第({HAN_NUMBER})|({HAN_NUMBER})番)(?:目|の|个| one)*"
)


def as_written(name: str) -> str:
    """What the tools take for a name that no list holds."""
    return f"name:{name}"[:200]


def handle(company: Company) -> str:
    """What the tools take for a company that has been settled on."""
    return as_written(company.name) if company.id.startswith("name:") else company.id or company.name


def _items(turn: Turn) -> list[dict[str, Any]]:
    """The inspector lets people edit the state, so an item may have only a name."""
    return [item for item in turn.state.get(DISCUSSED.name) or [] if isinstance(item, dict) and item.get("name")]


def discussed(turn: Turn) -> list[Slot]:
    """Oldest first."""
    companies = [Company(id=str(item.get("id") or ""), name=str(item["name"]), short_name="") for item in _items(turn)]
    return [Slot(text=company.name, company=handle(company)) for company in companies]


def in_focus(turn: Turn) -> list[Slot]:
    """Those that the last reply was about, in its order."""
    focus, known = turn.pending_as(Focus) or Focus(), {slot.company: slot for slot in discussed(turn)}
    return [known[company] for company in focus.table or focus.one if company in known]


def remembering(turn: Turn, companies: Sequence[Profile]) -> dict[str, Any]:
    new = [{"name": c.name, "id": c.id, "industry": c.industry, "overall": c.rating.overall} for c in companies]
    taken = [text for company in companies for text in (company.id, company.name)]
    older = [item for item in _items(turn) if item.get("id") not in taken and item["name"] not in taken]
    return {DISCUSSED.name: [*older, *new][-REMEMBERED:]}


def slot_of(named: Named) -> Slot:
    names = [candidate.name for candidate in named.candidates]
    candidates = [
        Candidate(
            company=handle(c),
            industry=c.industry,
            label=c.name if names.count(c.name) == 1 else f"{c.name} {c.address[:8]} ({c.id})",
        )
        for c in named.candidates
    ]
    company = handle(named.company) if named.company else None
    return Slot(text=named.text, company=company, known=named.known, candidates=candidates)


def one_of(slots: Sequence[Slot]) -> Slot:
    """The employer of a figure that came without a name. Of several, the user is asked."""
    if len(slots) == 1:
        return slots[0]
    return Slot(text="", candidates=[Candidate(company=s.company, label=s.text) for s in slots if s.company])


def agrees(text: str) -> bool:
    return is_yes(text, "check") or re.fullmatch(r"それ(?:です)?\W*", text) is not None


def declines(text: str) -> bool:
    return is_no(text, "check") or _NEITHER.search(text) is not None


def _place(words: str) -> int | None:
    """The place in the list that "2", "第二个" or "the second" names."""
    match = _PLACE.fullmatch(words)
    return number(next(filter(None, match.groups()), "1")) if match else None


def chosen(slot: Slot, answer: str) -> str | None:
    """The candidate that the answer picks: by its label, its place in the list, or a part of its name."""
    answer, candidates = normal_width(answer).strip(), slot.candidates
    unlisted = declines(answer) if candidates else agrees(answer)
    if slot.text and (unlisted or (answer == slot.text and not slot.known)):
        return as_written(slot.text)
    part = re.sub(r"(?:の(?:ほう|方|こと))?(?:です|だよ|で(?:お願いします)?)?[。.!]{0,9}$", "", answer).lower()
    part = POINTING.sub("", part)
    for fits in (
        [c for c in candidates if c.label == answer or agrees(answer)],
        [c for c in candidates if c.label.lower().replace("株式会社", "") == part],
        [c for place, c in enumerate(candidates, 1) if place == _place(part)],
        [c for c in candidates if len(part) >= 2 and part in c.label.lower()],
    ):
        if len(fits) == 1:
            return fits[0].company
    return None


async def completed(turn: Turn, slot: Slot) -> str | None:
    """The candidate that the answer completes ("Nomura", "securities"), or else the only one in that industry."""
    part = POINTING.sub("", turn.text.strip(" 。.!")).lower()
    if not (slot.candidates and 2 <= len(part) <= 40):
        return None
    company = slot_of(await turn.call(RESOLVE_COMPANY, name=f"{slot.text} {part}")).company
    fits = [c for c in slot.candidates if c.company == company]
    fits = fits or [c for c in slot.candidates if part in " ".join(term(c.industry).to_json().values()).lower()]
    return fits[0].company if len(fits) == 1 else None
