"""A calendar feed's address is a password: whoever has it can read the calendar. It must not stay in a message."""

import re

HIDDEN_FEED = "[calendar address hidden]"
_ADDRESS = re.compile(r"(?:https?|webcals?)://[!#-;=?-~]+", re.IGNORECASE)
_FEED = re.compile(
    r"^webcal|\.ics\b|authtoken=|export_execute|/i?cal/|/feeds?/calendars?/|/calendar/feed", re.IGNORECASE
)


def hide_feed_addresses(text: str) -> str:
    return _ADDRESS.sub(lambda address: HIDDEN_FEED if _FEED.search(address[0]) else address[0], text)
