"""Forks, replays, exports and imports."""

import codecs
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.errors import BadInput, MadoguchiError, NotFound, TooLarge
from agent.inspection.transfer.contents import handed_over
from agent.inspection.transfer.reading import decode, read
from agent.runtime.engine import config_for
from agent.state import to_json
from tests.support.endpoint import Answer
from tests.support.turns import converse, prompt_text, small_talk, transcript

FOUR = ["こんにちは", "来週の水曜17時までにレポート", "今日は楽しかったです", "ありがとう"]


def agrees(assistant, thread):
    """The inspector's newest state is LangGraph's own."""
    thread = assistant.thread(thread.user_id, thread.id)
    graph_state = to_json(assistant.run(assistant.engine.graph.aget_state(config_for(thread.id))).values)
    return assistant.inspection.turn(thread, thread.turn_count)["state"] == graph_state


def test_a_fork_stands_as_the_thread_stood(assistant, user):
    thread = converse(assistant, user, FOUR)
    fork = assistant.travel.fork(thread, 2)
    assert assistant.state(fork) == assistant.inspection.turn(thread, 2)["state"]
    assert agrees(assistant, fork) and agrees(assistant, thread)

    fork = converse(assistant, user, ["おはよう"], fork.id)
    assert [text for role, text in transcript(assistant, fork) if role == "user"] == [*FOUR[:2], "おはよう"]
    assert [branch.id for branch in assistant.branches(thread)] == [fork.id]
    assistant.delete(thread)
    assert len(assistant.messages(fork)) == 6 and agrees(assistant, fork)


def test_editing_turn_two_of_four_keeps_the_original_and_doubles_nothing(assistant, user):
    thread = converse(assistant, user, FOUR)
    before = transcript(assistant, thread), assistant.state(thread)
    for text in (None, "来週の水曜17時までにレポート提出", "来週の木曜17時までにレポート"):
        outcome = assistant.travel.replay(thread, 2, text=text).outcome.result()
        branch = assistant.thread(user, outcome.thread_id)
        assert [said for role, said in transcript(assistant, branch) if role == "user"] == [FOUR[0], text or FOUR[1]]
        assert len(assistant.call_tool(user, "list_deadlines")["deadlines"]) == 1 and agrees(assistant, branch)
    assert (transcript(assistant, thread), assistant.state(thread)) == before


def test_the_first_turn_runs_again_as_another_intent(assistant, user):
    thread = converse(assistant, user, ["こんにちは"])
    outcome = assistant.travel.replay(thread, 1, intent="music.recommend").outcome.result()
    route = assistant.inspection.turn(assistant.thread(user, outcome.thread_id), 1)["route"]
    assert (outcome.intent, route["decided_by"]) == ("music.recommend", "user")


def test_an_edited_state_reaches_the_next_prompt(model_assistant, endpoint, user):
    thread = converse(model_assistant, user, small_talk(2))
    window = [{"role": "user", "content": "書き換えた質問"}, {"role": "assistant", "content": "書き換えた答え"}]
    fork = model_assistant.travel.fork(thread, 1, {"history_summary": "書き換えた要約", "messages": window})
    assert agrees(model_assistant, fork)
    converse(model_assistant, user, small_talk(1, first=3), fork.id)
    prompt = prompt_text(endpoint.requests[-1])
    assert all(f"書き換えた{part}" in prompt for part in ("質問", "答え", "要約"))
    assert "その2" not in prompt and agrees(model_assistant, fork)
    assert model_assistant.state(thread)["history_summary"] == ""


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"mood": 1}, "no key 'mood'"),
        ({"intent": "dance"}, "intent is 'dance'"),
        ({"messages": "hi"}, "messages"),
        ({"messages": [{"role": "system", "content": "x"}]}, "messages.0.role"),
        ({"messages": [{"role": "user", "content": "x"}] * 21}, "at most 20"),
        ({"context": {"awaiting": "dance"}}, "context.awaiting"),
        ({"history_summary": 3}, "history_summary"),
        ({"recommended_tracks": {"a": 1}}, "recommended_tracks must be"),
        ({"companies_discussed": ["Sony"]}, "companies_discussed"),
        ({"recommended_tracks": [{"song": "Idol"}]}, "'artist'"),
        ({"output": {"n": 10**30}}, "64 bits"),
    ],
    ids=range(11),
)
def test_a_bad_edit_names_its_key_and_makes_no_thread(assistant, user, edits, cause):
    thread = converse(assistant, user, ["こんにちは"])
    with pytest.raises(BadInput, match=cause):
        assistant.travel.fork(thread, 1, edits)
    with pytest.raises(NotFound, match="no turn 2"):
        assistant.travel.fork(thread, 2)
    assert len(assistant.threads(user)) == 1


def test_resending_a_prompt_leaves_the_thread_alone(model_assistant, endpoint, user):
    thread = converse(model_assistant, user, ["こんにちは"])
    before = model_assistant.export(thread)
    messages = [{"role": "system", "content": "Be a cat."}, {"role": "user", "content": "やあ"}]
    endpoint.queue({"reply": "にゃあ"})
    assert "にゃあ" in model_assistant.travel.resend(thread, 1, 0, messages)["reply"]
    assert endpoint.requests[-1]["messages"] == messages and model_assistant.export(thread) == before


