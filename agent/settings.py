"""How this installation is configured, read from the environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import platformdirs
from dotenv import load_dotenv

from .errors import ConfigError

ROOT = Path(__file__).parent.parent
LOCAL_USER = "local"
_ON, _OFF = {"1", "on", "true", "yes"}, {"0", "off", "false", "no"}


@dataclass(frozen=True)
class Settings:
    """Each part reads its own variables through `text`, `flag` and `number`; `docs/settings.md` lists them."""

    env: Mapping[str, str] = field(repr=False)

    @classmethod
    def load(cls) -> "Settings":
        """The process's environment, completed by a `.env` file in the working folder."""
        load_dotenv(Path.cwd() / ".env", encoding="utf-8-sig")
        return cls(dict(os.environ))

    def text(self, name: str, default: str = "") -> str:
        return self.env.get(name, "").strip() or default

    def flag(self, name: str, default: bool) -> bool:
        value = self.text(name).lower()
        if value and value not in _ON | _OFF:
            raise ConfigError(f"{name} is {value!r}. Set it to on or off.")
        return value in _ON if value else default

    def number(self, name: str, default: float) -> float:
        value = self.text(name, str(default))
        if not value.replace(".", "", 1).isdecimal():
            raise ConfigError(f"{name} is {value!r}. Set it to a number such as {default:g}.")
        return float(value)

    @property
    def home(self) -> Path:
        return Path(self.text("MADOGUCHI_HOME", platformdirs.user_data_dir("madoguchi"))).expanduser().absolute()

    @property
    def cache(self) -> Path:
        return Path(self.text("MADOGUCHI_CACHE", platformdirs.user_cache_dir("madoguchi"))).expanduser().absolute()

    @property
    def admins(self) -> set[str]:
        return {name.strip() for name in self.text("MADOGUCHI_ADMINS").split(",")} - {""}

    @property
    def web(self) -> bool:
        return self.flag("MADOGUCHI_WEB", True)

    @property
    def database_url(self) -> str:
        return self.text("MADOGUCHI_DATABASE_URL", f"sqlite:///{self.home / 'madoguchi.db'}")

    @property
    def max_import_bytes(self) -> int:
        return int(self.number("MADOGUCHI_MAX_IMPORT_MB", 64) * 10**6)

    @property
    def timezone(self) -> ZoneInfo:
        name = self.text("MADOGUCHI_TIMEZONE", "Asia/Tokyo")
        try:
            return ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ConfigError(f"MADOGUCHI_TIMEZONE is {name!r}. Use a name such as Asia/Tokyo.") from None
