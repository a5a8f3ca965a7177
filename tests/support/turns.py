"""Shorthands for tests that drive an Assistant."""

from tests.support.endpoint import fields_of


def converse(assistant, user, texts, thread_id=None):
    """Says each in turn, and returns the thread."""
    for text in texts:
        outcome = assistant.chat(user, text, thread_id)
        assert outcome.status == "done", outcome.error
        thread_id = outcome.thread_id
    return assistant.thread(user, thread_id)


def small_talk(count, first=1):
    return [f"今日は天気がよくて楽しいですね（その{number}）。" for number in range(first, first + count)]


def transcript(assistant, thread):
    return [(message.role, message.content) for message in assistant.messages(thread)]


def prompt_text(request):
    return "\n".join(message["content"] or "" for message in request["messages"])


def is_summary(request):
    return fields_of(request) == {"summary"}
