"""Window, summary and pins, as the model really receives them."""

import threading
from concurrent.futures import ThreadPoolExecutor

from agent.context.window import EXTRACTS
from tests.support.app import eventually
from tests.support.endpoint import Answer
from tests.support.turns import converse, is_summary, prompt_text, small_talk


def summarised(assistant, thread, through):
    scope = {"through_turn": through, "written_by": "model"}
    return eventually(lambda: (state := assistant.state(thread))["summary_scope"] == scope and state)


def test_the_oldest_ten_fold_into_a_summary_that_builds_on_the_last(model_assistant, endpoint, user):
    texts = small_talk(17)
    endpoint.queue({"summary": "一つ目の要約。"}, {"summary": "二つ目の要約。"})
    thread = converse(model_assistant, user, texts[:10])
    assert len(model_assistant.state(thread)["messages"]) == 20 and not endpoint.asking_for("summary")

    converse(model_assistant, user, texts[10:11], thread.id)
    state = summarised(model_assistant, thread, 5)
    assert state["history_summary"] == "一つ目の要約。" and state["messages"][0]["content"] == texts[5]

    converse(model_assistant, user, texts[11:16], thread.id)
    summarised(model_assistant, thread, 10)
    first, second = map(prompt_text, endpoint.asking_for("summary"))
    assert [text in first for text in texts[:6]] == [True] * 5 + [False]
    assert "一つ目の要約。" in second and all(text in second for text in texts[5:10])

    converse(model_assistant, user, texts[16:], thread.id)
    assert "二つ目の要約。" in endpoint.asking_for("reply")[-1]["messages"][0]["content"]


def test_a_slow_summary_delays_no_reply_and_no_turn_is_missing_meanwhile(model_assistant, endpoint, user):
    hold, texts = threading.Event(), small_talk(13)
    endpoint.queue(Answer({"summary": "遅れて届いた要約です。"}, hold=hold))
    thread = converse(model_assistant, user, texts)
    request = endpoint.asking_for("reply")[-1]
    assert all(text in request["messages"][0]["content"] for text in texts[:5])
    assert [m["content"] for m in request["messages"][1:-1:2]] == texts[5:12]
    hold.set()
    assert summarised(model_assistant, thread, 5)["history_summary"] == "遅れて届いた要約です。"


def test_a_failed_summary_loses_nothing(model_assistant, endpoint, user):
    texts = small_talk(20)
    endpoint.script = lambda request: Answer(status=500) if is_summary(request) else None
    thread = converse(model_assistant, user, texts[:18])
    assert all(text in model_assistant.state(thread)["history_summary"] for text in texts[:10])

    endpoint.script = lambda request: None
    converse(model_assistant, user, texts[18:], thread.id)
    summarised(model_assistant, thread, 10)
    assert all(text in prompt_text(endpoint.asking_for("summary")[-1]) for text in texts[:10])


def test_a_late_summary_does_not_land_in_a_new_thread_with_the_same_id(model_assistant, endpoint, user):
    hold = threading.Event()
    endpoint.queue(Answer({"summary": "消した会話の要約です。"}, hold=hold))
    thread = converse(model_assistant, user, small_talk(10), user)
    overflowing = model_assistant.send(user, "おはよう", thread.id)
    eventually(lambda: endpoint.asking_for("summary"))
    model_assistant.delete(thread)
    converse(model_assistant, f"other {user}", ["こんにちは"], thread.id)
    hold.set()
    overflowing.settled.wait()
    assert model_assistant.thread(f"other {user}", thread.id).summary == ""


def test_with_no_model_the_summary_is_extracts_and_says_so(assistant, user):
    state = assistant.state(converse(assistant, user, small_talk(11)))
    assert state["history_summary"].startswith(EXTRACTS) and len(state["history_summary"].splitlines()) == 4
    assert state["summary_scope"] == {"through_turn": 5, "written_by": "extracts"}


def test_records_equal_what_the_endpoint_received_and_every_message_has_a_fate(model_assistant, endpoint, user):
    thread = converse(model_assistant, user, ["こんにちは、合言葉は青い鳥"])
    pinned = model_assistant.messages(thread)[0]
    model_assistant.pin(thread, pinned.id)
    thread = converse(model_assistant, user, small_talk(10), thread.id)
    summarised(model_assistant, thread, 5)
    thread = converse(model_assistant, user, ["おはよう"], thread.id)

    turns = [model_assistant.inspection.turn(thread, number) for number in range(1, 13)]
    calls = [call for turn in turns for call in turn["model_calls"] if call["purpose"] != "memory"]
    assert [call["messages"] for call in calls] == [request["messages"] for request in endpoint.requests]
    assert "summary" in {call["purpose"] for call in calls}
    assert all(c["usage"]["input_tokens"] > 0 and c["estimate"] == sum(c["sections"].values()) for c in calls)

    assert pinned.content in endpoint.requests[-1]["messages"][0]["content"]
    fates = model_assistant.inspection.fates(thread, turns[-1], calls[-1])
    assert [fate.mark for fate in fates] == ["pinned"] + ["summarised"] * 9 + ["sent"] * 13


def test_inspecting_does_not_hold_up_two_threads_that_write(model_assistant, user):
    threads = [converse(model_assistant, user, ["こんにちは"]) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(converse, model_assistant, user, small_talk(6), thread.id) for thread in threads]
        while not all(writer.done() for writer in writers):
            for thread in threads:
                assert model_assistant.inspection.turn(thread, 1)["status"] == "done"
                assert model_assistant.inspection.stored_bytes(thread)["records"] > 0
                assert model_assistant.state(thread)["messages"]
    assert [writer.result().turn_count for writer in writers] == [7, 7]


def test_a_full_japanese_prompt_fits_the_real_limit(open_assistant, endpoint):
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_truncation()
    assistant = open_assistant(**endpoint.env, MADOGUCHI_CONTEXT_TOKENS=4096)
    diary = "昨日は友達と一緒に京都の古いお寺を見に行って、帰りに抹茶のお菓子を食べて楽しかったです。" * 14
    thread = converse(assistant, "local", [f"{diary}{number}" for number in range(8)])

    call = assistant.inspection.turn(thread, 8)["model_calls"][-1]
    assert ["dropped", "budget"] in call["marks"].values()
    assert 1000 < len(tokenizer.encode(prompt_text(endpoint.requests[-1])).ids) <= call["estimate"] <= 3072
