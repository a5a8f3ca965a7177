"""The intent's declaration."""

from pathlib import Path

from ....phrase import Phrase
from ....skill import Skill
from ..request import SEARCH
from .flow import run
from .hints import weigh
from .query import KEY
from .wording import COMPARE_THREE, COMPARE_TWO, DROP, EXAMPLE, MORE, NAMES, RATE_FIRST, in_words

SKILL = Skill(
    intent=SEARCH,
    title=Phrase("企業検索", "Company search", "企业搜索"),
    when="The user wants employers found, listed or ranked by criteria (industry, place, pay, overtime), or narrows, "
    "sorts or extends such a list.",
    examples=[EXAMPLE.ja, EXAMPLE.en, EXAMPLE.zh],
    starter=Phrase("残業の少ないIT企業を探して", "Find IT companies with little overtime", "找加班少的IT公司"),
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    buttons=[EXAMPLE, MORE, COMPARE_TWO, COMPARE_THREE, RATE_FIRST, DROP, *NAMES.values()],
    state=[KEY],
    hint=weigh,
    in_words=in_words,
    reads=True,
)
