"""Streams as servers send them."""

import json

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from pydantic import create_model

from agent.errors import ModelError
from agent.models.field_stream import FieldStream
from agent.models.structured import MalformedReply, parse
from agent.models.wire.arriving import Arriving
from agent.models.wire.events import Events
from agent.models.wire.reasoning import Gate, split
from tests.models.wire.server import DONE, chunk, event, fragment, stream

TOOLS = [{"type": "function", "function": {"name": name}} for name in ("find", "list")]
A, B = '{"at": "北"}', '{"at": {"x": 1}}'
ONE, TWO = [("find", {"at": "北"})], [("find", {"at": "北"}), ("find", {"at": {"x": 1}})]
f = fragment


def cut(whole, size):
    return [whole[start : start + size] for start in range(0, len(whole), size)]


def read(body, size=10**6):
    events, reply = Events(), Arriving(TOOLS)
    for piece in cut(body.encode(), size):
        list(map(reply.add, events.feed(piece)))
    list(map(reply.add, events.close()))
    return reply


FRAGMENTS = {
    "no index": ([f("find", "", id="a"), f(None, A[:5]), f(None, A[5:])], ONE),
    "name repeated": ([f("find", A[:5], index=0, id="a"), f("find", A[5:], index=0, id="a")], ONE),
    "name repeated, nothing else": ([f("find", B[:7]), f("find", B[7:])], TWO[1:]),
    "name in pieces": ([f("fi", index=0, id="a"), f("nd", index=0), f(None, A, index=0)], ONE),
    "name last": ([f(None, A, index=0, id="a"), f("find", index=0)], ONE),
    "an object": ([f("find", {"at": "北"}, index=0)], ONE),
    "encoded twice": ([f("find", json.dumps(A), index=0)], ONE),
    "a new id each time": ([f("find", A[:5], index=0, id="a"), f("find", A[5:], index=0, id="b")], ONE),
    "a new index each time": ([f("find", "", index=0), f(None, A[:5], index=1), f(None, A[5:], index=2)], ONE),
    "a placeholder first": ([f("find", "{}", index=0, id="a"), f(None, A, index=0)], ONE),
    "whole again at the end": ([f("find", A[:5], id="a"), f(None, A[5:]), f("find", A, id="a")], ONE),
    "the name again at the end": ([f("find", A, index=0), f("find", "", index=0)], ONE),
    "an empty fragment": ([f("find", A, index=0), f("", "", index=1, id="")], ONE),
    "the old function_call": ([{"function_call": {"name": "find", "arguments": A}}], ONE),
    "parallel, one index": ([f("find", A, index=0, id="a"), f("find", "", index=0, id="b"), f(None, B, index=0)], TWO),
    "parallel, no index or id": ([f("find", A), f("find", ""), f(None, B)], TWO),
    "parallel, one id": ([f("find", A, index=0, id="a"), f("find", B, index=1, id="a")], TWO),
    "interleaved": ([f("find", "", index=0), f("find", B[:7], index=1), f("", A, index=0), f("", B[7:], index=1)], TWO),
    "interleaved by id": ([f("find", "", id="a"), f("find", "", id="b"), f("", A, id="a"), f("", B, id="b")], TWO),
    "no arguments, then another": ([f("list", ""), f("find", A)], [("list", {}), *ONE]),
}


@pytest.mark.parametrize(("deltas", "calls"), FRAGMENTS.values(), ids=FRAGMENTS)
def test_fragments_become_the_calls_that_were_meant(deltas, calls):
    message = read(stream(*deltas)).message("")
    assert [(call["name"], call["args"]) for call in message.tool_calls] == calls
    assert not message.invalid_tool_calls


@pytest.mark.parametrize("length", range(1, len(B)))
def test_cut_arguments_are_never_completed(length):
    message = read(stream(f("find", B[:length], index=0), finish="tool_calls")).message("")
    assert not message.tool_calls and message.invalid_tool_calls[0]["args"] == B[:length]


