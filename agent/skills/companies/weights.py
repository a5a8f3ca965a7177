"""An overall score by the user's own weights."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from .tools import DimensionName, Rating


def weighted(rating: Rating | Mapping[str, Any], weights: Mapping[DimensionName, float]) -> tuple[float | None, int]:
    """The score, and how many dimensions it rests on. One without a score is left out, not counted as zero."""
    rating = Rating.model_validate(rating)
    scores = {name: d.score for name, d in rating.dimensions.items() if d.score is not None and weights[name]}
    if len(scores) == rating.rests_on and len({weights[name] for name in scores}) == 1:
        return rating.overall, len(scores)  # computed again, a mean of 3.45 could round the other way
    return (fmean(scores.values(), [weights[name] for name in scores]) if scores else None), len(scores)
