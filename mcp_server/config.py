"""The server's settings, read from the environment when they are needed, and who is calling."""

import os
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import platformdirs
from fastmcp.server.dependencies import get_context

from agent.tools.contract import NOW_META, TIMEZONE_META, USER_META


def setting(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def home() -> Path:
    return Path(setting("MADOGUCHI_HOME", platformdirs.user_data_dir("madoguchi"))).expanduser().absolute()


def database_url() -> str:
    url = setting("MADOGUCHI_DATABASE_URL")
    return url if url.startswith("postgres") else f"sqlite:///{home() / 'tools.db'}"


def web_allowed() -> bool:
    return setting("MADOGUCHI_WEB").lower() not in {"0", "off", "false", "no"}


def serves_several_users() -> bool:
    """The app sets this when sign-in or an API token is on."""
    return setting("MADOGUCHI_MULTI_USER").lower() in {"1", "on", "true", "yes"}


def current_user() -> str:
    """The app names the user in the request's `_meta`, where no model writes. A direct client is `local`."""
    return _meta(USER_META) or "local"


def current_timezone() -> ZoneInfo:
    return ZoneInfo(_meta(TIMEZONE_META) or setting("MADOGUCHI_TIMEZONE", "Asia/Tokyo"))


def current_time() -> datetime:
    """In the caller's time zone. An app with a clock of its own sends its time, in seconds since the epoch."""
    sent, zone = _meta(NOW_META), current_timezone()
    return datetime.fromtimestamp(float(sent), zone) if sent else datetime.now(zone)


def _meta(key: str) -> str:
    request = get_context().request_context
    extra = request.meta.model_extra if request and request.meta else None
    return str((extra or {}).get(key) or "")
