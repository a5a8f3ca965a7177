import json

import numpy as np
import ormsgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic import SecretBytes, SecretStr

from agent.foreign.checkpoint import Checkpoint
from agent.foreign.conversation import conversations
from agent.foreign.decode import plain, unpack
from agent.foreign.masking import masked
from agent.foreign.tasks import ran, tasks_of

from .graphs import HIDDEN

SERDE = JsonPlusSerializer()
NAMES = ["channel_values", "versions_seen", "pending_sends", "__pregel_tasks", "join:a+b:c", "branch:to:a", "ts", "lc"]
NAMES += ["type", "id", "content", "role", "user", "tool_calls", "$delta", "writes", "step", "parents", "password"]
CLASSES = [("uuid", "UUID"), ("datetime", "date"), ("datetime", "timedelta"), ("pathlib", "Path"), ("os", "system")]
CLASSES += [("langgraph.types", "Send"), ("pydantic.types", "SecretStr")]
words = st.text('a1 _:|"\\\n\0é面😀', max_size=8) | st.sampled_from(NAMES)
scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | words


def containers(inner):
    return st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4)


def distinct_containers(inner):
    return containers(inner).filter(lambda each: isinstance(each, list) or "\0" not in "".join(each))


def extensions(inner):
    bodies = st.builds(lambda named, content: [*named, content], st.sampled_from(CLASSES), inner) | inner
    return st.builds(ormsgpack.Ext, st.integers(0, 9), bodies.map(ormsgpack.packb) | st.binary(max_size=8))


anything = st.recursive(
    scalars | st.floats() | st.binary(max_size=4), lambda s: containers(s) | extensions(s), max_leaves=12
)


def read(value):
    return masked(plain(unpack(*SERDE.dumps_typed(value))))


@settings(max_examples=60)
@given(st.recursive(scalars | st.floats(allow_nan=False, allow_infinity=False), distinct_containers, max_leaves=10))
def test_plain_data_comes_back_as_it_went_in(value):
    assert plain(unpack(*SERDE.dumps_typed(value))) == json.loads(json.dumps(value).replace("\\u0000", ""))


@settings(max_examples=120)
@given(anything, st.integers(0, 200), st.binary(max_size=3), st.sampled_from(["msgpack", "msgpack", "json", None]))
def test_any_blob_gives_strict_json(value, at, noise, kind):
    packed = ormsgpack.packb({"channel_values": value, "versions_seen": value, "pending_sends": value})
    for blob in (packed, packed[:at] + noise + packed[at + 1 :]):
        body = unpack(kind, blob)
        shown = masked(plain(body))
        json.dumps(shown, allow_nan=False, ensure_ascii=False).encode()
        point = Checkpoint("t", "", "id", None, body, {"source": "loop"}, len(blob))
        assert all(isinstance(name, str) for name in ran(point, point, tasks_of(point, [])))
        assert set(point.sizes()) >= set(point.keys)
        assert set(conversations({"key": shown})) <= {"key"}


def test_keys_that_read_the_same_keep_their_values():
    assert read({1: "int", "1": "str"}) == {"1 (int)": "int", "1": "str"}
    keys = [None, "None", "None (NoneType)", "a\0", "a", "a (2)", f"xoxb-{HIDDEN}", f"xoxp-{HIDDEN}"]
    assert list(read({key: n for n, key in enumerate(keys)}).values()) == list(range(len(keys)))


def test_what_is_no_json_is_opaque_beside_the_rest():
    nested = ormsgpack.packb(1)
    for _ in range(2000):
        nested = ormsgpack.packb(ormsgpack.Ext(7, nested))
    assert plain(unpack("msgpack", nested)) == {"$opaque": "nested too deeply"}
    state = read({"vector": np.zeros((2, 3)), "file": b"abc", "fine": {1: {2}}})
    assert (state["vector"]["$opaque"], state["vector"]["shape"]) == ("numpy", [2, 3])
    assert (state["file"], state["fine"]) == ({"$opaque": "bytes", "bytes": 3}, {"1": [2]})


def test_json_of_older_releases_and_plain_dicts_are_conversations():
    older = plain(unpack("json", json.dumps([AIMessage("こんにちは").to_json()])))
    call = {"id": "1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    state = {"old": older, "raw": [["user", "hi"], {"role": "assistant", "tool_calls": [call]}], "tags": [["a", "b"]]}
    found = {key: [(m.role, m.text, len(m.calls)) for m in each] for key, each in conversations(state).items()}
    assert found == {"old": [("assistant", "こんにちは", 0)], "raw": [("user", "hi", 0), ("assistant", "", 1)]}


@pytest.mark.parametrize(
    "value",
    [
        {"login": SecretStr(HIDDEN), "log": f"signed in with {HIDDEN}"},
        SecretBytes(HIDDEN.encode()),
        {"OPENAI_API_KEY": HIDDEN},
        {"token": HIDDEN},
        {"token": "horse1"},
        {"github_token": "horse", "accessToken": "馬horse", "credentials": {"token": "horse"}},
        {"next_page_token": f"xoxb-{HIDDEN}"},
        f"?page_token=page2&token={HIDDEN}",
        {"headers": {"X-Api-Key": HIDDEN, "Authorization": f"Token {HIDDEN}"}},
        {"dbPassword": [HIDDEN], "credentials": {"anything": HIDDEN}},
        f"postgresql://app:{HIDDEN}@db/shop",
        f"curl -H 'Authorization: Bearer {HIDDEN}'",
        json.dumps({"arguments": json.dumps({"access_token": HIDDEN})}),
        f"https://example.com/?api_key={HIDDEN}&q=1",
        f"鍵はsk-ant-{HIDDEN}です",
        f"-----BEGIN RSA PRIVATE KEY-----\n{HIDDEN}",
        {f"xoxb-{HIDDEN}": 1},
    ],
)
def test_secrets_are_masked(value):
    shown = json.dumps(read(value))
    assert "[secret]" in shown
    assert "horse" not in shown


def test_ordinary_values_are_not():
    state = {"max_tokens": 50, "token_usage": {"model": "gpt"}, "tokens": ["a"], "key": "C major", "api_key": None}
    state |= {
        "text": "The secret: patience. A task-oriented-dialogue-system at https://a.example:80/x@y",
        "first_pass": "a draft",
        "words": [{"token": "東京"}, {"token": "runs"}, {"eos_token": "<|endoftext|>"}],
        "pages": [{"next_page_token": "page2"}, {"NextToken": "CAoQAA0123"}, "/list?pageToken=CAoQAA0123"],
        "result": '{"token": "東京", "next_page_token": "page2"}',
    }
    assert read(state) == state
