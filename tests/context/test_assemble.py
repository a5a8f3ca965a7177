"""Prompt assembly and the window, as properties."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.context.assemble import MAX_BUDGET, Sources, assemble, budget_for
from agent.context.tokens import clip, estimate, estimate_message
from agent.context.window import EXTRACTS, WINDOW, Said, fold, overflow
from agent.errors import BadInput

texts = st.text("あ漢字 abc。\n😀", min_size=1, max_size=120)


def conversation(contents):
    return [Said(f"m{i}", ("user", "assistant")[i % 2], text, i // 2 + 1) for i, text in enumerate(contents)]


def step(number, results):
    function = {"name": "look", "arguments": "{}"}
    calls = [{"id": f"c{number}-{i}", "type": "function", "function": function} for i in range(len(results))]
    answers = [{"role": "tool", "tool_call_id": c["id"], "content": r} for c, r in zip(calls, results, strict=True)]
    return [{"role": "assistant", "content": "", "tool_calls": calls}, *answers]


@st.composite
def sources(draw):
    history = conversation([text for pair in draw(st.lists(st.tuples(texts, texts), max_size=14)) for text in pair])
    steps = draw(st.lists(st.lists(texts.map(lambda text: text * 8), min_size=1, max_size=3), max_size=3))
    exchange = [message for number, results in enumerate(steps) for message in step(number, results)]
    return Sources(
        instructions="Be kind.",
        request=Said("now", "user", draw(texts), 99),
        window=history[-WINDOW:],
        window_limit=draw(st.sampled_from([0, 4, 10, 20])),
        summary=draw(texts | st.just("")),
        pinned=[said for said in history if draw(st.integers(0, 5)) == 0],
        memory=draw(st.lists(texts, max_size=3)),
        recalled=history[:-WINDOW],
        facts=draw(texts | st.just("")),
        exchange=exchange[draw(st.integers(0, 1)) : len(exchange) - draw(st.integers(0, 1))],
    )


@settings(max_examples=150)
@given(sources(), st.integers(0, 4000))
def test_a_prompt_is_valid_at_every_budget(offered, budget):
    try:
        prompt = assemble(offered, budget)
    except BadInput:
        assert estimate(offered.request.content) + 30 > budget
        return
    roles = [message["role"] for message in prompt.messages]
    assert sum(map(estimate_message, prompt.messages)) <= prompt.tokens <= budget
    assert roles[0] == "system" and roles.count("system") == 1

    request = max(index for index, role in enumerate(roles) if role == "user")
    assert prompt.messages[request]["content"].endswith(offered.request.content)
    window = [message["content"] for message in prompt.messages[1:request]]
    assert len(window) <= offered.window_limit and len(window) % 2 == 0
    assert window == [said.content for said in offered.window][len(offered.window) - len(window) :]

    calls = [call["id"] for message in prompt.messages for call in message.get("tool_calls", ())]
    assert calls == [message["tool_call_id"] for message in prompt.messages if message["role"] == "tool"]

    whole = "\n".join(message["content"] for message in prompt.messages)
    for said in (*offered.window, *offered.pinned):
        assert prompt.marks[said.id][0] == "dropped" or said.content in whole


def test_a_pin_outlasts_the_window_when_room_is_short():
    history = conversation([f"{i}番目の長いメッセージです。" * 5 for i in range(20)])
    prompt = assemble(Sources("Be kind.", Said("now", "user", "は？", 11), history, pinned=history[:1]), 400)
    assert history[0].content in prompt.messages[0]["content"]
    marks = [prompt.marks[name] for name in ("m0", "m1", "m19")]
    assert marks == [("pinned", "pinned"), ("dropped", "budget"), ("sent", "window")]


def test_what_changes_each_turn_comes_last():
    history, request = conversation(["a", "b"]), Said("now", "user", "c", 2)
    plain = assemble(Sources("Be kind.", request, history), 1000)
    rich = assemble(Sources("Be kind.", request, history, facts="x", recalled=[Said("r", "user", "y", 1)]), 1000)
    assert plain.messages[:-1] == rich.messages[:-1]
    assert plain.messages[-1] == {"role": "user", "content": "c"} != rich.messages[-1]


@pytest.mark.parametrize(("context", "budget"), [(4096, 3072), (128_000, 123_904), (1_000_000, MAX_BUDGET)])
def test_the_budget_leaves_room_for_the_reply(context, budget):
    assert budget_for(context) == budget


@given(st.text(), st.integers(-5, 50))
def test_clip_fits_and_keeps_what_fits(text, tokens):
    assert estimate(clip(text, tokens)) <= max(tokens, 0)
    assert estimate(text) > tokens or clip(text, tokens) == text


@given(st.lists(st.integers(1, 25), max_size=30))
def test_whole_turns_leave_until_the_window_fits(sizes):
    messages = [Said(f"{turn}-{i}", "user", "x", turn) for turn, size in enumerate(sizes) for i in range(size)]
    leaving = overflow(messages)
    staying = messages[len(leaving) :]
    assert len(staying) <= WINDOW and bool(leaving) == (len(messages) > WINDOW)
    assert not {said.turn for said in leaving} & {said.turn for said in staying}


def test_extracts_are_labelled_and_build_on_the_last():
    first = fold("", conversation(["はい", "…", "私は京都で経済学を勉強しています", "…"]), model_follows=False)
    later = conversation(["うん", "…", "週末に映画を見た", "…", "図書館で宿題をした", "…"])
    lines = fold(first, later, model_follows=False).splitlines()
    assert lines == [EXTRACTS, "- 私は京都で経済学を勉強しています", "- 週末に映画を見た", "- 図書館で宿題をした"]
