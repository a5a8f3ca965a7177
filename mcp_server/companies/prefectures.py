"""The prefecture of an address."""

import re
from functools import cache
from pathlib import Path


@cache
def _table() -> tuple[re.Pattern[str], dict[str, str]]:
    text = (Path(__file__).with_name("data") / "municipalities.txt").read_text("utf-8")
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    places = {place: row[0] for row in rows for place in row}
    return re.compile("|".join(sorted(places, key=len, reverse=True))), places


def prefecture_of(address: str) -> str:
    """Empty if the address does not tell."""
    pattern, places = _table()
    return places[found[0]] if (found := pattern.match(address.strip())) else ""
