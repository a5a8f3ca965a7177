"""One attempt at a turn, while it runs."""

import asyncio
from dataclasses import dataclass
from datetime import datetime

from ..files import Attachment
from ..services import Services
from ..storage.record import Recorder
from ..storage.record_types import Verdict
from ..storage.threads import Thread
from ..storage.turns import TurnRow
from ..turn import Run
from .engine import said
from .live import Live
from .rememberer import Unread
from .unanswered import unanswered_before

_FILES_AT_HAND, _FILE_TURNS = 3, 50  # a turn has so many files, from so many turns back


@dataclass
class Job:
    thread: Thread
    lease: str
    text: str
    run: Run
    live: Live
    fresh: bool
    """False for a retry, whose checkpoint may hold half of the earlier attempt."""
    decision: Verdict | None = None
    graph_task: asyncio.Task[None] | None = None
    stopped: bool = False
    unread: Unread | None = None


def new_run(
    services: Services, thread: Thread, row: TurnRow, message_id: str, recorder: Recorder, intent: str | None
) -> Run:
    threads = services.threads
    preferences = threads.preferences(thread.user_id)
    sent = reversed(threads.asked_with_data(thread, row.number - _FILE_TURNS))
    files = [
        (message.turn, file) for message in sent if message.turn <= row.number and (file := Attachment.of(message.data))
    ]
    return Run(
        user_id=thread.user_id,
        thread_id=thread.id,
        number=row.number,
        message_id=message_id,
        key=row.key,
        now=datetime.fromtimestamp(row.asked_at, preferences.zone(services.settings.timezone)),
        preferences=preferences,
        recorder=recorder,
        intent=intent,
        pinned=[said(message) for message in threads.pinned(thread)],
        unanswered=unanswered_before(threads, services.turns, thread, row.number),
        forked_from=threads.ancestors(thread),
        files=dict(files[:_FILES_AT_HAND]),
    )
