"""Applications in the chat, by rules and by a model's reading. Dates are far off, so that they never pass."""

import json

import pytest

from tests.support.turns import prompt_text

INTENT = "job.application"


class Chat:
    def __init__(self, assistant, user):
        self.assistant, self.user, self.thread_id = assistant, user, None

    def say(self, text, intent=INTENT, **options):
        outcome = self.assistant.chat(self.user, text, self.thread_id, **options)
        assert outcome.status == "done" and intent in (None, outcome.intent), outcome
        self.thread_id = outcome.thread_id
        return outcome.data

    def add(self, company, stage, **more):
        self.assistant.call_tool(self.user, "application_change", edits=[{"company": company, "stage": stage, **more}])

    def board(self, *fields):
        listed = self.assistant.call_tool(self.user, "application_list")["applications"]
        return [tuple(each[field] for field in fields or ("company", "stage", "next")) for each in listed]

    def state(self, key, field):
        return [each[field] for each in self.assistant.state(self.assistant.thread(self.user, self.thread_id))[key]]


@pytest.fixture
def chat(assistant, user):
    return Chat(assistant, user)


@pytest.fixture
def talk(model_assistant, user):
    return Chat(model_assistant, user)


def news(*steps, moved=False):
    return {"news": [{"action": "set", **step} for step in steps], "wants_a_word": moved}


def test_a_stage_moves_on_with_its_deadline_and_both_states_stay_true(chat):
    data = chat.say("日立の二次面接に通った。最終は2099年1月27日14時")
    assert [(each["company"], each["stage"], each["next"]) for each in data["applications"]] == chat.board()
    assert chat.board() == [("日立", "final_interview", "2099-01-27 14:00")] and "おめでとう" in data["text"]
    assert chat.state("kadai_list", "title") == ["日立 最終面接"]
    chat.say("Hitachi's final interview moved to the 29th")
    assert chat.state("kadai_list", "date") == ["2099-01-29"]
    chat.say("元に戻して")
    assert chat.state("applications", "next") == ["2099-01-27 14:00"]
    chat.say("日立 最終面接を削除", "kadai.reminder")
    assert (chat.state("applications", "next"), chat.state("kadai_list", "title")) == ([None], [])


def test_several_companies_and_where_they_stand(chat):
    chat.say("记一下进度：日立ES还没交，佳能一面过了等二面，富士通笔试挂了")
    chat.say("I applied to Sony and Honda")
    stages = ["entry_sheet", "second_interview", "rejected", "entry_sheet", "entry_sheet"]
    assert chat.board("stage") == [(stage,) for stage in stages]
    chat.thread_id = None
    assert len(chat.say("where do I stand?")["shown"]) == 5
    assert "二次面接" in chat.say("キヤノンの選考どうなってる？")["text"]


def test_what_has_not_happened_to_the_user_writes_nothing(chat):
    for text in ("ホンダの内定がほしい", "My friend got an offer from Honda", "本田还没过", "トヨタの株が落ちた"):
        assert "undo" not in chat.say(text, None)
    assert chat.board() == []


def test_rules_ask_about_what_they_cannot_settle(chat):
    chat.add("ソニー", "test", role="企画")
    chat.add("ソニー", "test", role="技術")
    chat.say(chat.say("ソニーの一次面接は来週")["choices"][1])
    chat.say("2099年2月3日")
    assert chat.board("stage", "next") == [("test", None), ("first_interview", "2099-02-03")]
    chat.say("ひかり商会のES出した")
    assert "undo" not in chat.say("いいえ") and len(chat.board()) == 2


def test_an_interest_becomes_the_first_posting_named(chat):
    chat.add("ホンダ", "interested")
    chat.say("ホンダの技術職のESを出した。ホンダの事務職のWebテストに通った")
    assert chat.board("role", "stage") == [("技術職", "entry_sheet"), ("事務職", "test")]


def test_a_rejection_with_feeling_gets_comfort_and_a_way_on_with_no_model(chat):
    chat.add("東芝", "first_interview", date="2099-01-20")
    chat.add("NEC", "test")
    text = chat.say("东芝挂了，好难受")["text"]
    assert all(words in text for words in ("価値", "「東芝 一次面接」", "削除", "NEC"))
    assert chat.board()[0] == ("東芝", "rejected", None)


def test_the_model_reads_and_talk_comforts_knowing_the_board(talk, endpoint):
    talk.add("東芝", "final_interview")
    talk.add("ひかり商会", "test")
    endpoint.queue(
        news({"company": "東芝", "status": "failed"}, moved=True), {"kind": "answer", "reply": "つらいですね。"}
    )
    data = talk.say("東芝落ちたけど、次に何をすればいい？")
    assert [part["type"] for part in data["parts"]] == [INTENT, "talk"] and data["undo"]
    assert all(line in prompt_text(endpoint.asking_for("kind")[0]) for line in ("東芝 | Rejected", "ひかり商会 | Test"))


def test_a_name_counts_for_more_than_the_models_number_and_a_date_must_be_quoted(talk, endpoint):
    talk.add("日立", "test")
    step = {"number": 1, "company": "Canon", "stage": "first_interview"}
    endpoint.queue(news(step | {"date": "2099-01-21"}), news(step | {"date": "20 Jan 2099", "time": "2pm"}))
    talk.say("Canon invited me to a first interview! They'll see me on 20 Jan 2099, online at 2pm")
    assert talk.board() == [("日立", "test", None), ("Canon", "first_interview", "2099-01-20 14:00")]
    assert "does not stand in the conversation" in json.dumps(endpoint.asking_for("news")[1])


@pytest.mark.parametrize(
    "step",
    [{"number": 1, "stage": "offer"}, {"action": "remove", "number": 1}, {"company": "任天堂", "stage": "offer"}],
)
def test_a_models_guess_is_never_written(talk, endpoint, step):
    talk.add("日立", "test")
    endpoint.queue(news(step), news(step))
    talk.say("選考状況を教えて", None)
    assert endpoint.asking_for("news") and talk.board() == [("日立", "test", None)]


def test_who_turned_whom_down(chat):
    chat.say("日立把我拒了")
    chat.say("我拒绝了佳能的offer")
    assert chat.board("stage") == [("rejected",), ("withdrawn",)]


def test_moving_a_step_that_has_no_date_is_asked_about(chat):
    chat.add("楽天", "first_interview", date="2099-01-12")
    data = chat.say("楽天の二次面接、22日に変更")
    assert "楽天 一次面接" in data["text"] and "undo" not in data
    chat.say("はい")
    assert chat.board("stage") == [("first_interview",)]
    assert "2099-01-12" in [due["date"] for due in chat.board("deadlines")[0][0]]


def test_news_with_a_word_more_is_kept(chat):
    chat.say("楽天一次通った 次は2099/1/20 10:30 オンライン")
    chat.say("はい")
    assert chat.board("company", "next") == [("楽天", "2099-01-20 10:30")]
    chat.say("I applied to Mercari and Honda yesterday")
    assert chat.board("stage", "status")[1:] == [("entry_sheet", "done")] * 2


def test_a_rejection_on_record_gets_only_comfort(talk, endpoint):
    talk.add("東芝", "rejected")
    endpoint.queue(
        news({"company": "東芝", "status": "failed"}, moved=True), {"kind": "answer", "reply": "つらいですね。"}
    )
    text = talk.say("東芝落ちたけど、次に何をすればいい？", None)["text"]
    assert endpoint.asking_for("news") and text.startswith("つらいですね") and "のまま" not in text
