"""A scripted model points, and code checks."""

import uuid

import pytest

from tests.skills.deadlines.chat import Chat
from tests.support.endpoint import Answer, fields_of
from tests.support.turns import prompt_text


class Reading(Chat):
    def __init__(self, assistant, user, endpoint):
        super().__init__(assistant, user)
        self.endpoint = endpoint

    def read(self, text, *steps, again=None):
        """The skill is chosen, since routing is not under test."""
        self.endpoint.queue({"steps": steps}, *([{"steps": again}] if again else []))
        live = self.assistant._runner.send(self.user, self.thread_id or uuid.uuid4().hex, text, intent="kadai.reminder")
        return self._answered(live.outcome.result())

    @property
    def calls(self):
        return self.endpoint.asking_for("steps")


@pytest.fixture
def chat(model_assistant, user, endpoint):
    return Reading(model_assistant, user, endpoint)


def add(name, date, **more):
    return {"action": "add", "name": name, "date": date, **more}


def test_plain_commands_call_no_model(chat):
    chat.say("レポートは2099年3月1日まで", "レポートを1日延長して", "show my deadlines", "レポート終わった", "undo")
    assert (chat.open("date"), chat.endpoint.requests) == (["2099-03-02"], [])


def test_text_to_translate_is_handed_on(chat, endpoint):
    endpoint.script = lambda request: {"nothing_for_me": True} if "steps" in fields_of(request) else None
    outcome = chat.assistant.chat(chat.user, "In English please: 2099年3月1日までに課題を提出してください")
    assert (outcome.intent, chat.open()) == ("talk", [])


def test_an_offset_counts_from_a_quoted_date_or_from_a_deadline(chat):
    text = "I have to renew my passport two months before it runs out on August 20, 2099"
    chat.read(text, add("renew passport", "August 20, 2099", offset="two months", earlier=True))
    chat.read("その前日に写真を用意しないと", add("写真", "", number=1, offset="前日", earlier=True))
    chat.read("give me one more week for the passport", {"action": "update", "number": 2, "offset": "one more week"})
    assert chat.open("date") == ["2099-06-19", "2099-06-27"]
    chat.read("could the photo be a day later after all", {"action": "update", "number": 1, "date": "a day later"})
    chat.read("签证2099年9月30日前三个月要续", add("签证", "2099年9月30日前三个月", offset="三个月", earlier=True))
    assert chat.open("date") == ["2099-06-20", "2099-06-27", "2099-06-30"]


def test_a_date_from_an_earlier_message_and_a_title_from_the_context(chat):
    chat.read("ソニーの面接、2099年3月4日 15:00はどうかと聞かれた", {"action": "show"})
    chat.read("add that time to my calendar", add("ソニー 面接", "2099年3月4日", company="ソニーグループ", course=None))
    assert (chat.open(), chat.open("date"), chat.open("time")) == (["ソニー 面接"], ["2099-03-04"], ["15:00"])


def test_a_circled_number_before_a_date_is_no_digit_of_it(chat):
    chat.read("候補は①3月3日(火) ②2099年3月5日10:00だそうです", {"action": "show"})
    chat.read("後のほうで面談を入れて", add("面談", "2099年3月5日10:00"))
    assert chat.open("date") == ["2099-03-05"]


def test_an_earlier_tomorrow_is_confirmed(chat):
    chat.read("the landlord may come tomorrow", {"action": "show"})
    assert chat.read("put that in my calendar", add("landlord", "tomorrow"))["choices"] == ["Yes", "Cancel"]
    assert chat.open() == []


@pytest.mark.parametrize(
    "wrong",
    [
        add("essay", "2099-03-15"),
        add("essay", "5 March 2099"),
        add("宿題です", "15 March 2099"),
        {"action": "delete", "number": 7},
    ],
)
def test_a_failed_check_goes_back_once_and_then_to_the_user(chat, wrong):
    text = "I think the essay is due 15 March 2099"
    reply = chat.read(text, wrong, again=[wrong])
    assert (len(chat.calls), chat.open(), bool(reply["choices"] and reply["notice"])) == (2, [], True)
    chat.read(text, wrong, again=[add("essay", "15 March 2099")])
    assert chat.open("date") == ["2099-03-15"]


def test_rules_ask_when_the_model_fails(chat, endpoint):
    endpoint.script = lambda request: Answer(status=400)
    reply = chat.say("I think the essay is due 15 March 2099")
    assert "400" in reply["notice"]["en"] and chat.open() == []


