"""The two intents about employers."""

from . import comparison, rating

SKILL = (comparison.SKILL, rating.SKILL)
