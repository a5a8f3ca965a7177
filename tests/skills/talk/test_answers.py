"""Questions, role-play, quizzes, and the model's say over the rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading.language import language_of
from agent.skills.talk import cues, lookup, practice
from agent.skills.talk.replies import OFFER
from tests.skills.talk.test_talk import Chat, prompt
from tests.support.app import eventually

CHINESE = (
    "「ために」表示说话人的目的。\n\n- 日本で働くために、毎日日本語を勉強しています。\n- 忘れないようにメモします。"
)
ENGLISH = "Use 「ために」 for a goal that you control.\n\n- 日本で働くために、毎日日本語を勉強しています。"
JAPANESE = "「ために」は目的を表します。英語の in order to に近いです。\n\n- 件名：会議日程変更\n- 毎日勉強しています。"


@pytest.mark.parametrize(
    ("text", "asked_in", "language"),
    [
        (CHINESE, "zh", "zh"),
        (ENGLISH, "en", "en"),
        (ENGLISH, "ja", "en"),
        (JAPANESE, "ja", "ja"),
        (JAPANESE, "zh", "ja"),
        ("这两个词的区别在于说话人能不能控制结果，前者可以。比如：合格できるように勉強します。", "ja", "zh"),
        ("Please hand it in.", "ja", "en"),
    ],
)
def test_examples_do_not_decide_an_answers_language(text, asked_in, language):
    assert language_of(text, asked_in) == language


@given(st.text(st.sampled_from("「」あア漢这 a1２十問\n：-"), max_size=40))
def test_any_text_has_a_language_and_a_count(text):
    assert language_of(text, "en") in ("ja", "en", "zh") and cues.questions_wanted(text) >= 0


def test_an_answer_stands_alone_in_its_own_language(model_assistant, endpoint, user):
    needless = {"original": "私は猫を好きです。", "corrected": "私は猫が好きです。"}
    endpoint.queue({"kind": "answer", "reply": ENGLISH, "corrections": [needless], "unverified": True})
    data = Chat(model_assistant, user).say("Translate this into English for me please:\n私は猫を好きです。")
    assert (data["text"], data["language"], data["translation"]) == (ENGLISH, "en", {})
    assert (data["suggestion"], data["corrections"], data["checked_by"]) == ("", [], None)
    assert data["notice"]["en"].startswith("Unverified") and len(endpoint.requests) == 1


@pytest.mark.parametrize("with_model", [False, True])
def test_a_sad_question_gets_no_song(assistant, model_assistant, endpoint, user, with_model):
    endpoint.queue({"kind": "answer", "reply": "つらいですね。まず先生に相談しましょう。", "emotion": "sad"})
    chat = Chat(model_assistant if with_model else assistant, user)
    text = chat.say("とても悲しいです。どうすればいいですか？")["text"]
    assert "つらいですね" in text and OFFER.ja not in text and chat.context["awaiting"] is None


def test_the_model_sees_the_rules_findings_and_can_overrule_one(model_assistant, endpoint, user):
    chat = Chat(model_assistant, user)
    endpoint.queue({"suggestion": "", "overruled": [1, 9]})
    data = chat.say("陶器の猫があります。とても可愛いでした。")
    assert "1. 陶器の猫があります。 → 陶器の猫がいます。" in prompt(endpoint.requests[-1])
    assert [(each["corrected"], each["by"]) for each in data["corrections"]] == [("とても可愛かったです。", "rule")]
    notes = eventually(lambda: model_assistant.notebook.notes(user))
    assert [note.back for note in notes] == ["とても可愛かったです。"]
    chat.say("Explain the first correction")
    assert "Correction 1 (by a rule): とても可愛いでした。 → とても可愛かったです。 " in prompt(endpoint.requests[-1])


def test_a_role_holds_the_conversation_corrects_and_ends_when_told(model_assistant, endpoint, user):
    chat = Chat(model_assistant, user)
    endpoint.queue({"kind": "start_role", "role": "大家"}, {"emotion": "sad"}, {"kind": "answer"})
    assert chat.say("Let's role-play. You are my landlord")["role"] == "大家"
    line = chat.say("来週の金曜までに書類を提出します。昨日は忙しいでした。")
    assert "you play: 大家" in prompt(endpoint.requests[-1]) and OFFER.ja not in line["text"]
    assert (line["role"], line["corrections"][0]["corrected"]) == ("大家", "昨日は忙しかったです。")
    assert chat.say("What does 敷金 mean?")["role"] == "大家"
    assert "role" not in chat.say(line["choices"][0]) and len(endpoint.requests) == 3
    assert model_assistant.state(chat.thread)["role_play"] == {}


def test_the_model_ends_a_role_play_in_any_words(model_assistant, endpoint, user):
    chat = Chat(model_assistant, user)
    endpoint.queue({"kind": "start_role", "role": ""}, {"kind": "end_role"})
    assert chat.say("病院のロールプレイをしましょう")["role"]
    assert "role" not in chat.say("That will do for today") and "role" not in chat.say("こんにちは")


def test_only_a_quiz_pays_for_the_notes(model_assistant, endpoint, user):
    model_assistant.notebook.save_word(user, "敷金", "しききん", "deposit")
    chat = Chat(model_assistant, user)
    endpoint.queue({"kind": "chat"}, {"kind": "quiz"}, {"kind": "quiz"})
    for text in ("こんにちは", "Quiz me on my words", "明日までにレポートを提出します"):
        assert chat.say(text)["corrections"] == []
    assert ["敷金 | しききん | deposit" in prompt(request) for request in endpoint.requests] == [False, True, True]


def test_a_model_that_was_not_shown_the_notes_can_ask_for_them(model_assistant, endpoint, user):
    model_assistant.notebook.save_word(user, "敷金", "しききん", "deposit")
    endpoint.queue({"kind": "quiz", "reply": ""}, {"kind": "quiz", "reply": "1. 敷金"})
    assert Chat(model_assistant, user).say("保存した単語を練習したいです")["text"] == "1. 敷金"
    assert ["deposit" in prompt(request) for request in endpoint.asking_for("reply")] == [False, True]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("How do you read 予約?", "reservation"),
        ("Write a thank-you note to my teacher", "check a sentence"),
        ("敬語の使い方を説明して", "check a sentence"),
        ("病院のロールプレイをしよう", "role-play"),
    ],
)
def test_with_no_model_a_question_is_told_so(assistant, user, text, offered):
    data = Chat(assistant, user).say(text)
    assert "needs a chat model" in data["translation"]["en"] and offered in data["translation"]["en"]
    assert practice.question_in(data["text"]) is None and "role" not in data


@pytest.mark.parametrize(
    "question", ["「約束」怎么读", "約束ってどういう意味ですか", "What does 約束 mean?", "翻译：約束"]
)
def test_a_gloss_is_of_the_word_asked_about(question):
    [found] = lookup.glosses(question)
    assert found.en.startswith("- **約束**（やくそく）") and "promise" in found.en


def test_with_no_model_a_quiz_is_asked_and_marked(assistant, user):
    chat = Chat(assistant, user)
    assert "nothing to ask" in chat.say("Quiz me")["translation"]["en"]
    assistant.notebook.save_word(user, "敷金", "しききん", "deposit")
    assistant.notebook.save_word(user, "ゼミ", "", "seminar")
    chat.say("映画は面白いでした。")
    eventually(lambda: len(assistant.notebook.notes(user)) == 3)
    answers = {
        "「敷金」の": "シキキン",
        "「seminar」は": "スキップ",
        "「映画は面白いでした。」": "映画は面白かったです",
    }
    replies = [chat.say("ノートからクイズを出して")]
    for _ in range(3):
        question = replies[-1]["text"].splitlines()[-1]
        replies.append(chat.say(next(answer for asked, answer in answers.items() if asked in question)))
    assert "2 of 3 right" in replies[-1]["translation"]["en"] and chat.context["pending"] == {}
    assert any("ノートの答えは「ゼミ」" in reply["text"] for reply in replies)
    assert "1/2" in chat.say("Quiz me with two questions")["text"]
    assert assistant.chat(user, "来週の金曜までにレポートを出す", chat.thread_id).intent == "kadai.reminder"


@pytest.mark.parametrize(("answer", "right"), [("楽しかったです", 1), ("楽しいでした", 0), ("昨日の映画", 0)])
def test_the_corrected_part_alone_is_a_right_answer(assistant, user, answer, right):
    chat = Chat(assistant, user)
    chat.say("昨日の映画は楽しいでした。")
    eventually(lambda: assistant.notebook.notes(user))
    chat.say("Quiz me")
    assert f"{right} of 1 right" in chat.say(answer)["translation"]["en"]


@pytest.mark.parametrize("which", ["assistant", "model_assistant"])
@pytest.mark.parametrize(
    "text", ["forget that im allergic to peanuts", "神戸に住んでいることは忘れてください", "请忘掉我对花生过敏"]
)
def test_a_wish_to_forget_is_told_where_to_do_it(request, user, which, text):
    assert "まだ残っています" in Chat(request.getfixturevalue(which), user).say(text)["text"]


def test_facts_beside_a_request_are_acknowledged_with_no_model(assistant, user):
    assert "覚えておきます" in Chat(assistant, user).say("我叫小王，在早稻田读经济，日语N2，解释请用中文")["text"]
