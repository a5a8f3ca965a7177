"""An overall score by the user's own weights."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from .tools import DimensionName, Rating


def weighted(rating: Rating | Mapping[str, Any], weights: Mapping[DimensionName, float]) -> tuple[float | None, int]:
    """The score, and how many dimensions it rests on. One without a score is left out, not counted as zero."""
    dimensions = Rating.model_validate(rating).dimensions
    scores = {name: d.score for name, d in dimensions.items() if d.score is not None and weights[name]}
    return (fmean(scores.values(), [weights[name] for name in scores]) if scores else None), len(scores)
