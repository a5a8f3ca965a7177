"""An interview on the user's own text, and a report that says each thing once."""

import pytest

from agent.phrase import Phrase
from agent.skills.interview.progress import Exchange
from agent.skills.interview.report import on_length, written_out
from agent.skills.interview.review import merged, point
from agent.skills.interview.rules import count_in
from tests.context.memory.test_in_the_prompt import ESSAY
from tests.skills.interview.test_interview import INTRODUCTION, MOTIVE, hold
from tests.skills.talk.test_talk import prompt


def test_every_question_digs_into_a_text_from_another_thread(model_assistant, endpoint, user):
    hold(model_assistant, user, ESSAY)
    opening = "センサーの設置場所はどう決めましたか。"
    endpoint.queue({"count": "3問", "focus": "水分センサーの研究", "question": opening})
    [first] = hold(model_assistant, user, "前の作文の研究について模擬面接を3問お願いします")
    assert first.data["question"] == opening
    for question in ("電池はどう見直しましたか。", "収穫はどう測りましたか。"):
        endpoint.queue({"question": question})
        [outcome] = hold(model_assistant, user, MOTIVE, thread=first.thread_id)
        asked = [sent for sent in map(prompt, endpoint.requests) if "You asked" in sent][-1]
        assert "収穫が二割" in asked.partition("Their own text")[2]
        assert (outcome.data["question"], outcome.data["follow_up"]) == (question, True)
    assert "one not yet asked about" in asked


def test_the_report_opens_with_the_verdict_and_drops_stock_praise(model_assistant, endpoint, user):
    comment = {"quote": "経済学を勉強", "about": "content", "comment": "専攻が分かります。"}
    endpoint.queue({"kind": "answer"}, {"points": [comment], "verdict": "全体によく話せています。"})
    _, report = hold(model_assistant, user, "模擬面接を1問", INTRODUCTION)
    assert report.data["text"].split("\n\n")[1] == "全体によく話せています。"
    assert [found["comment"]["ja"] for found in report.data["report"]["content"]] == ["専攻が分かります。"]


def test_points_on_one_quotation_are_merged():
    rule = point(1, "貴社が好きです。", Phrase.same("甲。"), better="御社が好きです。")
    same, part = point(1, "貴社が好きです", Phrase.same("乙。")), point(1, "好き", Phrase.same("丙。"))
    [found, elsewhere] = merged([rule], [same, part, part | {"number": 2}])
    assert (found["quote"], found["better"], found["comment"]["ja"]) == (rule["quote"], rule["better"], "乙。丙。")
    assert elsewhere["number"] == 2


@pytest.mark.parametrize(("count", "remarked"), [(30, True), (70, False), (380, False), (500, True)])
def test_length_is_remarked_on_only_when_clearly_off(count, remarked):
    found = on_length(1, Exchange(topic="effort", question="", answer=MOTIVE, characters=count))
    assert (f"{count}字" in written_out({"length": [found]}, 1).ja) == remarked


@pytest.mark.parametrize("text", ["每次问一个问题", "1問ずつ聞いて", "Ask one question at a time"])
def test_a_pace_is_no_count(text):
    assert (count_in(text), count_in(f"{text}。4問")) == ("", "4問")


@pytest.mark.parametrize("written", ["索尼", "ソニー"])
def test_the_employer_goes_by_its_japanese_name(model_assistant, endpoint, user, written):
    endpoint.queue({"company": written, "count": "一个问题"})
    [first] = hold(model_assistant, user, f"请给我做{written}的模拟面试，每次问一个问题")
    assert first.data["company"].startswith("ソニー") and first.data["total"] == 5
