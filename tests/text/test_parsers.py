"""The small parsers: language, streamed JSON, Markdown, secrets."""

import json
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from agent.errors import ModelError
from agent.models.structured import FieldStream, parse
from agent.phrase import detect_language
from agent.text.secrets import redact
from pages.widgets.markdown import to_html


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("ja", ["来週の水曜までにレポート", "了解", "三菱商事", "YOASOBIの曲", "Mrs. GREEN APPLE をかけて"]),
        ("zh", ["作业ddl是明晚", "你好", "ユニクロ怎么样", "老师回了「では、あしたまでに出してください」怎么办"]),
        ("en", ["how is トヨタ as an employer", "7203"]),
    ],
)
def test_language(language, texts):
    assert {text: detect_language(text) for text in texts} == dict.fromkeys(texts, language)


@given(st.text(max_size=60), st.integers(1, 9), st.booleans())
def test_a_streamed_field_adds_up_to_its_value(reply, size, escaped):
    document = json.dumps({"reply": reply, "other": "x"}, ensure_ascii=escaped)
    stream = FieldStream("reply")
    pieces = [stream.feed(document[start : start + size]) for start in range(0, len(document), size)]
    assert "".join(pieces) == reply.strip()


class Shape(BaseModel):
    reply: str


@pytest.mark.parametrize("wrapped", ["{}", "```json\n{}\n```", "<think>a {{b}}</think>{}", "Here it is: {} Enjoy!"])
def test_an_object_is_found_in_its_wrapping(wrapped):
    assert parse(Shape, wrapped.format('{"reply": "はい"}')).reply == "はい"


@pytest.mark.parametrize("text", ["", "hello", '{"reply": ', '{"reply": 3}', "[1]"])
def test_anything_else_is_malformed(text):
    with pytest.raises(ModelError, match="malformed"):
        parse(Shape, text)


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


PIECES = ["**", "*", "![", "[", "](", ")", "<img src=x>", "javascript:x", "https://a.example/", "「語」", '"', "\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_markdown_can_neither_load_nor_run(text):
    for tag, attributes in Tags(to_html(text)).found:
        assert tag in {"p", "br", "em", "strong", "a", "ul", "li", "hr"}
        assert tag != "a" or attributes["href"] == "" or attributes["href"].startswith("https://")
        assert set(attributes) <= {"href", "target", "rel"}


def test_secrets_are_masked_at_any_depth_and_short_placeholders_are_not():
    value = {"a": ["key hunter2-hunter2", {"b": "none sk-" + "a" * 40}], "n": 1}
    assert redact(value, ["hunter2-hunter2", "none"]) == {"a": ["key [secret]", {"b": "none [secret]"}], "n": 1}
