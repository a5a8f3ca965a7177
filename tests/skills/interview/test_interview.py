import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.skills.interview.bank import literal
from agent.skills.interview.progress import LONGEST_KEPT, MOST_QUESTIONS
from agent.skills.interview.rules import asks_for_practice, request_in
from agent.skills.interview.skill import SKILL
from pages.widgets.markdown import to_html
from tests.support.endpoint import Answer

INTRODUCTION = "はじめまして。リンと申します。大学で経済学を勉強しています。"
MOTIVE = "僕は貴社の製品がめっちゃ好きだからです。"
EXAMPLE = "去年のインターンは面白いでした。"


def hold(assistant, user, *messages, thread=None):
    outcomes = []
    for message in messages:
        outcomes.append(assistant.chat(user, message, thread))
        assert outcomes[-1].status == "done", outcomes[-1].error
        thread = outcomes[-1].thread_id
    return outcomes


@pytest.mark.parametrize(
    "text",
    [
        *[
            "終了",
            "やめます",
            "もうやめたいです",
            "すみません、今日はここまでにします。",
            "終わりにしましょう",
            "面接を終了する",
        ],
        *["用事ができたので面接をやめたいです", "面接はやめて、曲を教えて", "疲れたのでやめます", "レポートを見せて"],
        *["stop", "Sorry, I want to quit.", "Can we end the interview here?", "I'm done", "That's enough, thanks"],
        *["结束", "我不想练了", "结束面试吧", "抱歉，今天到这里吧", "退出"],
    ],
)
def test_a_way_out(text):
    assert request_in(text) == "stop"


@pytest.mark.parametrize(
    "text",
    [
        *[
            "アルバイトをやめました。",
            "途中でやめることはしません",
            "以上で自己紹介を終わります。",
            "よろしくお願いします",
        ],
        *[
            "練習をやめたいと思いましたが、続けました。",
            "仕事が終わりました",
            "今の会社をやめたいです",
            "はい",
            "ありがとうございます",
        ],
        *["I never quit.", "I want to stop climate change", "I work on the front end", "项目结束后我学到了很多"],
    ],
)
def test_an_answer_that_mentions_ending_is_an_answer(text):
    assert request_in(text) is None


@given(st.text(st.sampled_from("a*_`[]()<>&amp;#\\!あ"), min_size=1))
def test_a_quote_stands_as_typed(text):
    assert to_html(f"「{literal(text)}」", str) == f"<p>「{text}」</p>\n"


def test_three_questions_a_follow_up_and_a_report(assistant, user):
    *questions, report = hold(assistant, user, "模擬面接を3問お願いします", INTRODUCTION, MOTIVE, EXAMPLE)
    assert [(each.data["number"], each.data["follow_up"]) for each in questions] == [(1, False), (2, False), (3, True)]
    assert MOTIVE.rstrip("。") in questions[2].data["text"] and "経験" in questions[2].data["question"]
    assert all(heading in report.data["text"] for heading in ("内容", "長さ", "敬語"))
    assert {each["corrected"] for each in report.data["corrections"]} == {
        "私は御社の製品がとても好きだからです。",
        "去年のインターンは面白かったです。",
    }
    quotes = [found["quote"] for points in report.data["report"].values() for found in points]
    assert all(quote in INTRODUCTION + MOTIVE + EXAMPLE for quote in quotes)
    assert [found["characters"] for found in report.data["report"]["length"]] == [30, 20, 16]
    assert [to_html(report.data["translation"][language]).count("<li>") for language in ("en", "zh")] == [8, 8]
    assert assistant.chat(user, "こんにちは", report.thread_id).intent == "talk"


def test_answers_about_songs_dates_and_companies_stay_in_the_interview(assistant, user):
    answers = [
        "おすすめの曲は夜に駆けるです",
        "明日までにレポートを提出します",
        "トヨタとソニーを比較しました",
        "ないです",
    ]
    outcomes = hold(assistant, user, "面接の練習をしたいです", *answers)
    assert [(each.intent, each.data["number"]) for each in outcomes] == [("interview.practice", n) for n in range(1, 6)]
    assert "質問はありますか" in outcomes[-1].data["question"]


def test_a_hint_repeats_a_skip_moves_on_and_leaving_reports_what_was_said(assistant, user):
    _, hint, skipped, _, report = hold(assistant, user, "mock interview please", "hint", "跳过", MOTIVE, "stop")
    assert (hint.data["number"], skipped.data["number"]) == (1, 2)
    assert [found["number"] for found in report.data["report"]["content"]] == [2]


