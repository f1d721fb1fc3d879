"""Quantiles, bounded by order statistics, which hold for any distribution."""

import bisect
from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr

from crosstls.stats import bootstrap
from crosstls.stats.estimate import TAIL, Estimate, Floats


def quantiles(batches: Sequence[Floats], levels: Sequence[float]) -> list[Estimate | None]:
    """Of all the batches' samples together; None where under one sample would lie beyond it.

    Order statistics take the samples to be independent, so an interval is widened to the
    bootstrap's where the machine drifted between batches. A median always has a value.
    """
    pooled = np.sort(np.concatenate(batches))
    return [
        drift.covering(Estimate.between(drift.value, *_bounds(pooled, level)))
        if level <= 0.5 or round(len(pooled) * (1 - level), 6) >= 1
        else None
        for level, drift in zip(levels, bootstrap.quantiles(batches, levels), strict=True)
    ]


def _bounds(ordered: Floats, level: float) -> tuple[float | None, float | None]:
    """The number of samples below the true quantile is binomial."""
    count = len(ordered)
    low, high = (
        bisect.bisect_left(range(count), share, key=lambda below: float(bdtr(below, count, level)))
        for share in (TAIL, 1 - TAIL)
    )
    return float(ordered[low - 1]) if low else None, float(ordered[high]) if high < count else None
