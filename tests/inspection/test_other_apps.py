"""Other apps' exports, in the shapes that those apps write."""

import io
import json
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, messages_to_dict

from agent.errors import BadInput, MadoguchiError, TooLarge
from agent.inspection.transfer.apps import from_another_app
from agent.inspection.transfer.decoding import decode

ASKED, ANSWER, ISO = "面接の練習をしたい", "では、始めます。", "2025-05-01T03:00:00.000Z"
THEN = datetime(2025, 5, 1, 3, tzinfo=UTC).timestamp()


def chatgpt(title="面接", asked=ASKED):
    def node(parent, role, part, kind="text", **more):
        content = {"content_type": kind, "parts": part if isinstance(part, list) else [part]}
        return {
            "parent": parent,
            "message": {"author": {"role": role}, "content": content, "create_time": THEN, **more},
        }

    mapping = {
        "root": {"parent": None, "message": None},
        "about": node("root", "user", "hidden", metadata={"is_visually_hidden_from_conversation": True}),
        "asked": node("about", "user", [{"content_type": "image_asset_pointer"}, asked], "multimodal_text"),
        "call": node("asked", "assistant", "search()", recipient="web"),
        "result": node("call", "tool", "found"),
        "kept": node("result", "assistant", ANSWER + "\ue200cite\ue202turn0search1\ue201"),
        "other": node("asked", "assistant", "another version"),
    }
    return {"title": title, "create_time": THEN, "current_node": "kept", "mapping": mapping}


def claude():
    def message(name, parent, sender, *parts):
        fields = {"uuid": name, "parent_message_uuid": parent, "sender": sender, "created_at": ISO}
        return fields | {"text": "thinking and all", "content": list(parts)}

    thinking = {"type": "thinking", "thinking": "hm"}
    messages = [
        message("a", "00000000-0000-4000-8000-000000000000", "human", {"type": "text", "text": ASKED}),
        message("b", "a", "assistant", {"type": "text", "text": "an earlier version"}),
        message("c", "a", "assistant", thinking, {"type": "text", "text": ANSWER}),
    ]
    return [{"uuid": "x", "name": "面接", "created_at": ISO, "chat_messages": messages}, {"chat_messages": []}]


def librechat(recursive):
    asked = {"messageId": "a", "parentMessageId": "0", "isCreatedByUser": True, "text": ASKED, "createdAt": ISO}
    parts = [{"type": "think", "think": "hm"}, {"type": "text", "text": ANSWER}]
    answer = {"messageId": "b", "parentMessageId": "a", "isCreatedByUser": False, "text": "", "content": parts}
    messages = {"messagesTree": [asked | {"children": [answer]}]} if recursive else {"messages": [asked, answer]}
    return {"conversationId": "x", "title": "面接", "recursive": recursive, **messages}


def open_webui():
    thought = '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> hm\n</details>\n'
    messages = {
        "a": {"parentId": None, "role": "user", "content": ASKED, "timestamp": THEN},
        "b": {"parentId": "a", "role": "assistant", "content": thought + ANSWER, "timestamp": THEN},
        "c": {"parentId": "a", "role": "assistant", "content": "another model's", "timestamp": THEN},
    }
    return {"title": "面接", "timestamp": THEN * 1000, "history": {"currentId": "b", "messages": messages}}


SHAREGPT = [{"from": "system", "value": "x"}, {"from": "human", "value": ASKED}, {"from": "gpt", "value": ANSWER}]
LANGCHAIN = [
    SystemMessage("x"),
    HumanMessage(ASKED),
    AIMessage("", tool_calls=[{"id": "1", "name": "look", "args": {}}]),
    ToolMessage("found", tool_call_id="1"),
    AIMessage([{"type": "text", "text": ANSWER}]),
]
EXPORTS = [
    ("ChatGPT", [chatgpt()], True),
    ("Claude", claude(), True),
    ("LibreChat", librechat(recursive=True), True),
    ("LibreChat", librechat(recursive=False), True),
    ("Open WebUI", [{"chat": open_webui(), "user_id": "theirs", "created_at": THEN}], True),
    ("Open WebUI", [open_webui()], True),
    ("ShareGPT", [{"id": "x", "conversations": SHAREGPT}], False),
    ("ShareGPT", {"conversations": SHAREGPT}, False),
    ("LangChain", messages_to_dict(LANGCHAIN), False),
    ("LangChain", {"messages": dumpd(LANGCHAIN)}, False),
    ("LangChain", {"values": {"messages": [each.model_dump() for each in LANGCHAIN]}}, False),
]


@pytest.mark.parametrize(("app", "export", "dated"), EXPORTS, ids=[each[0] for each in EXPORTS])
def test_an_export_comes_in_as_it_stood_on_screen(assistant, user, app, export, dated):
    file = json.dumps(export).encode()
    assert [each.app for each in assistant.imports.offered(file)] == [app]
    thread, _ = assistant.import_thread(user, file)
    messages = assistant.messages(thread)
    assert [(each.role, each.content) for each in messages] == [("user", ASKED), ("assistant", ANSWER)]
    assert ({thread.updated_at, *(each.created_at for each in messages)} == {THEN}) == dated
    assert thread.title == ("面接" if dated else ASKED)


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_of_several_conversations_those_chosen_come_in_and_an_old_fact_replaces_none(assistant, user):
    assistant.chat(user, "I study law")
    chats = [chatgpt("一"), chatgpt("二", "あ" * 200_001), chatgpt("三", "I study economics")]
    file = zipped(**{"conversations-000.json": json.dumps(chats[:2]), "conversations-001.json": json.dumps(chats[2:])})
    assert [(each.title, each.messages, each.began_at) for each in assistant.imports.offered(file)] == [
        (title, 2, THEN) for title in "一二三"
    ]
    for numbers, cause in ((None, "ChatGPT export holds 3"), ([4], "from 1 to 3"), ([1, 2], "conversation 2, “二”")):
        with pytest.raises(MadoguchiError, match=cause):
            assistant.imports.take(user, file, numbers)
    assert len(assistant.threads(user)) == 1
    assert [thread.title for thread, _ in assistant.imports.take(user, file, [3, 1, 3])] == ["三", "一"]
    assert [fact.text for fact in assistant.memory.facts(user)] == ["I study law"]


def test_lines_zips_and_unknown_shapes(assistant):
    lines = "\n".join(json.dumps({"conversations": SHAREGPT}) for _ in range(2)).encode()
    assert len(assistant.imports.offered(lines)) == 2
    for file, cause in (
        (zipped(other="{}"), "no conversations.json"),
        (zipped(**{"conversations.json": "[]"})[:30], "cut short"),
        (b'[{"header": "Another app"}]', "an export of Madoguchi, ChatGPT"),
    ):
        with pytest.raises(BadInput, match=cause):
            assistant.imports.offered(file)
    with pytest.raises(TooLarge):
        decode(zipped(**{"conversations.json": " " * 2_000_000}), 1_000_000)


@settings(max_examples=400)
@given(st.data())
def test_no_value_anywhere_in_an_export_breaks_its_reader(data):
    export = json.loads(json.dumps(data.draw(st.sampled_from(EXPORTS))[1]))
    chat = node = export[0] if isinstance(export, list) else export
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key]) or data.draw(st.integers(0, 6)) == 3:
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, 10**400, "a", "kept", "²", [], {}, [1], [[]], {"a": 1}]))
    conversation = from_another_app(chat)
    for message in conversation.document["messages"] if conversation else ():
        assert message["role"] in ("user", "assistant") and message["content"].strip()
