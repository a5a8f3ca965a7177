"""Finds a shift in a message. The model points at words; code turns them into a day and a number."""

import datetime as dt
import re
import unicodedata
from contextlib import suppress

from pydantic import BaseModel, Field

from madoguchi import Misread, ModelError, Turn

from .models import Shift

DAYS_AGO = {"今日": 0, "today": 0, "今天": 0, "昨日": 1, "yesterday": 1, "昨天": 1}
DAY = re.compile(f"(?<![一前])(?<!before )(?:{'|'.join(DAYS_AGO)})")
HOURS = re.compile(r"(?<![\d.,:-])(\d{1,2}(?:\.\d{1,2})?) ?(?:時間|个?小时|hours?\b|h\b)(?!半)")
WORK = re.compile("バイト|打工|part-time|my shift")
FILLER = re.compile(
    r"アルバイト|バイト|働きました|働いた|しました|した|[はをで]|我|打工|工作|了|\b(?:i|worked|for)\b|[\s、。,.!]"
)

INSTRUCTIONS = "If the user reports one shift of their own that they have worked, copy its words. Compute nothing."


class Quoted(BaseModel):
    day: str = Field(description="The words that say which day, or empty")
    hours: str = Field(description="The words that say how long, with their unit, or empty")


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


async def read(turn: Turn) -> tuple[Shift | None, bool]:
    """The shift, and whether it is certain: whether it explains every word of the message."""
    text = folded(turn.text)
    shift = _shift(text, text, turn.now.date())
    if shift and not FILLER.sub("", HOURS.sub("", DAY.sub("", text))):
        return shift, True

    async def check(quoted: Quoted) -> Shift | None:
        day, hours = folded(quoted.day), folded(quoted.hours)
        if day not in text or hours not in text:
            raise Misread("Those words are not in the message. Copy them exactly.")
        return _shift(day, hours, turn.now.date())

    if turn.has_model:
        with suppress(ModelError):  # then the rules' reading stands
            shift = await turn.read(Quoted, INSTRUCTIONS, check=check, recall=False)
    return shift, False


def _shift(day_words: str, hours_words: str, today: dt.date) -> Shift | None:
    days, hours = DAY.findall(day_words), HOURS.findall(hours_words)
    if len(days) != 1 or len(hours) != 1 or not 0 < float(hours[0]) <= 24:
        return None
    return Shift(day=today - dt.timedelta(days=DAYS_AGO[days[0]]), hours=float(hours[0]))
