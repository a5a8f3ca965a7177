"""Translations stay in the reader's language, and Japanese buttons have one."""

import pytest

from agent.graph import load_skills
from pages.widgets.turns.choices import translated

BUTTONS = [phrase for skill in load_skills() for phrase in skill.buttons]


def test_tapping_buttons_leaves_translations_in_the_language_last_written(model_assistant, user):
    def chat(text):
        data = model_assistant.chat(user, text, user).data
        assert "スキップ" in data["choices"]
        return [language for language, words in data["translation"].items() if words], data.get("reader")

    assert chat("我想练习面试") == (["zh"], None)
    assert chat("スキップ") == chat("スキップ") == (["zh"], "zh")
    assert model_assistant.replays.one(model_assistant.thread(user, user), 3)["changed"] == []
    assert chat("hint") == (["en"], None)
    assert chat("スキップ") == (["en"], "en")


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
