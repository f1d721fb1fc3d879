"""How far several rates differ from each other."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from crosstls.stats.bootstrap import RESAMPLES
from crosstls.stats.estimate import TAIL, Estimate


def relative_deviation(values: Sequence[float]) -> float:
    """The sample standard deviation over the mean, as the paper computes it."""
    return float(np.std(values, ddof=1) / np.mean(values))


def relative_deviation_range(estimates: Sequence[Estimate]) -> tuple[float, float]:
    """Where the relative deviation lies when each estimate moves within its own interval."""
    tails = (TAIL, 1 - TAIL)
    sigmas = np.array([e.log_margin or 0 for e in estimates]) / ndtri(1 - TAIL)
    noise = np.random.default_rng(0).normal(0, sigmas, (RESAMPLES, len(estimates)))
    values = np.array([e.value for e in estimates]) * np.exp(noise)
    low, high = np.quantile(values.std(axis=1, ddof=1) / values.mean(axis=1), tails)
    return float(low), float(high)