def test_a_deletion_is_previewed_unless_it_names_the_whole_title(chat):
    chat.add("stats quiz", "lab report")
    chat.read("we don't have that statistics thing any more", {"action": "delete", "number": 1})
    assert chat.open() == ["stats quiz", "lab report"]
    chat.say("yes")
    chat.read("the lab report was a mistake of mine, so away with it", {"action": "delete", "number": 1})
    assert chat.open() == []


def test_the_model_sees_the_list_last_shown_and_renames(chat):
    chat.add("a", "b", "draft")
    chat.say("what's due on January 3, 2099")
    chat.read("that should be called Thesis draft", {"action": "update", "number": 3, "new_title": "Thesis draft"})
    assert '"The first one" is 3' in prompt_text(chat.calls[0])
    assert chat.open() == ["a", "b", "Thesis draft"]


def test_a_pasted_text_is_ticked_and_a_repeat_is_one_line(chat):
    text = "Syllabus, Statistics II\nQuiz every Monday.\nMidterm: 2 March 2099\nNo class on 9 March 2099"
    steps = add("Quiz", "every Monday", repeats=True), add("Midterm", "2 March 2099", course="Statistics II")
    reply = chat.read(text, *steps)
    assert [tick["title"] for tick in reply["ticks"]] == ["Quiz", "Midterm"] and chat.open() == []
    assert "every Monday, from" in reply["translation"]["en"]
    assert "left out: 1" in reply["translation"]["en"]
    chat.say("2")
    assert (chat.open("course"), len(chat.calls)) == (["Statistics II"], 1)


def test_a_regenerated_reply_writes_once_however_it_is_read(chat, endpoint):
    first = chat.read("I think the essay is due 15 March 2099", add("essay", "15 March 2099"))
    for step in (add("the essay", "15 March 2099"), add("the essay", ""), {"action": "show"}):
        endpoint.queue({"steps": [step]})
        reply = chat.replay(1)
        assert (chat.open(), reply["undo"], reply["choices"]) == (["essay"], first["undo"], [])


def test_the_models_answer_leads_only_if_its_dates_and_numbers_have_a_source(chat, endpoint):
    chat.add("Web test", "Essay")
    chat.read("ゼミ発表は2099年1月9日の15時からになった", {"action": "show"})
    answers = {
        "重なりません。ゼミ発表は1月9日の15時で、Web testは1月1日です。": True,
        "今週はまずEssayから始めましょう。": True,
        "ゼミ発表は2月9日です。": False,
        "ゼミ発表は1月9日の16時です。": False,
        "準備には40時間かかります。": False,
    }
    for answer, shown in answers.items():
        before = len(chat.calls)
        endpoint.queue({"steps": [{"action": "show"}], "answer": answer, "translation": "No clash."})
        live = chat.assistant._runner.send(chat.user, chat.thread_id, "ゼミ発表とかぶらない？", intent="kadai.reminder")
        reply = live.outcome.result().data
        assert reply["text"].startswith(answer) == shown == bool(reply["notice"]), answer
        assert "Web test" in reply["text"] and len(chat.calls) == before + 1


def test_each_name_that_is_not_found_is_reported(chat):
    chat.add("a", "b")
    for action in ("delete", "complete"):
        steps = [{"action": action, "name": name} for name in ("gym", "dentist")]
        said = chat.read("so gym and dentist are over and can go", *steps)["translation"]["en"]
        assert "no “gym”" in said and "no “dentist”" in said


def test_what_is_struck_from_a_preview_is_accounted_for(chat):
    steps = [add(name, f"{day} May 2099") for day, name in enumerate(("quiz", "lab", "talk", "exam"), 1)]
    chat.read("I have quiz 1 May 2099, lab 2 May 2099, talk 3 May 2099 and exam 4 May 2099 I think", *steps)
    struck = [{"action": "delete", "name": name} for name in ("exam", "holiday")]
    said = chat.read("keep the quiz, but drop the exam and the holiday", steps[0], *struck)["translation"]["en"]
    assert "“exam” was only in the preview" in said and "“holiday” is neither" in said
    assert chat.open() == ["quiz"]


def test_a_yes_after_a_failed_message_does_not_save_the_preview_before_it(chat, endpoint):
    text = "Syllabus, Statistics II\nQuiz: 1 March 2099\nMidterm: 2 March 2099\nNo class on 9 March 2099"
    assert chat.read(text, add("Quiz", "1 March 2099"), add("Midterm", "2 March 2099"))["ticks"]
    endpoint.script = lambda request: Answer(status=400)
    assert chat.assistant.chat(chat.user, "haha, I mixed up my classes", chat.thread_id).status == "failed"
    chat.assistant.chat(chat.user, "ok", chat.thread_id)
    assert chat.open() == []
