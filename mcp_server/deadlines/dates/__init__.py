"""Reads dates and times in Japanese, Chinese and English, with no model.

Rules turn words into pieces (`cjk`, `english`, `numeric`, `holidays`), `find` joins neighbouring pieces into
mentions, `carry` fills in what one leaves to its neighbour, and `resolve` works out the day and time that each means.
"""

from .find import find_mentions, the_deadline
from .mention import Mention, Moment

__all__ = ["Mention", "Moment", "find_mentions", "the_deadline"]
