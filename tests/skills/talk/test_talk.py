import json
import threading

import pytest

from agent.skills.talk import practice
from agent.skills.talk.replies import OFFER
from tests.support.app import eventually
from tests.support.endpoint import Answer


class Chat:
    def __init__(self, assistant, user, **preferences):
        self.assistant, self.user, self.thread_id = assistant, user, None
        assistant.save_preferences(user, **preferences)

    def say(self, text):
        outcome = self.assistant.chat(self.user, text, self.thread_id)
        assert (outcome.status, outcome.intent) == ("done", "talk"), (text, outcome)
        self.thread_id = outcome.thread_id
        return outcome.data

    @property
    def thread(self):
        return self.assistant.thread(self.user, self.thread_id)

    @property
    def context(self):
        return self.assistant.state(self.thread)["context"]


def prompt(request):
    return "\n".join(message["content"] for message in request["messages"])


def test_guided_practice_is_labelled_on_topic_at_the_level_and_translated(assistant, user):
    data = Chat(assistant, user, level="N2").say("昨日ラーメンを食べました。")
    question = practice.question_in(data["reply"])
    assert (question.topic, question.level) == ("food", "N2")
    assert data["notice"]["en"].startswith("Guided practice")
    assert data["reply_translation"]["zh"].endswith(question.text.zh)
    assert (data["corrections"], data["suggestion"], data["checked_by"]) == ([], "", "rules")


def test_questions_never_repeat_and_the_end_of_the_bank_is_admitted(assistant, user):
    chat = Chat(assistant, user, level="N5")
    replies = [chat.say("そうですね。")["reply"] for _ in range(61)]
    assert len({practice.question_in(reply) for reply in replies[:-1]} - {None}) == 60
    assert "全部使いました" in replies[-1]
    assert len(json.dumps(assistant.state(chat.thread)["practice_asked"])) < 600


def test_a_correction_is_in_the_users_language_and_kept_once_through_a_replay(assistant, user):
    chat = Chat(assistant, user, translation="zh")
    data = chat.say("こんにちは。私は猫を好きです。")
    [correction] = data["corrections"]
    assert (correction["original"], correction["corrected"]) == ("私は猫を好きです。", "私は猫が好きです。")
    assert "不用" in correction["reason"]
    assert data["suggestion"] == "こんにちは。私は猫が好きです。"
    assert assistant.travel.replay(chat.thread, 1).outcome.result().data["corrections"] == [correction]
    assert [note.back for note in eventually(lambda: assistant.notebook.notes(user))] == ["私は猫が好きです。"]


def test_business_register_quotes_casual_forms(assistant, user):
    assert Chat(assistant, user, politeness="business").say("週末はめっちゃ寝た。")["casual_forms"] == [
        "めっちゃ",
        "寝た",
    ]


@pytest.mark.parametrize("with_model", [False, True])
def test_low_spirits_get_an_offer_of_music_that_can_be_declined(assistant, model_assistant, endpoint, user, with_model):
    endpoint.script = lambda request: {"emotion": "lonely", "intent": "talk"}
    chat = Chat(model_assistant if with_model else assistant, user)
    offer = chat.say("最近ちょっと寂しいです")
    assert offer["text"].endswith(OFFER.ja) and offer["translation"]["en"].endswith(OFFER.en)
    assert (chat.context["last_emotion"], chat.context["awaiting"]) == ("lonely", "music.recommend")
    assert OFFER.ja not in chat.say(offer["choices"][1])["text"]
    assert chat.context["awaiting"] is None


def test_a_question_about_a_sentence_gets_the_rules_answer(assistant, user):
    chat = Chat(assistant, user)
    assert chat.say("「面白いでした」は正しいですか？")["corrections"][0]["corrected"] == "面白かったです"
    assert "ルールでは" in chat.say("「面白かったです」は正しいですか？")["text"]


def test_courtesies_are_returned(assistant, user):
    chat = Chat(assistant, user)
    assert chat.say("早上好")["text"].startswith("おはようございます")
    assert chat.say("thanks!")["text"].startswith("どういたしまして")
    assert practice.question_in(chat.say("おやすみなさい")["text"]) is None


def test_earlier_words_are_quoted_and_nothing_is_made_up(assistant, user):
    chat = Chat(assistant, user)
    assert "覚えておきます" in chat.say("覚えておいて、私の猫の名前はタマです。")["text"]
    assert "覚えておきます" not in chat.say("覚えておいて")["text"]
    assert "見つかりませんでした" in chat.say("What's my blood type?")["text"]
    assert "タマ" in chat.say("私の猫の名前は何でしたっけ？")["text"]
    assert "タマ" in Chat(assistant, user).say("私の猫の名前、覚えてる？")["text"]
    assert "見つかりませんでした" in chat.say("私の血液型を覚えていますか？")["text"]
    assert "タマ" not in Chat(assistant, f"{user}-other").say("私の猫の名前、覚えてる？")["text"]


