"""Translations stay in the reader's language, and Japanese buttons have one."""

import pytest

from agent.graph import load_skills
from pages.widgets.turns.choices import translated

BUTTONS = [phrase for skill in load_skills() for phrase in skill.buttons]


def test_chinese_lasts_through_japanese_buttons_until_english_is_written(model_assistant, endpoint, user):
    def asked_for(text):
        outcome = model_assistant.chat(user, text, user)
        prompt = str(endpoint.asking_for("reply")[-1]["messages"])
        return "zh" if "translations in Simplified Chinese" in prompt else "en", outcome.data.get("reader")

    assert asked_for("こんにちは") == ("en", None)
    assert asked_for("你好，今天天气很好") == ("zh", None)
    assert asked_for("いいえ、大丈夫です") == asked_for("OK") == ("zh", "zh")
    fork = model_assistant.travel.fork(model_assistant.thread(user, user), 4, {"history_summary": "要約"})
    assert model_assistant.state(fork)["context"]["reader"] == "zh"
    assert asked_for("Lovely weather today") == asked_for("こんばんは") == ("en", None)


@pytest.mark.parametrize(
    ("choice", "language", "expected"),
    [
        ("ヒント", "zh", "提示"),
        ("はい、お願いします", "en", "Yes, please"),
        ("上位2社を比較して", "en", "Compare the top two"),
        ("{奨学金}について調べて", "zh", "查一下{奨学金}"),
        ("業種の条件を外して", "zh", "去掉行业条件"),
        ("トヨタ自動車", "en", ""),
        ("再来一首", "zh", ""),
    ],
)
def test_a_button_is_translated_only_from_our_own_wording(choice, language, expected):
    assert translated(choice, BUTTONS, language) == expected
