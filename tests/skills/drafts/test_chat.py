"""Drafts in a conversation, without a model and with a scripted one."""

import pytest

from agent.files import Upload
from tests.skills.drafts.texts import BETTER, ESSAY, INVITATION, MAIL, SHEET, SHORT
from tests.support.endpoint import Answer
from tests.support.turns import prompt_text

BLANK = dict.fromkeys(("pasted_begins", "pasted_ends", "title", "company", "limit", "text", "comment"), "")


def read(action, **fields):
    return {**BLANK, "action": action, "draft": 0, "version": 0, **fields}


class Chat:
    def __init__(self, assistant, user):
        self.assistant, self.user, self.thread_id = assistant, user, None

    def __call__(self, text, intent="writing.draft", *, new=False, **more):
        outcome = self.assistant.chat(self.user, text, None if new else self.thread_id, **more)
        assert (outcome.status, outcome.intent) == ("done", intent), outcome
        self.thread_id = outcome.thread_id
        return outcome.data

    def stored(self):
        drafts = self.assistant.call_tool(self.user, "draft_list")["drafts"]
        histories = (self.assistant.call_tool(self.user, "draft_get", id=each["id"]) for each in drafts)
        return [[version["text"] for version in each["versions"]] for each in histories]

    def keep(self, title, text, **more):
        self.assistant.call_tool(
            self.user, "draft_save", edits=[{"title": title, "versions": [{"text": text}], **more}]
        )


@pytest.fixture
def plain(assistant, user):
    return Chat(assistant, user)


@pytest.fixture
def chat(model_assistant, user):
    return Chat(model_assistant, user)


def test_without_a_model_a_text_is_counted_corrected_kept_and_restored(plain):
    first = plain(f"帮我改一下ガクチカ，80字以内\n{ESSAY}")
    draft, fixed = first["draft"], ESSAY.replace("御社", "貴社")
    assert (draft["text"], draft["version"], draft["characters"], draft["limit"]) == (fixed, 2, len(fixed), 80)
    assert (
        not draft["fits"] and f"超出限制{len(fixed) - 80}字" in first["text"] and "书面" in draft["reasons"][0]["why"]
    )
    assert "takes a model" in plain("make it shorter")["text"]
    assert plain("もう一度送って")["text"].startswith(fixed)
    assert "no such version" in plain("go back to version 7")["text"] and plain.stored() == [[ESSAY, fixed]]
    assert f"version 2, has {len(fixed)} characters too" in plain("show version 1")["text"]
    assert plain("第1版に戻して")["draft"]["version"] == 3 and plain.stored() == [[ESSAY, fixed, ESSAY]]
    assert plain("undo")["draft"]["text"] == fixed
    assert plain("この前直してもらったガクチカを見せて", new=True)["draft"]["version"] == 2
    assert plain("この下書きを削除して")["choices"] and plain.stored()
    plain("はい")
    assert not plain.stored()


def test_without_a_model_templates_use_what_was_told(plain):
    plain("私の名前は王芳です", "talk")
    mail = plain("森先生に欠席のメールを書いて", new=True)["draft"]
    assert "森先生" in mail["text"] and "王芳" in mail["text"] and "欠席する日" in mail["gaps"]
    assert (
        "2月8日(月)11:00"
        in plain("返信を書いて。第1希望で", file=Upload("mail.txt", INVITATION.encode()))["draft"]["text"]
    )
    asked = plain("show me the email you wrote", new=True)
    assert "Which draft" in asked["text"] and plain(asked["choices"][1])["draft"]["id"] == mail["id"]
    plain("この文を添削して：昨日は映画がとても楽しいでした。", "talk", new=True)
    plain("昨日やっと先生にお礼のメールを書きました", "talk", new=True)
    assert len(plain.stored()) == 2


def test_an_attached_entry_sheet_becomes_drafts_and_an_interview(plain):
    drafts = plain("", file=Upload("es.txt", SHEET.encode()))["drafts"]
    assert [(each["limit"], each["company"]) for each in drafts] == [(200, "任天堂"), (300, "任天堂"), (None, "任天堂")]
    assert drafts[0]["text"] == ESSAY and drafts[2]["gaps"]
    plain("", file=Upload("es.txt", SHEET.encode()))
    assert len(plain.stored()) == 3

    def interview(text, **more):
        return plain(text, "interview.practice", **more)

    assert "エントリーシート" not in interview("ソニーの模擬面接を3問お願いします", new=True)["text"]
    asked = [interview("Nintendoの模擬面接を3問お願いします", new=True), interview("スキップ")]
    assert {each["question"].split("「")[1][:6] for each in asked} == {"家族で遊べる", "私が学生時代"}
    assert interview("毎日続けることが大変でしたが、店長に相談しました。")["follow_up"]
    report = interview("スキップ")
    assert [each["number"] for each in report["skipped"]] == [1, 3] and asked[0]["question"] in report["text"]
    again = interview("もう一度")
    assert (again["company"], again["total"]) == ("任天堂", 3)


