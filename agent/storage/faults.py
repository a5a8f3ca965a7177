"""Turns what a database driver raises into an error that names the cause and what to do."""

import errno
import sqlite3

from ..errors import FULL, ConfigError, StorageError
from ..phrase import Phrase

DAMAGED = Phrase(
    "{place} は壊れているか、Madoguchi のデータベースではありません。変更はしていません。"
    "別の場所へ移してから再起動してください。`madoguchi restore` で復元できます。",
    "{place} is damaged or is not a Madoguchi database. It was left as it is. "
    "Move it aside and start again; `madoguchi restore` brings back a backup.",
    "{place} 已损坏或并非 Madoguchi 的数据库，未做改动。请把它移走后重新启动；可用 `madoguchi restore` 恢复备份。",
)
UNWRITABLE = Phrase(
    "{place} に書き込めません。空き容量とアクセス権を確認してください。",
    "{place} cannot be written. Check the free space and the permissions.",
    "无法写入 {place}。请检查剩余空间和访问权限。",
)
BUSY = Phrase(
    "{place} は別のプログラムが使用中です。少し待ってから、もう一度お試しください。",
    "{place} is held by another program. Try again in a moment.",
    "{place} 正被其他程序占用。请稍后重试。",
)
UNREACHABLE = Phrase(
    "{place} に接続できません。サーバーが動いているか、アドレスが正しいかを確認して、もう一度お試しください。",
    "{place} cannot be reached. Check that the server runs and the address is right, then try again.",
    "无法连接 {place}。请确认服务器正在运行且地址正确，然后重试。",
)
REFUSED = Phrase(
    "{place} に拒否されました。ユーザー名、パスワード、権限を確認してください。",
    "{place} refused access. Check the user name, the password and the user's rights.",
    "{place} 拒绝了访问。请检查用户名、密码和权限。",
)
NO_DATABASE = Phrase(
    "{place} というデータベースはありません。`createdb` で作成してください。",
    "{place} does not exist. Create the database with `createdb`.",
    "{place} 不存在。请用 `createdb` 创建该数据库。",
)
NEWER = Phrase(
    "{place} は新しい版の Madoguchi が書いたものです。変更はしていません。Madoguchi を更新してください。",
    "{place} was written by a newer Madoguchi and was left as it is. Upgrade Madoguchi.",
    "{place} 由更新版本的 Madoguchi 写入，未做任何改动。请升级 Madoguchi。",
)
FOREIGN = Phrase(
    "{place} には別のプログラムの同名のテーブルがあります。変更はしていません。専用のデータベースを指定してください。",
    "{place} has another program's tables under our names and was left as it is. Give Madoguchi its own database.",
    "{place} 中有其他程序的同名数据表，未做任何改动。请为 Madoguchi 指定专用数据库。",
)
MISSING_MIGRATION = Phrase(
    "{place} はマイグレーション {revision} を適用済みですが、そのファイルがありません。元の場所に戻してください。",
    "{place} was changed by the migration {revision}, whose file is missing. Put the file back.",
    "{place} 已应用迁移 {revision}，但找不到该文件。请把它放回原处。",
)

_SQLITE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_IOERR: UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: UNWRITABLE,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
    sqlite3.SQLITE_BUSY: BUSY,
}


class NewerDatabase(StorageError):
    pass


class BadDatabase(StorageError):
    """The fault is in what it holds, not in the disk or the server."""


def explain(error: BaseException, place: str) -> StorageError | None:
    """None when the fault is not the storage's own, as with a broken constraint.

    The driver's text is never repeated: it can quote the connection string.
    """
    cause = _cause(error)
    kind = BadDatabase if cause is DAMAGED else StorageError
    return kind(cause.format(place=place)) if cause else None


def _cause(error: BaseException) -> Phrase | None:
    if isinstance(error, sqlite3.Error):
        return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else UNWRITABLE
    # The drivers are extras, so their classes are known by name.
    kinds = {f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(error).__mro__}
    if kinds & {"psycopg.DiskFull", "valkey.OutOfMemoryError"}:
        return FULL
    if kinds & {"psycopg.InsufficientPrivilege", "valkey.AuthenticationError", "valkey.NoPermissionError"}:
        return REFUSED
    if kinds & {"psycopg.DeadlockDetected", "psycopg.LockNotAvailable", "psycopg.SerializationFailure"}:
        return BUSY
    if "psycopg.OperationalError" in kinds:
        # A failure to connect carries no SQLSTATE.
        if any(words in str(error) for words in ("authentication failed", "no password", 'role "', "pg_hba")):
            return REFUSED
        return NO_DATABASE if 'database "' in str(error) and "does not exist" in str(error) else UNREACHABLE
    if "valkey.ResponseError" in kinds:
        return FULL if "maxmemory" in str(error) else UNWRITABLE
    return UNREACHABLE if kinds & {"valkey.ConnectionError", "valkey.TimeoutError"} else None


def missing_driver(extra: str) -> ConfigError:
    """The command names a folder: on PyPI, the project's name is not ours."""
    return ConfigError(
        f"The {extra.title()} driver is not installed. It comes with the extra madoguchi[{extra}]. "
        f'In a checkout of Madoguchi, run: pip install ".[{extra}]"'
    )
