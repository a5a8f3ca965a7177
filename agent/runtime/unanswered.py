"""The messages since the last reply. They stay in the conversation, and join the window with the next reply."""

import re

from ..context.window import Said
from ..storage.record_types import Record
from ..storage.threads import Thread, Threads
from ..storage.turns import Turns
from .engine import said

# How providers name their filters, in a finish reason or an error.
_FILTERED = re.compile(
    r"content[ _-](?:filter|management|policy|exists risk)|inappropriate content|moderation|^refusal|^safety|敏感",
    re.IGNORECASE,
)


def unanswered_before(threads: Threads, turns: Turns, thread: Thread, number: int) -> list[Said]:
    """Without those that a provider's filter refused: it would refuse every later prompt that had them."""
    since = turns.last_done(thread, number - 1) + 1
    messages = threads.messages(thread, since, number - 1) if since < number else []
    return [said(message) for message in messages if not _was_filtered(turns.record(thread, message.turn))]


def _was_filtered(record: Record | None) -> bool:
    calls = record["model_calls"] if record else []
    return any(_FILTERED.search(str(why)) for call in calls for why in (call.get("finish_reason"), call["error"]))
