import re

from hypothesis import given
from hypothesis import strategies as st

from pages.widgets.markdown import to_html
from pages.widgets.reading import annotated

TEXT = "学生が面接を受ける"


def ruby(html):
    return re.findall("<ruby>(.*?)<rt>(.*?)</rt></ruby>", html)


def without_help(html):
    return re.sub(r"<rt>.*?</rt>|</?(?:ruby|span|div)\b[^>]*>", "", html)


def test_off_all_and_above_the_level():
    assert ruby(annotated(TEXT, "off", "N4")) == []
    assert ruby(annotated(TEXT, "all", "N4")) == [("学生", "がくせい"), ("面接", "めんせつ"), ("受", "う")]
    assert ruby(annotated(TEXT, "above_level", "N4")) == [("面接", "めんせつ")]
    assert ruby(annotated(TEXT, "above_level", "N2")) == []


def test_words_above_the_level_are_marked_without_furigana_too():
    assert re.findall("mg-above[^>]*>(.*?)<", annotated(TEXT, "off", "N4")) == ["面接"]


def test_chinese_gets_no_japanese_readings():
    assert ruby(annotated("意味は**这个问题**です", "all", "N4")) == [("意味", "いみ")]


PIECES = [
    "これは**「敬語」**です",
    "年収300~400万",
    ":smile: -> $1$",
    "<b>三本</b>",
    "![写真](https://example.com/a.png)",
]


@given(st.lists(st.sampled_from([*PIECES, "\n", "- ", '"', "&", "`漢字`", "3", "日", "*", "😀", "|"]), max_size=8))
def test_reading_help_changes_nothing_else_in_a_reply(pieces):
    text = "".join(pieces)
    assert without_help(annotated(text, "all", "N5")) == to_html(text)
