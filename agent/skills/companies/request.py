"""What a message asks about employers: as the model or the rules read it, and as it waits for an answer."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ...reading.checks import Says, Translates
from .tools import Said

RATING, COMPARISON, SEARCH = "company.rating", "company.comparison", "company.search"
MAX_COMPANIES = 6

Action = Literal["rate", "compare", "answer", "store", "remove", "search"]
STATABLE = (
    *("offered_salary", "starting_salary", "average_salary", "overtime_hours", "paid_leave", "annual_holidays"),
    *("average_age", "average_tenure", "graduate_turnover", "women_managers", "employees"),
)


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def as_list(value: object) -> list[Any]:
    return [item for item in value if item] if isinstance(value, list) else [value] if value else []


Text = Annotated[str, BeforeValidator(_text)]
Picks = Annotated[
    bool,
    BeforeValidator(lambda value: value is True),
    Field(description="the user says what matters to them, or asks which is better"),
]


class Quoted(BaseModel):
    company: Text = ""
    metric: Text = Field(default="", json_schema_extra={"enum": [*STATABLE]})
    words: Text = Field(default="", description="the number with its unit, copied exactly from the message")


class Request(BaseModel):
    action: Action = "rate"
    companies: Annotated[list[Text], BeforeValidator(as_list)] = []
    figures: Annotated[list[Quoted], BeforeValidator(as_list)] = []
    picks: Picks = Field(default=False, exclude=True)
    answer: Annotated[Text, Says()] = Field(default="", description="in Japanese", exclude=True)
    translation: Annotated[Text, Translates("answer")] = Field(default="", description="of the answer", exclude=True)


class Prose(BaseModel):
    picks: Picks = False
    answer: Annotated[Text, Says()] = Field(default="", description="in Japanese")
    translation: Annotated[Text, Translates("answer")] = Field(default="", description="of the answer")


class Candidate(BaseModel):
    company: str
    label: str
    industry: str = ""


class Slot(BaseModel):
    """One employer of a request. `company` is what the tools take for it, once that is settled."""

    text: str
    company: str | None = None
    known: bool = True
    candidates: list[Candidate] = []


class Task(BaseModel):
    """A checked request. While a question about it is open, it is the `pending`."""

    text: str
    """What the user asked, which may be some turns back."""
    slots: list[Slot]
    action: Action | None = None
    """None in the state of the first release, which kept only the text."""
    figures: list[Said] = []
    """Each has the `text` of its slot as its name."""
    unconfirmed: bool = False
    """The figures are stored, or removed, only after a yes."""
    metrics: list[str] = []
    """Which of the user's figures to remove. Empty if they did not say."""

    @model_validator(mode="after")
    def _figures_have_slots(self) -> Self:
        if strays := {said.name for said in self.figures} - {slot.text for slot in self.slots}:
            raise ValueError(f"No slot has the text {sorted(strays)}, which figures name.")
        return self

    @property
    def companies(self) -> list[str]:
        return list(dict.fromkeys(slot.company for slot in self.slots if slot.company))

    @property
    def open_slot(self) -> Slot | None:
        return next((slot for slot in self.slots if not slot.company), None)

    @property
    def stores(self) -> bool:
        """Whether it has a figure to keep, and nothing left to ask."""
        settled = self.action == "store" and not (self.unconfirmed or self.open_slot)
        return settled and any(said.value is not None for said in self.figures)

    def request(self) -> Request:
        figures = [Quoted(company=said.name, metric=said.metric, words=said.words) for said in self.figures]
        return Request(action=self.action or "rate", companies=[slot.text for slot in self.slots], figures=figures)


class Focus(BaseModel):
    """The `pending` of an answer: the employers that a follow-up is about."""

    model_config = ConfigDict(validate_by_name=True)
    table: list[str] = Field(default=[], validation_alias=COMPARISON, serialization_alias=COMPARISON)
    one: list[str] = Field(default=[], validation_alias=RATING, serialization_alias=RATING)

    @classmethod
    def on(cls, companies: list[str]) -> "Focus":
        return cls(table=companies) if len(companies) > 1 else cls(one=companies)
