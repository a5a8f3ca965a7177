"""One user's data as a zip that needs no app to read."""

import base64
import io
import json
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from ..inspection.transfer.export import as_json, as_markdown
from ..phrase import Phrase
from ..plugins import ledger
from ..services import Services
from ..storage.schema import threads
from ..storage.thread_ids import untagged
from ..text.secrets import MASK
from . import tables

_LEFT_OUT = {
    "threads": ("lock_owner", "lock_until", "searchable"),  # the lock names a machine
    "keyed_requests": ("lock_owner", "lock_until"),
    "messages": ("searchable",),
    "turns": ("record", "tracebacks"),  # a record is in its thread's file, and a traceback is for admins
    "memory_vectors": ("vector",),
    "memory_blocks": ("words", "vectors"),
    "memory_retired": ("vector",),
}
_MASKED = {"reminder_channels": "address", "deadline_feeds": "address"}  # each works as a password
_ABOUT = Phrase(
    "Madoguchi に保存されている、あなたのデータです。\n"
    "threads/  会話。.md は読むためのもの、.json はインスペクターの「読み込み」で戻せます。\n"
    "data/     締切、メモ、下書き、応募、ノート、記憶、設定など。表ごとの JSON で、時刻は1970年からの秒数です。\n"
    "カレンダーと通知のアドレス、検索用のベクトルは含みません。",
    "Your data, as Madoguchi stores it.\n"
    "threads/  Conversations. Read the .md; the inspector's Import takes the .json back.\n"
    "data/     Deadlines, notes, drafts, applications, the Notebook, memory, settings and the rest, as JSON for each\n"
    "          table. Times are seconds since 1970.\n"
    "Calendar and reminder addresses, and search vectors, are left out.",
    "这是 Madoguchi 保存的你的数据。\n"
    "threads/  会话。.md 用于阅读，.json 可在检查器中通过“导入”恢复。\n"
    "data/     截止事项、笔记、草稿、申请、笔记本、记忆、设置等，每个表一个 JSON 文件，时间为自 1970 年起的秒数。\n"
    "不含日历和提醒的地址，以及搜索用的向量。",
)


def build(services: Services, user_id: str) -> bytes:
    file, skipped = io.BytesIO(), []
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive, tables.opened(services) as databases:
        for name, text in _threads(services, user_id):
            archive.writestr(f"threads/{name}", text)
        for database in databases:
            with database.engine.connect() as connection:
                found = [(f"data/{_safe(t.name)}", _rows(connection, t, user_id)) for t in database.owned]
                parked = ledger.parked_rows(connection, user_id)
                skipped += [*database.unowned, *ledger.parked_without_owner(connection)]
            for name, rows in [*found, *((f"data/parked/{_safe(name)}", rows) for name, rows in parked.items())]:
                if rows:
                    plain = services.redact(json.loads(json.dumps(rows, default=_as_text)))
                    text = json.dumps(plain, ensure_ascii=False, indent=1)
                    archive.writestr(f"{name}.json", untagged(user_id, text))
        about = [_ABOUT, *tables.out_of_reach(services, skipped)]
        archive.writestr("README.txt", "\n\n".join(text for each in about for text in each.to_json().values()) + "\n")
    return file.getvalue()


def _threads(services: Services, user_id: str) -> Iterator[tuple[str, str]]:
    with services.db.connect() as connection:
        ids = connection.scalars(
            sa.select(threads.c.id).filter_by(user_id=user_id).order_by(threads.c.created_at)
        ).all()
    zone = services.threads.preferences(user_id).zone(services.settings.timezone)
    for number, thread_id in enumerate(ids, 1):
        if (thread := services.threads.find(user_id, thread_id)) and thread.turn_count:
            day = datetime.fromtimestamp(thread.created_at, zone).date()
            name = f"{number:04} {day} {_safe(services.redact(thread.title))[:40]}".strip()
            yield f"{name}.json", as_json(services, thread)
            yield f"{name}.md", as_markdown(services, thread)


def _rows(connection: sa.Connection, table: sa.Table, user_id: str) -> list[dict[str, Any]]:
    columns = [column for column in table.c if column.name not in _LEFT_OUT.get(table.name, ())]
    select = sa.select(*columns).where(tables.theirs(table, user_id)).order_by(*table.primary_key)
    masked = {_MASKED[table.name]: MASK} if table.name in _MASKED else {}
    return [{**row, **masked} for row in connection.execute(select).mappings()]


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _safe(name: str) -> str:
    """As a file's name on any system."""
    return re.sub(r"[^\w-]+", " ", name).strip()
