"""The intents about employers. Rating and comparison read a message in the same way, and differ in their card."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ...phrase import Phrase
from ...skill import Skill
from . import questions, removal
from .facts import in_words
from .flow import run
from .hints import weigh
from .names import DISCUSSED
from .own import undo
from .request import COMPARISON, RATING
from .search import skill as search
from .search.query import KEY
from .tools import CANCEL_COMPANY_JOB, COMPANY_DATA_STATUS
from .wording import COMPARE_THEM, METRICS, RATE_IT


def _end_jobs(call_tool: Callable[..., Any]) -> None:
    while jobs := call_tool(COMPANY_DATA_STATUS).jobs:  # it lists only the latest
        for job in jobs:
            call_tool(CANCEL_COMPANY_JOB, id=job.id, discard=True)


def _skill(intent: str, title: Phrase, when: str, examples: list[str], starter: Phrase | None = None) -> Skill:
    return Skill(
        intent=intent,
        title=title,
        when=when,
        examples=examples,
        example_file=Path(__file__).with_name(f"{intent.removeprefix('company.')}_examples.txt"),
        run=partial(run, intent=intent),
        buttons=[
            questions.YES,
            questions.NO,
            questions.NONE,
            removal.COMMAND,
            COMPARE_THEM,
            RATE_IT,
            *METRICS.values(),
        ],
        state=[DISCUSSED, KEY],
        hint=partial(weigh, intent=intent),
        starter=starter,
        in_words=in_words,
        reads=True,
        undo=partial(undo, intent=intent),
        release=_end_jobs,
    )


SKILL = (
    _skill(
        COMPARISON,
        Phrase("企業比較", "Company comparison", "企业比较"),
        "The user wants two or more employers compared, help choosing between them, or follows up on a comparison.",
        [
            "キヤノンとニコン、就職するならどっち？",
            "さっきの会社を比較してください",
            "花王和资生堂哪家更适合应届生",
            "Compare Denso and Aisin as employers",
        ],
        Phrase("ソニーと日立と富士通を比較して", "Compare Sony, Hitachi and Fujitsu", "比较一下索尼、日立和富士通"),
    ),
    _skill(
        RATING,
        Phrase("企業評価", "Company rating", "企业评价"),
        "The user asks about an employer as a place to work (pay, hours, hiring, a figure they heard), follows up on "
        "one, gives their offer or a figure to use, or removes such a figure; not a feeling, a practice "
        "sentence, a date to save, news of their application, interview preparation or a text to write that only "
        "mentions a company.",
        [
            "デンソーは就職先としてどうですか",
            "任天堂の平均年収と残業を教えて",
            "あさって花王の説明会に行きます",
            "B社は初任給24万円、残業は月15時間",
            "在佳能上班待遇好吗",
            "What is it like to work at Fujitsu?",
        ],
    ),
    search.SKILL,
)