def test_easier_without_a_model_steps_down_and_then_says_what_it_cannot_do(assistant, user):
    chat = Chat(assistant, user, level="N4")
    chat.say("昨日ラーメンを食べました。")
    easier = chat.say("easier, please")
    assert easier["practice"] == {"topic": "food", "level": "N5"}
    for _ in range(2):
        spaced = chat.say("请说简单一点")
        question = practice.question_in(easier["text"])
        assert (spaced["text"].replace(" ", ""), spaced["translation"]["zh"]) == (question.text.ja, question.text.zh)
        assert "needs a chat model" in spaced["notice"]["en"]


def test_one_streamed_call_gives_everything_and_follows_level_and_register(model_assistant, endpoint, user):
    model_assistant.save_preferences(user, level="N1", politeness="business")
    hold, reply = threading.Event(), "それは何よりでございます。どちらの映画館へいらっしゃいましたか。"
    content = {
        "reply": reply,
        "reply_translation": "Glad to hear it.",
        "suggestion": "週末は映画を拝見しました。",
        "suggestion_translation": "I saw a film.",
        "corrections": [{"original": "見た", "corrected": "拝見しました", "reason": "Be humble."}],
        "emotion": "happy",
    }
    endpoint.queue(Answer(content, hold=hold))
    live = model_assistant.send(user, "週末は友達と映画を見た。")
    assert reply.startswith(eventually(lambda: live.text))
    hold.set()
    data = live.outcome.result().data
    [request] = endpoint.requests
    assert "Level N1" in prompt(request) and "謙譲語" in prompt(request)
    assert data["text"] == data["reply"] == reply and data["notice"] is None
    assert (data["reply_translation"], data["suggestion_translation"]) == (
        {"en": "Glad to hear it."},
        {"en": "I saw a film."},
    )
    assert data["corrections"][0]["corrected"] == "週末は友達と映画を拝見しました。"


def test_rules_catch_what_the_model_missed_and_loose_fields_do_not_lose_the_reply(model_assistant, endpoint, user):
    endpoint.queue({"reply": "いいですね。", "suggestion": None, "corrections": None, "emotion": "excited"})
    data = Chat(model_assistant, user).say("映画は面白いでした。")
    assert data["suggestion"] == data["corrections"][0]["corrected"] == "映画は面白かったです。"


def test_easier_with_a_model_rewrites_the_last_reply_and_keeps_its_question_open(model_assistant, endpoint, user):
    chat = Chat(model_assistant, user, level="N2")
    endpoint.queue({"reply": "心中お察しします。", "emotion": "sad"}, {"reply": "つらいですね。歌はどうですか。"})
    chat.say("今日は悲しい気分です")
    assert chat.say("もっと簡単に言ってください")["text"] == "つらいですね。歌はどうですか。"
    assert "心中お察しします。" in prompt(endpoint.requests[-1]) and "Aim at N3" in prompt(endpoint.requests[-1])
    assert chat.context["awaiting"] == "music.recommend"


def test_a_fact_is_found_by_its_topic_from_another_thread_and_language(assistant, user):
    Chat(assistant, user).say("はじめまして。リンです。ベトナムから来ました。")
    eventually(lambda: len(assistant.memory.facts(user)) == 2)
    chat = Chat(assistant, user)
    assert chat.say("What's my name?")["recalled"] == ["リンです"]
    assert chat.say("我是哪里人？")["recalled"] == ["ベトナムから来ました"]
    assert "見つかりませんでした" in chat.say("What's my sister's name?")["text"]


def test_a_lost_learner_gets_the_question_again_or_an_easier_one(assistant, user):
    chat = Chat(assistant, user, level="N4")
    asked = practice.question_in(chat.say("昨日ラーメンを食べました。")["text"])
    assert chat.say("もう一度お願いします")["text"] == asked.text.ja
    assert chat.say("I don't understand")["practice"] == {"topic": "food", "level": "N5"}
    assert "practice" in chat.say("週に三回")


def test_was_that_right_is_about_the_sentence_before(assistant, user):
    chat = Chat(assistant, user)
    chat.say("昨日は友達と遊びます")
    for question in ("これは正しいですか", "Was that correct?"):
        data = chat.say(question)
        assert (data["said"], data["suggestion"]) == ("昨日は友達と遊びます", "昨日は友達と遊びました")


def test_talk_is_preferred_to_a_song_and_advice_is_not_answered_with_a_quote(assistant, user):
    chat = Chat(assistant, user)
    chat.say("さびしい")
    assert chat.say("音楽より話したい")["text"].startswith("わかりました")
    chat.say("友達を作りたいです")
    assert "recalled" not in chat.say("どうやって友達を作りますか")
