"""Brackets, pair by pair."""

OPENING, CLOSING = "(（[［{｛<＜【〔〈《「『", ")）]］}｝>＞】〕〉》」』"
