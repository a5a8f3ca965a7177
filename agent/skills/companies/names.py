"""Which employers a message means, asking when that is unclear and resuming on the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...phrase import Phrase
from ...skill import Reply, StateKey
from ...text.answers import is_yes
from ...text.folding import normal_width
from ...text.numbers import HAN_NUMBER, ORDINALS, number
from ...turn import Turn
from .terms import term
from .wording import Json

RATING, COMPARISON = "company.rating", "company.comparison"
REMEMBERED = 10
DISCUSSED = StateKey(
    "companies_discussed",
    Phrase("話題の企業", "Companies discussed", "聊过的公司"),
    show=("name", "industry", "overall"),
)

_TOPICS = {
    r"年収|給料|給与|待遇|工资|薪资|薪水|年薪|年收|salar|\bpay": ("average_salary",),
    r"初任給|起薪|starting": ("starting_salary",),
    r"残業|加班|overtime|hours": ("overtime_hours", "scheduled_overtime_hours"),
    r"有給|有休|休み|休日|休暇|年假|假期|休假|paid leave|holiday|vacation": (
        "paid_leave_rate",
        "paid_leave_days",
        "annual_holidays",
    ),
    r"女性|women|gender": ("women_managers", "women_pay_ratio"),
    r"年齢|年龄|\bage\b": ("average_age",),
    r"勤続|離職|安定|工龄|离职|稳定|tenure|turnover|stab": ("average_tenure", "graduate_turnover"),
    r"従業員|社員数|規模|员工|规模|employees|how big": ("employees", "group_employees"),
    r"将来性|成長|前景|prospects|growth": ("salary_growth", "staff_growth"),
}
_FIGURE = re.compile(
    r"(?i)(?:初任[給给]|月給|基本給|年収|年俸|給[料与]|残業|有[給休]|休日|平均年[齢龄]|勤続|離職率|管理職"
    r"|従業員|社員数|起薪|[月年]薪|年收|工资|薪[资水]"
    r"|加班|年假|员工|salary|\bpays?\b|overtime|paid leave|holidays|tenure|turnover|average age)[^。?]{0,16}\d"
    r"|\d[^。?]{0,20}(?:overtime|salary|paid leave|holidays|days off|employees)"
    r"|(?:salary|pay|overtime) (?:at|of|for) [^.?]{1,40} is (?:about |around )?¥?\d"
)
_NONE_OF_THESE = "どれでもない"
_NEITHER = re.compile(
    r"(?i)どれでもない|どちらでもない|どれも違|都不是|^(?:none|neither)\b|^(?:いいえ|違う|違います|不是|no)\W*$"
)
_POINTING = re.compile(r"(?i)^the | one$|的?那[个家]$|の(?:ほう|方|やつ)$")
# A name that ends like this is an employer's even when no list holds it.
_TRADE = re.compile("(?:商店|商事|商会|製作所|工業|産業|建設|電機|銀行|証券|物産|工務店|科技|集团|システムズ?|テック)$")
LEAVES_OUT = re.compile(
    r"(?i)外して|除いて|抜いて|抜きで|去掉|除了|排除|\b(?:remove|drop|without|leave out|take out)\b"
)
ADDS = re.compile(r"(?i)加え|入れて|追加|也加|加[进上入]|\b(?:add|include)\b")
_PLACE = re.compile(
    rf"第?(\d\d?)(?:番目?|つ目|个)?"
    rf"|(?:the )?(?:最初|一番上|({'|'.join(ORDINALS)})|第({HAN_NUMBER})|({HAN_NUMBER})番)(?:目|の|个| one)*"
)
_NOT_A_NAME = re.compile(
    r"(?i)[?]|わから|分から|ない$|まだ|やめ|いいや|ありがと|こんに?[ちば]|おはよ|你好|教えて|不知道|没有|算了|谢谢"
    r"|\b(?:i|you|know|nothing|never|thanks|hello|hi|any)\b"
)


def discussed(turn: Turn) -> list[dict[str, Any]]:
    """Oldest first. The inspector lets people edit the state, so an item may have only a name."""
    return [item for item in turn.state.get(DISCUSSED.name) or [] if isinstance(item, dict) and item.get("name")]


def handle(item: Json) -> str:
    """What the tools take for a company that has been settled on."""
    id = item.get("id") or ""
    return f"name:{item['name']}"[:200] if id.startswith("name:") else id or str(item["name"])


def remembering(turn: Turn, companies: Sequence[Json]) -> dict[str, Any]:
    new = [
        {"name": c["name"], "id": c["id"], "industry": c["industry"], "overall": c["rating"]["overall"]}
        for c in companies
    ]
    taken = {item[field] for item in new for field in ("id", "name")}
    older = [item for item in discussed(turn) if item.get("id") not in taken and item["name"] not in taken]
    return {DISCUSSED.name: [*older, *new][-REMEMBERED:]}


def topics(text: str) -> list[tuple[str, ...]]:
    """For each thing asked about, the metrics that answer it."""
    return [metrics for words, metrics in _TOPICS.items() if re.search(words, text, re.IGNORECASE)]


def states_figures(text: str) -> bool:
    return _FIGURE.search(normal_width(text)) is not None


@dataclass(frozen=True)
class Request:
    """What the user asked, which may be some turns back, and a slot for each employer named in it."""

    text: str
    slots: list[dict[str, Any]]

    @property
    def companies(self) -> list[str]:
        return list(dict.fromkeys(slot["company"] for slot in self.slots if slot["company"]))

    def question(self, intent: str) -> Reply | None:
        """Asks about the first name that is still open."""
        slot = next((slot for slot in self.slots if not slot["company"]), None)
        if slot is None:
            return None
        text = Phrase(
            "「{name}」はどの会社のことですか？ {options}",
            "Which company do you mean by “{name}”? {options}",
            "“{name}”指的是哪家公司？{options}",
        )
        labels = [candidate["label"] for candidate in slot["candidates"]]
        choices = labels if slot["known"] and len(labels) > 1 else [*labels, _NONE_OF_THESE]
        return self.asking(intent, text.format(name=slot["text"], options=" / ".join(labels)), choices)

    def asking(self, intent: str, text: Phrase, choices: Sequence[str] = ()) -> Reply:
        empty: dict[str, Any] = (
            {"company_name": None, "company_description": None, "company_rating": None}
            if intent == RATING
            else {"companies_to_compare": [], "comparison_report": None, "comparison_data": []}
        )
        return Reply(text, empty, choices=choices, awaiting=intent, pending={"text": self.text, "slots": self.slots})


def _slot(named: Json) -> dict[str, Any]:
    names = [candidate["name"] for candidate in named["candidates"]]
    candidates = [
        {
            "company": handle(c),
            "industry": c["industry"],
            "label": c["name"] if names.count(c["name"]) == 1 else f"{c['name']} {c['address'][:8]} ({c['id']})",
        }
        for c in named["candidates"]
    ]
    company = handle(named["company"]) if named["company"] else None
    return {"text": named["text"], "company": company, "known": named["known"], "candidates": candidates}


def _open_slot(turn: Turn) -> Json | None:
    return next((slot for slot in turn.pending.get("slots", []) if not slot["company"]), None)


def _agrees(text: str) -> bool:
    return is_yes(text, "check") or re.fullmatch(r"それ(?:です)?\W*", text) is not None


def _place(words: str) -> int | None:
    """The place in the list that "2", "第二个" or "the second" names."""
    match = _PLACE.fullmatch(words)
    return number(next(filter(None, match.groups()), "1")) if match else None


def _chosen(slot: Json, answer: str) -> str | None:
    """The candidate that the answer picks: by its label, its place in the list, or a part of its name."""
    answer, candidates = normal_width(answer).strip(), slot["candidates"]
    if _NEITHER.search(answer) or (answer == slot["text"] and not slot["known"]):
        return f"name:{slot['text']}"
    part = re.sub(r"(?:の(?:ほう|方|こと))?(?:です|だよ|で(?:お願いします)?)?[。.!]*$", "", answer).lower()
    part = _POINTING.sub("", part)
    for fits in (
        [c for c in candidates if c["label"] == answer or _agrees(answer)],
        [c for c in candidates if c["label"].lower().replace("株式会社", "") == part],
        [c for place, c in enumerate(candidates, 1) if place == _place(part)],
        [c for c in candidates if len(part) >= 2 and part in c["label"].lower()],
    ):
        if len(fits) == 1:
            return str(fits[0]["company"])
    return None


def _industry_names(candidate: Json) -> str:
    return " ".join(term(candidate.get("industry", "")).to_json().values()).lower()


async def _completed(turn: Turn, slot: Json) -> str | None:
    """The candidate that the answer completes ("Nomura", "securities"), or else the only one in that industry."""
    part = _POINTING.sub("", turn.text.strip(" 。.!")).lower()
    if not 2 <= len(part) <= 40:
        return None
    named = await turn.call("resolve_company", name=f"{slot['text']} {part}")
    company = handle(named["company"]) if named["company"] else None
    fits = [c for c in slot["candidates"] if c["company"] == company]
    fits = fits or [c for c in slot["candidates"] if part in _industry_names(c)]
    return str(fits[0]["company"]) if len(fits) == 1 else None


def answers_question(turn: Turn) -> bool:
    slot = _open_slot(turn)
    return slot is not None and _chosen(slot, turn.text) is not None


async def understand(turn: Turn, intent: str) -> Request:
    earlier, slot = list(turn.pending.get("slots", [])), _open_slot(turn)
    # A rating asked for after "compare it with which?" is a new request, not one about the first company.
    resuming = turn.awaited in (RATING, COMPARISON) and "slots" in turn.pending
    resuming = resuming and (slot is not None or intent in (turn.awaited, COMPARISON))
    if resuming and slot and (company := _chosen(slot, turn.text) or await _completed(turn, slot)):
        return Request(turn.pending["text"], [{**s, "company": company} if s is slot else s for s in earlier])

    text = turn.text[:1500]
    mentions = (await turn.call("find_companies", text=text, guess=True))["mentions"]
    if discussed(turn) and not resuming:
        mentions = [mention for mention in mentions if not _is_follow_up(mention, text)]
    slots = [_slot(mention) for mention in mentions]
    points = _agrees(text) or _POINTING.search(text)
    if resuming and slot and points and not any(mention["known"] for mention in mentions):
        return Request(turn.pending["text"], earlier)
    bare = len(text) <= 40 and not (_NOT_A_NAME.search(text) or _agrees(text) or topics(text))
    if bare and not any(mention["sure"] or mention["related"] for mention in mentions):
        slots = await _whole_names(turn, text, any_name=resuming) or slots
    if not resuming or (slot and len(slots) != 1) or len(slots) > 1:
        return Request(text, slots)
    if slot:
        return Request(turn.pending["text"], [{**slots[0], "text": s["text"]} if s is slot else s for s in earlier])
    return Request(turn.pending["text"] if bare else text, [*earlier, *slots])


async def _whole_names(turn: Turn, text: str, any_name: bool) -> list[dict[str, Any]]:
    """A message that is only a name, or a list of them. Unless we asked for one, a list must hold it."""
    names = [re.sub(r"(?:です|だよ)?[。.!！ ]*$", "", name).strip() for name in re.split(r"[、,，]| and ", text)]
    found = [await turn.call("resolve_company", name=name) for name in names[:6] if re.search(r"\w", name)]
    return [_slot(named) for named in found if any_name or named["known"]]


def _is_follow_up(mention: Json, text: str) -> bool:
    """In "社員寮は？" the subject is something about the last company, not a new one."""
    rest = normal_width(text)[mention["end"] :]
    unlisted = not (mention["sure"] or mention["known"] or mention["related"] or mention["text"].isascii())
    unlisted = unlisted and not _TRADE.search(mention["text"])
    return unlisted and re.fullmatch(r"(?:[はも]|って|について)?(?:どう.*|教えて.*|怎么样|如何)?\W*", rest) is not None
