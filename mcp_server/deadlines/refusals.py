"""Why a deadline tool refuses. A caller reads the code from the refusal, and may say it in the user's language."""

from agent.capped import BUSY
from agent.tools.rerun import CHANGED_SINCE

from .. import refusal

_MESSAGES = {
    "no_title": "A deadline needs a title of 1 to 200 characters.",
    "no_date": "A deadline needs a date between the years 1970 and 2199.",
    "bad_now": "`now` must be an ISO date and time, such as 2026-04-01T09:30:00.",
    "long_text": "The text is over 20,000 characters. Send only the part with the date.",
    "long_count": "The days are over ten years apart. Give a shorter period.",
    "missing": "That deadline no longer exists. List the deadlines again.",
    "duplicate": "Another deadline already has that title and date. Choose another title or date.",
    "no_occurrence": "That leaves no day for it to fall on. Choose a later end, or delete the series.",
    "no_series": "That deadline does not repeat. Change or delete it instead.",
    "several_days": "It repeats on several days, so one date cannot move them all. Give the new rule.",
    "none_missed": "None of that series is overdue.",
    "changed_since": CHANGED_SINCE.en,
    "too_many": "The limit of 5,000 deadlines is reached. Delete finished ones first.",
    "too_large": "The calendar is over 5 MB. Export a shorter period.",
    "too_complex": "The calendar has over 20,000 events, or takes too long to read. Export a shorter period.",
    "odd_zone": "A time zone in the calendar changes its clocks more often than any real one. Export it again.",
    "long_table": "The table has over 5,000 rows or 200,000 cells. Paste only the 未提出課題 table.",
    "busy": BUSY,
    "empty": "There is nothing to import. Choose an .ics file, or paste a table or a feed address.",
    "encoding": "The file is not text in UTF-8, UTF-16 or Shift_JIS. Export it again as .ics.",
    "damaged": "The calendar is damaged or cut off. Download it again.",
    "no_rows": "No calendar or table of deadlines was found. In manaba, copy the whole 未提出課題 table.",
    "web_off": "Feeds cannot be fetched while MADOGUCHI_WEB is off. Import a downloaded .ics file instead.",
    "bad_address": "That is not a feed address. It should start with https:// or webcal://.",
    "private": "This server fetches feeds from public addresses only. Import a downloaded .ics file instead.",
    "unreachable": "The feed's server could not be reached. Check the address and the connection.",
    "slow": "The feed's server took too long. Try again later.",
    "denied": "The server refused this address. Copy a new one from the calendar's export page.",
    "server_error": "The feed's server answered with an error. Try again later.",
    "not_calendar": "The address did not return a calendar. Copy a new one from the calendar's export page.",
    "no_feed": "That feed no longer exists. Add its address again.",
    "too_many_feeds": "The limit of 10 feeds is reached. Remove one first.",
}


def message(code: str) -> str:
    return f"[{code}] {_MESSAGES[code]}"


class Refusal(refusal.Refusal):
    def __init__(self, code: str) -> None:
        super().__init__(code, message(code))
