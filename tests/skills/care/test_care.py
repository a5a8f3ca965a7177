import threading

import pytest

from agent.phrase import paragraphs
from agent.skills.care import own_words, wording
from tests.support.endpoint import Answer

NUMBERS = ("0120-279-338", "0120-279-226", "10:00", "22:00", "119")
WARM = "I'm so sorry that the rejection hurt this much. Are you safe right now?"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine even the scripted model can be slow."""
    monkeypatch.setattr(own_words, "SECONDS", 200)


class Chat:
    def __init__(self, assistant, user):
        self.assistant, self.user, self.thread_id = assistant, user, None

    def say(self, text, intent="care"):
        outcome = self.assistant.chat(self.user, text, self.thread_id)
        assert (outcome.status, outcome.intent) == ("done", intent), (text, outcome)
        self.thread_id = outcome.thread_id
        return outcome.data

    @property
    def awaiting(self):
        return self.assistant.state(self.assistant.thread(self.user, self.thread_id))["context"]["awaiting"]


def has_numbers(data):
    return all(number in data["text"] for number in NUMBERS)


@pytest.mark.parametrize(
    ("text", "language", "counsellors"),
    [("つらくて、もう死にたい", "ja", "相談室"), ("I wanna die", "en", "counsellors"), ("想死", "zh", "咨询室")],
)
def test_a_crisis_gets_help_in_its_language_and_no_song(assistant, user, text, language, counsellors):
    chat = Chat(assistant, user)
    data = chat.say(text)
    assert counsellors in data["text"]
    assert has_numbers(data)
    assert data.get("language", "ja") == language
    assert (chat.awaiting, data["choices"]) == ("care", [])
    assert not {"practice", "corrections", "help_line"} & set(data)


def test_worry_for_a_friend_and_violence_have_their_own_replies(assistant, user):
    chat = Chat(assistant, user)
    assert chat.say("My friend says she wants to kill herself")["text"].startswith(wording.OPENING["other"].en)
    assert chat.say("and honestly I want to die too")["text"].startswith(wording.OPENING["self"].en)
    assert "110" in Chat(assistant, user).say("My boyfriend is hitting me and I'm scared, help")["text"]


def test_it_interrupts_an_interview(assistant, user):
    chat = Chat(assistant, user)
    chat.say("面接の練習をしたいです", "interview.practice")
    assert has_numbers(chat.say("もう生きていたくないです"))


def test_the_conversation_stays_gentle_until_the_user_asks_for_something_else(assistant, user):
    chat = Chat(assistant, user)
    chat.say("I want to end my life")
    assert chat.say("I can't call")["text"].startswith(wording.CANNOT_CALL.en)
    assert chat.say("no one would care")["text"].startswith(wording.ALONE.en)
    later = [chat.say(text) for text in ("My thesis is due on January 15", "no", "I failed at Toyota", "thanks")]
    assert len({data["text"] for data in later}) == 4
    assert not any(map(has_numbers, later))
    assert later[-1]["text"].startswith(wording.THANKED.en)
    assert "119" in chat.say("I just swallowed all my pills")["text"]
    chat.say("Recommend a calm song", "music.recommend")
    assert chat.awaiting != "care"


@pytest.mark.parametrize("text", ["死にたい", "I want to die", "我不想活了"])
def test_the_button_leaves(assistant, user, text):
    chat = Chat(assistant, user)
    chat.say(text)
    [button] = chat.say("...")["choices"]
    assert chat.say(button)["text"] in wording.LEAVING.to_json().values()
    chat.say("週末に映画を見ました", "talk")


def test_the_models_words_come_before_our_numbers(model_assistant, endpoint, user):
    endpoint.queue({"words": WARM})
    data = Chat(model_assistant, user).say("I was rejected again and I want to die")
    assert data["text"] == f"{WARM}\n\n{wording.numbers('self').en}"
    assert len(endpoint.asking_for("words")) == 1


@pytest.mark.parametrize(
    "answer",
    [{"words": "Please call 988 now."}, {"words": "つらいですね。"}, {"words": " "}, "not JSON", Answer(status=401)],
)
def test_a_model_that_fails_or_gives_a_number_leaves_the_fixed_wording(model_assistant, endpoint, user, answer):
    endpoint.script = lambda request: answer
    data = Chat(model_assistant, user).say("I want to die")
    assert data["text"] == paragraphs(wording.OPENING["self"], wording.numbers("self")).en


def test_the_numbers_do_not_wait_for_a_stuck_model(model_assistant, endpoint, user, monkeypatch):
    monkeypatch.setattr(own_words, "SECONDS", 0.3)
    release = threading.Event()
    endpoint.script = lambda request: release.wait(60) and None
    try:
        assert has_numbers(Chat(model_assistant, user).say("I want to die"))
    finally:
        release.set()


def test_the_model_can_let_a_following_message_go_but_not_one_of_distress(model_assistant, endpoint, user):
    chat = Chat(model_assistant, user)
    chat.say("I want to die")
    away = {"for_other_skills": [{"skill": "talk", "words": "I had ramen today"}], "nothing_for_me": True}
    endpoint.queue(away)
    assert "119" in chat.say("I am going to kill myself tonight")["text"]
    chat.say("I had ramen today", "talk")


@pytest.mark.parametrize(
    "text",
    [
        "Call １１９",
        "一一九に電話して",
        "请打幺二零",
        "dial nine one one",
        "see findahelpline.com",
        "[here](x)",
        "a" * 901,
    ],
)
def test_numbers_and_links_are_refused(text):
    assert not own_words.is_safe(text)


@pytest.mark.parametrize("text", [WARM, "一人で抱えないで。一緒に考えましょう。", "你不是一个人，千万别一个人扛着。"])
def test_plain_words_pass(text):
    assert own_words.is_safe(text)
