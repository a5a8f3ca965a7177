"""A calendar feed's address is a password: whoever has it can read the calendar. It must not stay in a message."""

import re
from urllib.parse import unquote

HIDDEN_FEED = "[calendar address hidden]"
_ADDRESS = re.compile(r"(https?|webcals?)://[\w.:@%-]+((?:[!#-;=?-~]*[\w/=#%+~-])?)", re.IGNORECASE | re.ASCII)
# Every message and tool result passes through here, so only the shapes that calendars really publish count.
_FEED_PATH = re.compile(
    r"\.ic(?:s|al)(?![\w./-])|/calendar/export_execute\.php|/feeds/calendars/\w+_\w{16}|/published/\d/[\w-]{30}"
    r"|^(?>.*?\b(?:i?cal|ics|calendars?)\b[^?]{0,200}+(?=\?)).*?[?&]\w{0,12}(?:token|secret)=",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)


def _is_feed(address: re.Match[str]) -> bool:
    return address[1].lower().startswith("webcal") or _FEED_PATH.search(unquote(address[2])) is not None


def hide_feed_addresses(text: str) -> str:
    if "://" not in text:
        return text
    return _ADDRESS.sub(lambda address: HIDDEN_FEED if _is_feed(address) else address[0], text)