def test_an_export_comes_back_whole_and_readable(model_assistant, user):
    thread = converse(model_assistant, user, [*FOUR, "こんにちは ![a](https://a.example/b.png) <b>"])
    file = model_assistant.export(thread)
    assert "レポート" in file and "\\u30" not in file
    copy, _ = model_assistant.import_thread(user, codecs.BOM_UTF8 + file.encode())
    assert json.loads(model_assistant.export(copy)) == json.loads(file)
    as_a_large_one, _ = model_assistant.import_thread(user, handed_over(file.encode(), 10**7))
    assert json.loads(model_assistant.export(as_a_large_one)) == json.loads(file)
    assert model_assistant.state(copy) == model_assistant.state(thread)
    assert converse(model_assistant, user, ["おはよう"], copy.id).turn_count == 6
    assert r"\!\[a\](https://a.example/b.png) \<b\>" in model_assistant.export(thread, "markdown")


def test_a_plain_message_list_becomes_a_thread_that_goes_on(assistant, user):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "assistant", "content": "ようこそ"}]
    for number in range(30):
        parts = [{"type": "text", "text": f"質問{number}"}]
        messages += [{"role": "user", "content": parts, "id": number}, {"role": "assistant", "content": "はい"}]
    thread, skipped = assistant.import_thread(user, json.dumps(messages).encode("utf-16"))
    state = assistant.state(thread)
    assert (thread.turn_count, skipped, assistant.messages(thread)[1].id) == (31, 1, "0")
    assert len(state["messages"]) <= 20 and state["history_summary"] and agrees(assistant, thread)
    assert agrees(assistant, assistant.travel.fork(thread, 12, {"intent": "talk"}))
    converse(assistant, user, ["こんにちは"], thread.id)
    assert assistant.state(thread)["messages"][-4]["content"] == "質問29"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (b'{"messages": [{"role": "us', "cut short"),
        ('["あいう"]'.encode("cp932"), "UTF-8"),
        (b"[" * 100_000, "nested"),
        (b'{"title": "x"}', '"messages"'),
        (b"[]", "no user or assistant"),
        (b'[{"role": "user", "content": "a"}, {"role": "cat", "content": "b"}]', "messages.1.role"),
        (b'[{"role": "user", "content": "a"}, {"role": "user", "text": "b"}]', 'Message 2 has no "content"'),
        (b'[{"role": "user", "content": "a", "id": 1}, {"role": "user", "content": "b", "id": 1}]', "the id '1'"),
        (b'{"format": "madoguchi-thread", "version": 99, "messages": []}', "Upgrade"),
    ],
    ids=range(10),
)
def test_a_damaged_file_is_refused_with_its_cause(assistant, user, file, cause):
    with pytest.raises(BadInput, match=cause):
        assistant.import_thread(user, file)
    assert assistant.threads(user) == []


def test_an_oversized_file_is_refused():
    with pytest.raises(TooLarge, match="over 1 MB"):
        decode(b" " * 1_000_001, 1_000_000)


@pytest.fixture(scope="module")
def exported(shared_model_assistant):
    return shared_model_assistant.export(converse(shared_model_assistant, "exporter", FOUR[:2]))


@settings(max_examples=150)
@given(st.data())
def test_damage_anywhere_in_an_export_is_refused_or_harmless(assistant, exported, data):
    document = node = json.loads(exported)
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key]) or data.draw(st.integers(0, 6)) == 3:
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, 10**30, "x", [], {}, [1], {"a": 1}]))
    try:
        imported = read(document, assistant.skills)
    except MadoguchiError as error:
        assert error.status == 422
    else:
        assert len(imported.messages) == 4


def test_a_branch_knows_the_facts_of_its_own_past(model_assistant, endpoint, user):
    thread = converse(model_assistant, user, ["I study economics", "こんにちは", "I study law"])
    converse(model_assistant, user, ["おはよう"], model_assistant.travel.fork(thread, 2).id)
    system = endpoint.asking_for("reply")[-1]["messages"][0]["content"]
    assert "I study economics" in system and "I study law" not in prompt_text(endpoint.requests[-1])


def test_two_imports_with_the_same_ids_do_not_hide_each_other(model_assistant, endpoint, user):
    for text in ("パン屋の合言葉は青い鳥です", "おはようございます"):
        thread, _ = model_assistant.import_thread(user, [{"role": "user", "content": text, "id": "m1"}])
    converse(model_assistant, user, ["パン屋の合言葉は何だったっけ、覚えてる？"], thread.id)
    assert "青い鳥" in prompt_text(endpoint.asking_for("reply")[-1])


def test_a_fork_at_a_failed_turn_agrees_with_the_inspector_and_can_retry(model_assistant, endpoint, user):
    thread = converse(model_assistant, user, ["こんにちは"])
    endpoint.queue(Answer(status=429))
    model_assistant.chat(user, "元気です", thread.id)
    fork = model_assistant.travel.fork(model_assistant.thread(user, thread.id), 2)
    assert agrees(model_assistant, fork)
    assert model_assistant.retry(fork).outcome.result().status == "done" and agrees(model_assistant, fork)