def test_praise_quotes_the_sentence_that_earned_it(assistant, user):
    report = hold(assistant, user, "模擬面接を1問", "私は中国の南の町から来ました。経済を勉強しています。")[-1]
    [found] = report.data["report"]["content"]
    assert found["quote"] == "経済を勉強しています。" and "what you study" in found["comment"]["en"]


def test_leaving_at_once_invents_no_report(assistant, user):
    assert "report" not in hold(assistant, user, "我想练习面试", "结束")[-1].data


@pytest.mark.parametrize(
    ("request_", "total", "company"),
    [
        ("Give me a three-question mock interview", 3, None),
        ("模拟面试，两个问题", 2, None),
        ("模擬面接をして。質問は４つで", 4, None),
        ("明日3時のバイトの面接の練習をしたい", 5, None),
        ("任天堂の模擬面接を100問", MOST_QUESTIONS, "任天堂"),
        ("Mock interview for Acme Robotics", 5, "Acme Robotics"),
    ],
)
def test_the_request_sets_the_length_and_the_company(assistant, user, request_, total, company):
    data = hold(assistant, user, request_)[0].data
    assert (data["total"], data["company"]) == (total, company)


def test_the_company_discussed_last_is_the_employer(assistant, user):
    *_, motive = hold(assistant, user, "トヨタの年収は？", "任天堂の年収は？", "面接の練習をしたいです", INTRODUCTION)
    assert "任天堂" in motive.data["question"]


def test_the_longest_interview_repeats_no_question_and_stays_bounded(assistant, user):
    answer = "頑張りました。" * 300
    outcomes = hold(assistant, user, "模擬面接を12問", *[answer] * MOST_QUESTIONS)
    assert len({each.data["text"] for each in outcomes}) == MOST_QUESTIONS + 1
    assert outcomes[-1].data["report"]["length"][0]["characters"] == len(answer) > LONGEST_KEPT
    assert outcomes[-1].data["report"]["length"][0]["verdict"] == "long"


def test_a_model_words_the_questions_but_cannot_invent_a_quote(model_assistant, endpoint, user):
    real = {"quote": "「経済学を勉強」", "about": "content", "comment": "専攻が分かります。", "translation": "Clear."}
    endpoint.queue(
        {"question": "よろしくお願いします。なぜ当社を選びましたか。"},
        {"question": "強みは何ですか。弱みは何ですか。"},
        {"points": [real, real | {"quote": "医学を勉強", "comment": "作り話です。"}]},
    )
    _, worded, two_at_once, report = hold(model_assistant, user, "模擬面接を3問", INTRODUCTION, MOTIVE, EXAMPLE)
    assert worded.data["text"] == "よろしくお願いします。なぜ当社を選びましたか。"
    assert "弱み" not in two_at_once.data["text"] and "経験" in two_at_once.data["text"]
    assert "「経済学を勉強」\n  専攻が分かります。" in report.data["text"]
    assert "医学" not in str(report.data) and "作り話" not in str(report.data)


def test_the_way_out_works_when_the_model_does_not(model_assistant, endpoint, user):
    thread = hold(model_assistant, user, "模擬面接をお願いします", MOTIVE)[-1].thread_id
    endpoint.script = lambda request: Answer(status=400)
    [report] = hold(model_assistant, user, "終了", thread=thread)
    assert "御社" in report.data["text"] and "no usable answer" in report.data["notice"]["en"]


@pytest.mark.parametrize(
    "text",
    [
        "明後日バイトの面接",
        "明天有面试",
        "面接の練習は大変でした",
        "I had a mock interview today",
        "面接の練習はしたくない",
    ],
)
def test_speaking_of_an_interview_starts_none(assistant, user, text):
    mention, deadline = hold(assistant, user, text, "来週の金曜までにレポートを出す")
    assert "question" not in mention.data or mention.intent != "interview.practice"
    assert deadline.intent == "kadai.reminder"


def test_every_example_asks_for_practice():
    assert [text for text in SKILL.all_examples() if not asks_for_practice(text)] == []


def test_a_bare_word_gets_an_offer_and_a_yes_starts(assistant, user):
    offer, first = hold(assistant, user, "面接", "うん")
    assert "number" not in offer.data and first.data["number"] == 1


def test_an_order_for_another_skill_is_not_taken_as_an_answer(assistant, user):
    first, aside = hold(assistant, user, "面接の練習をしたいです", "金曜のレポート、リマインドして")
    assert aside.data["question"] == first.data["question"] and "終了" in aside.data["text"]