def test_a_revision_streams_and_is_held_to_its_limit(chat, endpoint):
    change = {"before": "パン屋のアルバイトです", "after": "", "why": "结论已在后文。"}
    endpoint.queue(
        read("revise", kind="entry_sheet", text=BETTER, changes=[change], comment="我删去了重复的内容。"),
        {"text": SHORT},
    )
    live = chat.assistant.send(chat.user, f"ESを50字以内に添削して\n{ESSAY}")
    data, chat.thread_id = live.outcome.result().data, live.thread_id
    assert live.text == BETTER and data["text"].startswith(SHORT) and data["language"] == "zh"
    assert f"It has {len(BETTER)} characters" in prompt_text(endpoint.requests[-1])
    assert data["draft"]["reasons"] == [change] and chat.stored() == [[ESSAY, SHORT]]
    endpoint.reset()
    assert chat("send it again")["draft"]["text"] == SHORT and not endpoint.requests

    endpoint.queue(read("revise", draft=1, limit="20字", text=BETTER), {"text": SHORT[:19]}, {"text": f"私は{SHORT}"})
    missed = chat("20字にして")
    assert missed["draft"]["text"] == f"私は{SHORT}" and "合わせられませんでした" in missed["text"]
    endpoint.queue(read("revise", draft=1, limit="20字", text="パン屋の廃棄を20%減らしました。"))
    chat.assistant.travel.replay(chat.assistant.thread(chat.user, chat.thread_id), 3).outcome.result()
    assert "私はパン屋" not in prompt_text(endpoint.requests[-1])
    assert chat.stored() == [[ESSAY, SHORT, "パン屋の廃棄を20%減らしました。"]]


def test_what_the_model_invents_becomes_a_gap(chat, endpoint):
    text = "私はパン屋で山田店長と働き、売上を35%伸ばしました。"
    endpoint.queue(read("write", kind="entry_sheet", title="ガクチカ", company="ソニー", text=text), {"text": text})
    draft = chat("パン屋のバイトでガクチカを書いて")["draft"]
    assert (
        draft["text"] == "私はパン屋で【要確認：山田】店長と働き、売上を【要記入：数字】%伸ばしました。"
        and not draft["company"]
    )
    assert "never gave these: 山田, 35" in prompt_text(endpoint.requests[-1])
    endpoint.queue(read("revise", draft=1, text="私はパン屋で働き、売上を15%伸ばしました。"))
    assert not chat("15%です。店長の名前はいりません")["draft"]["gaps"]


def test_a_question_from_another_thread_sees_the_draft_and_writes_nothing(chat, endpoint):
    chat.keep("森先生へのメール", MAIL, kind="email")
    endpoint.queue(read("answer", draft=1, comment="You wrote 3 February."))
    data = chat("In the email to my professor that you fixed, which date did I write?")
    assert data["text"].startswith("You wrote") and "2月3日" in prompt_text(endpoint.requests[-1])
    assert chat.stored() == [[MAIL]]


def test_a_file_is_shown_only_to_the_call_that_writes(chat, endpoint):
    reply = "件名：面接日程のご連絡\n\n高橋様\n2月9日(火)16:30でお願いいたします。"
    endpoint.queue(read("reply", title="返信"), {"text": reply, "changes": []})
    assert chat("返信して。2番目で", file=Upload("mail.txt", INVITATION.encode()))["draft"]["text"] == reply
    assert ["高橋" in prompt_text(each) for each in endpoint.asking_for("text")] == [False, True]


def test_junk_or_an_outage_ends_in_the_rules(chat, endpoint):
    assert "undo" not in chat("先生に欠席のメールを書いて")
    endpoint.script = lambda request: Answer("down", status=400)
    data = chat(f"メールを添削して\n{MAIL}")
    assert data["retry"] and "お世話になっております" in data["draft"]["text"]


def test_without_a_model_a_text_of_another_or_not_to_be_kept_is_not_stored(plain):
    for request in ("先輩のガクチカを添削して", "帮我改一下室友写的ES", "Proofread my friend's essay"):
        said = plain(f"{request}\n{ESSAY}", new=True)
        assert "貴社" in said["text"] and "draft" not in said
    plain(f"ESを添削して。保存はなしで\n{ESSAY}", new=True)
    assert not plain.stored()
    plain(f"友達の意見も聞いたESです。添削して\n{ESSAY}", new=True)
    assert len(plain.stored()) == 1


def test_a_model_or_the_words_keep_a_text_out_of_the_drafts(chat, endpoint):
    endpoint.queue(read("critique", comment="結論が明確です。", translation="It is clear.", do_not_save=True))
    assert "保存していません" in chat(f"隣の席の人から預かったESを講評して\n{ESSAY}")["text"]
    endpoint.queue(read("revise", text=BETTER, do_not_save=False))
    assert chat(f"李さんのESを添削して\n{ESSAY}", new=True)["text"].startswith(BETTER[:10])
    endpoint.queue(read("revise", text=SHORT, pasted_begins=ESSAY[:8], pasted_ends=ESSAY[-8:], do_not_save=False))
    assert "保存していません" in chat("そのESをもっと短く書き直して")["text"] and not chat.stored()


@pytest.mark.parametrize("asked", ["これ何文字？「私は粘り強いです。」", "帮我数一下字数：私は粘り強いです。"])
def test_a_short_text_is_counted_in_the_place_of_the_current_draft(plain, asked):
    plain("内定辞退のメールを書いて")
    assert "9字" in plain(asked)["text"] and len(plain.stored()) == 1
