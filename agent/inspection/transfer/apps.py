"""Other apps' exports. Each reader gives a conversation as it last stood on screen, or None for another format."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from .loose import Json, branch, inside, moment, objects, shown, string, words

Said = tuple[Any, str, Any]
"""Role, text and time."""
_ROLES = dict.fromkeys(("user", "human"), "user") | dict.fromkeys(
    ("assistant", "ai", "gpt", "chatgpt", "bing", "bard", "bot", "model"), "assistant"
)
_CITATION = re.compile("\ue200([^\ue200\ue201]*)\ue201|【\\d+(?::\\d+)?†[^【】]*】|[\ue203\ue204\ue206]")
_ENTITY = re.compile('entity\ue202\\["[^"]*", ?"([^"]*)"')
_FOLDED = re.compile(r'<details type="\w+"(?:(?!<details type=).)*?</details>\s*', re.S)


@dataclass(frozen=True)
class Conversation:
    app: str
    document: Json
    """As `reading.read` takes it."""
    skipped: int = 0
    """Messages that `document` lacks."""


def _conversation(app: str, title: Any, began: Any, said: Iterable[Said], stored: int) -> Conversation:
    messages = [
        {"role": _ROLES[role], "content": text.strip(), "created_at": moment(at)}
        for who, text, at in said
        if (role := string(who).lower()) in _ROLES and text.strip()
    ]
    document = {"title": string(title), "created_at": moment(began), "messages": messages}
    return Conversation(app, document, max(stored - len(messages), 0))


def _chatgpt(chat: Json) -> Conversation | None:
    if not isinstance(chat.get("mapping"), dict):
        return None
    nodes = {name: node for name, node in chat["mapping"].items() if isinstance(node, dict)}
    messages = (inside(node, "message") for node in branch(nodes, "parent", chat.get("current_node")))
    said = [
        (
            inside(each, "author").get("role"),
            _uncited(inside(each, "content").get("parts")),
            each.get("create_time"),
        )
        for each in messages
        if each.get("recipient") in (None, "all")
        and not inside(each, "metadata").get("is_visually_hidden_from_conversation")
    ]
    stored = sum(bool(node.get("message")) for node in nodes.values())
    return _conversation("ChatGPT", chat.get("title"), chat.get("create_time"), said, stored)


def _uncited(parts: Any) -> str:
    """ChatGPT's page draws its marks as links and cards. A marked name keeps its words."""
    return _CITATION.sub(lambda mark: name[1] if (name := _ENTITY.match(mark[1] or "")) else "", words(parts))


def _claude(chat: Json) -> Conversation | None:
    if "chat_messages" not in chat:
        return None
    messages = objects(chat["chat_messages"])
    said = [
        # `text` joins the thinking to the answer, so it serves only where there are no parts.
        (each.get("sender"), words(each.get("content") or each.get("text")), each.get("created_at"))
        for each in shown(messages, "uuid", "parent_message_uuid", chat.get("current_leaf_message_uuid"))
    ]
    return _conversation("Claude", chat.get("name"), chat.get("created_at"), said, len(messages))


def _librechat(chat: Json) -> Conversation | None:
    if "conversationId" not in chat or not (top := objects(chat.get("messagesTree") or chat.get("messages"))):
        return None
    messages: list[Json] = []
    waiting = top[::-1]
    while waiting:
        messages.append(message := waiting.pop())
        children = reversed(objects(message.get("children")))
        waiting += [child | {"parentMessageId": message.get("messageId")} for child in children]
    if not any("isCreatedByUser" in each for each in messages):
        return None
    said = [
        (
            "user" if each.get("isCreatedByUser") else "assistant",
            words(each.get("content")) or string(each.get("text")),
            each.get("createdAt"),
        )
        for each in shown(messages, "messageId", "parentMessageId")
        if not each.get("error")
    ]
    return _conversation("LibreChat", chat.get("title"), chat.get("createdAt"), said, len(messages))


def _open_webui(record: Json) -> Conversation | None:
    chat = inside(record, "chat") or record
    nodes = {name: node for name, node in inside(chat, "history", "messages").items() if isinstance(node, dict)}
    if not nodes and not (chat is not record and "messages" in chat):
        return None
    messages = branch(nodes, "parentId", inside(chat, "history").get("currentId")) or objects(chat.get("messages"))
    said = [(each.get("role"), _FOLDED.sub("", words(each.get("content"))), each.get("timestamp")) for each in messages]
    title, began = record.get("title") or chat.get("title"), record.get("created_at") or chat.get("timestamp")
    return _conversation("Open WebUI", title, began, said, len(nodes or messages))


def _sharegpt(chat: Json) -> Conversation | None:
    messages = objects(chat.get("conversations") or chat.get("items") or chat.get("messages"))
    if not messages or not {"from", "value"} <= messages[0].keys():
        return None
    said = [(each.get("from"), words(each.get("value")), None) for each in messages]
    return _conversation("ShareGPT", chat.get("title"), None, said, len(messages))


def _langchain(chat: Json) -> Conversation | None:
    """What `messages_to_dict`, `dumpd` and `model_dump` give, also as the state of a LangGraph thread."""
    messages = objects(chat.get("messages") or inside(chat, "values").get("messages"))
    said: list[Said] = []
    for each in messages:
        fields = inside(each, "data") or inside(each, "kwargs") or each
        classes = each.get("id") if each.get("type") == "constructor" else None
        kind = string(classes[-1] if isinstance(classes, list) and classes else each.get("type"))
        kind = kind.removesuffix("Chunk").removesuffix("Message").lower()
        if kind == "chat" or (kind and "role" not in each and "content" in fields):
            said.append((fields.get("role") if kind == "chat" else kind, words(fields.get("content")), None))
    if not said:
        return None
    return _conversation("LangChain", chat.get("title"), chat.get("created_at"), said, len(messages))


NAMES = "Madoguchi, ChatGPT, Claude, LibreChat, Open WebUI, ShareGPT, LangChain"
_READERS: tuple[Callable[[Json], Conversation | None], ...] = (
    _chatgpt,
    _claude,
    _librechat,
    _open_webui,
    _sharegpt,
    _langchain,
)


def from_another_app(chat: Json) -> Conversation | None:
    return next(filter(None, (read(chat) for read in _READERS)), None)
