"""What a model call was for, and which call of another turn it is compared with."""

import json

from agent.inspection.labels import labelled, main_call, paired

READS = 'Answer with {"for_other_skills": [], "nothing_for_me": false}'
REPORT = "留学生は週に28時間まで働けます[1]。長期休暇の間は一日8時間までです[2]。"


def call(reply, purpose="research", system="", told=None, **more):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": "?"}]
    sections = {"instructions": len(system)}
    if told:
        messages += [{"role": "assistant", "content": "{}"}, {"role": "user", "content": told}]
        sections["tools"] = 9
    reply = reply if isinstance(reply, str) else json.dumps(reply)
    whole = {"purpose": purpose, "reply": reply, "messages": messages, "sections": sections}
    return {"parameters": {}, "error": None, **whole, **more}


def research():
    tools = {"parameters": {"tools": [{}]}}
    calls = [
        call({"intent": "research"}, "router"),
        call("no JSON", system=READS, malformed="It was no JSON."),
        call({"topic": "アルバイト"}, system=READS, told="That reply could not be used."),
        call("", requested_tools=[{"name": "search_web"}], **tools),
        call("Students may work 28 hours.", **tools),
        call({"report": REPORT.replace("[1]", "[4]")}),
        call({"translation": "Students may work 28 hours a week."}),
        call({"summary": REPORT}, "summary"),
    ]
    output = {"text": f"ウェブは使えません。\n\n{REPORT}", "translation": {"en": "Students may work 28 hours a week."}}
    return labelled(calls, {"user_input": "アルバイトのルール", "output": output})


def test_each_call_has_its_job_and_the_writer_opens_first():
    calls = research()
    jobs = ["routing", "reading", "reading", "choosing_tool", "drafting", "writing", "translating", "summary"]
    assert [each["job"] for each in calls] == jobs
    assert [each["again"] for each in calls if each["again"]] == ["It was no JSON."]
    assert main_call(calls) == 5


def test_a_title_in_a_reply_that_code_wrote_makes_no_writer():
    read = {"title": "経済学のレポート"}
    calls = [call(read, "due"), call(read, "due", told="That answer failed a check: no date.\nAnswer again, whole.")]
    path = [{"intent": "due", "read_by": "model"}]
    state = {"user_input": "経済学のレポートは明日", "output": {"text": "経済学のレポート、登録"}, "path": path}
    calls = labelled([*calls, call({}, "memory")], state)
    assert [(each["job"], each["wrote_reply"]) for each in calls[:2]] == [("reading", False)] * 2
    assert (calls[1]["again"], main_call(calls)) == ("That answer failed a check: no date.", 1)


def test_pairing_keeps_every_call_and_puts_the_writers_together():
    talk = labelled([call({"reply": "こんにちは！"}, "talk", READS)], {"output": {"text": "こんにちは！"}})
    pairs = paired(research(), talk)
    assert pairs[0] == (5, 0) and sorted(old for old, _ in pairs) == list(range(8))
    assert paired(research(), research()) == [(n, n) for n in range(8)]