TEXT = "はい\u2028そう😀です。"
WHOLE = {"choices": [{"message": {"role": "assistant", "content": TEXT}}]}
BODIES = {
    "comments and pings": f": hi\n\nevent: ping\ndata: ping\n\nid: 1\nretry: 5\n{stream(TEXT)}",
    "CRLF and a BOM": "\ufeff" + stream(TEXT[:2], TEXT[2:]).replace("\n", "\r\n"),
    "no spaces or blank lines": stream(TEXT[:2], TEXT[2:]).replace("data: ", "data:").replace("\n\n", "\n"),
    "an event of many lines": "".join(f"data: {line}\n" for line in json.dumps(WHOLE, indent=1).split("\n")) + "\n",
    "one body": json.dumps(WHOLE, indent=2),
    "lines of JSON": (chunk(content=TEXT) + chunk("stop")).replace("data: ", ""),
    "no choices": event({"choices": [], "id": ""}) + chunk(content=TEXT) + event({"choices": None, "usage": {}}),
    "parts": stream({"content": [{"type": "thinking", "thinking": [{"text": "Hm"}]}, {"type": "text", "text": TEXT}]}),
    "the message again": chunk(content=TEXT) + event({"choices": [{**WHOLE["choices"][0], "delta": {}}]}),
    "no finish reason": chunk(content=TEXT) + DONE,
    "no last newline": chunk(content=TEXT).strip(),
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
@pytest.mark.parametrize("size", [1, 10**6])
def test_the_text_is_found_however_it_is_framed_and_cut(body, size):
    reply = read(body, size)
    assert reply.texts()[1] == TEXT and reply.is_whole(TEXT)


async def test_a_whole_body_has_its_calls_and_usage(complete):
    calls = [{"function": {"name": "find", "arguments": each}} for each in (A, json.loads(B))]
    body = {"choices": [{"message": {"tool_calls": calls}}], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}
    answer = await complete(body, tools=TOOLS)
    assert [(call["name"], call["args"]) for call in answer.tool_calls] == TWO
    assert complete.report["usage"]["total_tokens"] == 9


async def test_a_stream_that_just_stops_is_cut_off(complete):
    half_an_event = chunk(content="週28時間") + chunk(content="まで。")[:30]
    unended = [chunk(**f("find", "")), chunk(**f("find", A[:-1])), chunk(content=A[:-1]), half_an_event]
    for body in (*unended, stream(f("find", A), finish="length")):
        with pytest.raises(ModelError, match="cut off"):
            await complete(body)
    with pytest.raises(ModelError, match="malformed"):
        await complete(chunk(**f("find", '{"n": 1')) + 'data: {"choi\n\n' + stream(f(None, "0}")))


DRAFT, ANSWER = 'So {"reply": "draft"} will do.', '{"reply": "はい </think> です"}'
THINKING = [
    "<think>{}</think>",
    "\n<Thought>\n{}\n</Thought>\n",
    "<seed:think>{}</seed:think>",
    "<plan step='1'>{}</plan>",
    "[THINK]{}[/THINK]",
    "[thinking]{}[/thinking]",
    "<|think|>{}<|/think|>",
    "<思考>{}</思考>",
    "{}</思考>",
    "◁think▷{}◁/think▷",
    "<|channel>{}<channel|>",
    "<|channel|>analysis{}<|channel|>final<|message|>",
    "{}</think>",
    "{}\n</musing>\n",
    "<think></think><reasoning>{}</reasoning>",
]


@pytest.mark.parametrize("form", THINKING)
@pytest.mark.parametrize("size", [1, 7, 1000])
def test_reasoning_is_kept_apart_even_while_it_streams(form, size):
    text, gate = form.format(DRAFT) + ANSWER, Gate(expects_json=True, unmarked=False)
    assert split(text) == (DRAFT, ANSWER)
    shown = "".join(map(gate.feed, cut(text, size)))
    assert shown + gate.rest(ANSWER) == ANSWER
    assert shown or "plan" in form or "musing" in form, "a known tag must not hold the answer back"


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"```json\n{ANSWER}\n```",
        "<b>注意</b>：週28時間です。",
        "<ruby>留学<rt>りゅうがく</rt></ruby>です。",
        "タグは `</think>` です。`<think>…</think>` とも書きます。",
        "[1] によると a < b です。",
        "<note>これだけです。</note>",
    ],
)
def test_an_answer_that_only_looks_like_reasoning_is_whole(text):
    assert split(text) == ("", text)


def test_unclosed_reasoning_is_no_answer_and_an_answers_own_tag_is_dropped():
    assert split("<think>Still at it") == ("Still at it", "")
    assert split("<think>a</think><answer>はい</answer>") == ("a", "はい")
    assert split("はい。<think>a</think>どうぞ。") == ("a", "はい。どうぞ。")


async def test_a_model_that_gave_only_a_closing_tag_is_not_streamed_before_the_next(complete):
    await complete(stream("Hm.", "</think>", "はい。"))
    assert (complete.report["reasoning"], complete.report["reply"]) == ("Hm.", "はい。")
    await complete(stream("Hm.", "</think>", "はい", "。"))
    assert complete.shown == ["はい", "。"]


def test_a_reply_of_the_wrong_shape_has_the_field_as_its_reason():
    with pytest.raises(MalformedReply) as raised:
        parse(create_model("Shape", count=(int, ...)), '{"count": "many"}')
    assert "count: Input should be a valid integer" in raised.value.reason


_JSON = st.recursive(
    st.none() | st.integers() | st.text('ab"\\{}:,', max_size=5), lambda inner: st.lists(inner, max_size=2)
)


@examples(max_examples=40)
@given(st.dictionaries(st.sampled_from(["a", 'b"', "kind"]), _JSON), st.integers(1, 5))
def test_a_streamed_field_is_found_after_any_others(before, size):
    before = {"nested": {"reply": "no"}, "named": "reply", **before}
    follower = FieldStream("reply")
    pieces = map(follower.feed, cut("Here: " + json.dumps({**before, "reply": "a\n😀", "z": "no"}), size))
    assert "".join(pieces) == "a\n😀" and follower.so_far == {**before, "reply": "a\n😀"}
