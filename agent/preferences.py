"""What each user has chosen for themselves."""

from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, field_validator

from .phrase import Language

Level = Literal["N5", "N4", "N3", "N2", "N1"]
Register = Literal["casual", "polite", "business"]


class Preferences(BaseModel, frozen=True):
    interface: Language | Literal["auto"] = "auto"
    browser: Language = "en"
    """The language of the browser last used, which `auto` follows."""
    translation: Literal["auto", "en", "zh"] = "auto"
    show_translations: bool = True
    show_state: bool = True
    """The panel beside the chat."""
    level: Level = "N4"
    politeness: Register = "polite"
    furigana: Literal["off", "above_level", "all"] = "off"
    autoplay: bool = False
    slow_speech: bool = False
    timezone: str = ""
    """Empty follows MADOGUCHI_TIMEZONE."""
    allowed_tools: tuple[str, ...] = ()
    """Tools of other servers, as `server__tool`, that run without asking."""
    allowed_on: dict[str, str] = {}
    """The identity of the server on which each of those was allowed."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key if name else ""
        except (ZoneInfoNotFoundError, OSError):
            raise ValueError("not a time zone name such as Asia/Tokyo") from None

    @property
    def language(self) -> Language:
        """Of the interface."""
        return self.browser if self.interface == "auto" else self.interface

    def zone(self, default: ZoneInfo) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else default

    def translate_to(self, written_in: Language) -> Literal["en", "zh"]:
        """The choice in Settings, else the language the user wrote in, else the interface's."""
        if self.translation != "auto":
            return self.translation
        if written_in != "ja":
            return written_in
        return "zh" if self.language == "zh" else "en"
