"""Estimates with 95% intervals, from a bootstrap over batches.

Handshakes of one batch share the machine's state of the moment, so the batch is the independent
unit. A cell has few batches, too few for the percentile bootstrap to reach its coverage. An
interval is therefore Student's t on the bootstrap standard error of the estimate's logarithm.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Floats = NDArray[np.float64]

CONFIDENCE = 0.95
RESAMPLES = 1000
# Resampled quantiles are looked up among at most this many evenly ranked samples. That bounds the
# work per batch, and moves a resampled quantile by at most 1/4096 in rank.
_RANKS = 4096


@dataclass(frozen=True, slots=True)
class Estimate:
    """A positive value, within a factor exp(log_margin) of the truth; None when that is unknown."""

    value: float
    log_margin: float | None = None

    @property
    def low(self) -> float:
        return self.value / math.exp(self.log_margin or 0)

    @property
    def high(self) -> float:
        return self.value * math.exp(self.log_margin or 0)

    @property
    def margin(self) -> float | None:
        """The longer arm of the interval, as a share of the value."""
        return None if self.log_margin is None else math.expm1(self.log_margin)

    def relative_to(self, other: "Estimate") -> "Estimate":
        """The ratio to an independent estimate; to itself, exactly 1."""
        if other is self:
            return Estimate(1.0)
        margins = [m for m in (self.log_margin, other.log_margin) if m is not None]
        return Estimate(
            self.value / other.value, math.hypot(*margins) if len(margins) == 2 else None
        )


def value_of(estimate: Estimate | None) -> float | None:
    return estimate.value if estimate else None


def rate(amounts: Sequence[float], per: Sequence[float]) -> Estimate:
    """One total over another, such as handshakes over seconds, from each batch's share of both."""
    draws = _draws(len(amounts))
    resampled = (draws @ np.asarray(amounts, float)) / (draws @ np.asarray(per, float))
    return _estimate(sum(amounts) / sum(per), resampled, len(amounts))


def quantiles(batches: Sequence[Floats], levels: Sequence[float]) -> list[Estimate]:
    """Quantiles of all the batches' samples together. No batch may be empty."""
    pooled = np.sort(np.concatenate(batches))
    ranks = np.linspace(0, len(pooled) - 1, min(len(pooled), _RANKS))
    candidates = pooled[ranks.round().astype(int)]
    at_most = np.empty((len(candidates), len(batches)), np.int32)
    for index, batch in enumerate(batches):
        at_most[:, index] = np.searchsorted(np.sort(batch), candidates, "right")
    return [
        _estimate(float(value), candidates[_resampled_ranks(at_most, level)], len(batches))
        for level, value in zip(levels, np.quantile(pooled, levels), strict=True)
    ]


def relative_deviation(values: Sequence[float]) -> float:
    """The sample standard deviation over the mean, as the paper computes it."""
    return float(np.std(values, ddof=1) / np.mean(values))


def relative_deviation_range(estimates: Sequence[Estimate]) -> tuple[float, float]:
    """Where the relative deviation lies when each estimate moves within its own interval."""
    tails = ((1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2)
    sigmas = np.array([e.log_margin or 0 for e in estimates]) / stdtrit(math.inf, tails[1])
    noise = np.random.default_rng(0).normal(0, sigmas, (RESAMPLES, len(estimates)))
    values = np.array([e.value for e in estimates]) * np.exp(noise)
    low, high = np.quantile(values.std(axis=1, ddof=1) / values.mean(axis=1), tails)
    return float(low), float(high)


@lru_cache(maxsize=16)
def _draws(batches: int) -> Floats:
    """How often each resample draws each batch. Seeded, so a report rebuilds to the same bytes."""
    chances = np.full(batches, 1 / batches)
    return np.random.default_rng(0).multinomial(batches, chances, RESAMPLES).astype(float)


def _resampled_ranks(at_most: NDArray[np.int32], level: float) -> NDArray[np.intp]:
    """Bisect, for all resamples at once, for the first candidate that covers `level` of a resample.

    at_most[c, b] counts the samples of batch b that do not exceed candidate c.
    """
    draws = _draws(at_most.shape[1])
    wanted = level * (draws @ at_most[-1])
    low, high = np.zeros(RESAMPLES, np.intp), np.full(RESAMPLES, len(at_most) - 1, np.intp)
    while (low < high).any():
        middle = (low + high) // 2
        enough = np.einsum("rb,rb->r", draws, at_most[middle]) >= wanted
        low, high = np.where(enough, low, middle + 1), np.where(enough, middle, high)
    return high


def _estimate(value: float, resampled: Floats, batches: int) -> Estimate:
    if batches < 2 or not resampled.all():  # A coarse clock can give a CPU time of 0.
        return Estimate(value)
    # The bootstrap's variance is too small by the factor (n - 1) / n.
    error = np.log(resampled).std() * math.sqrt(batches / (batches - 1))
    return Estimate(value, float(stdtrit(batches - 1, (1 + CONFIDENCE) / 2) * error))
