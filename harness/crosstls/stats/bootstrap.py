"""The part of an interval that comes from the machine's drift, by a bootstrap over batches.

Handshakes of one batch share the machine's state of the moment, so the batch is the independent
unit. A cell has few batches, too few for the percentile bootstrap to reach its coverage. An
interval is therefore Student's t on the bootstrap standard error of the estimate's logarithm.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from crosstls.stats.estimate import TAIL, Estimate, Floats

RESAMPLES = 1000
# Resampled quantiles are looked up among at most this many evenly ranked samples. That bounds the
# work per batch, and moves a resampled quantile by at most 1/4096 in rank.
_RANKS = 4096


def rate(amounts: Sequence[float], per: Sequence[float]) -> Estimate:
    """One total over another, such as handshakes over seconds, from each batch's share of both."""
    draws = _draws(len(amounts))
    resampled = (draws @ np.asarray(amounts, float)) / (draws @ np.asarray(per, float))
    return _estimate(sum(amounts) / sum(per), resampled, len(amounts))


def paired_ratio(above: Floats, below: Floats) -> Estimate:
    """One rate over another, from the amount and the time of each turn that both took."""
    draws = _draws(len(above))
    (a, a_per), (b, b_per) = (draws @ above).T, (draws @ below).T
    value = np.divide(*above.sum(axis=0)) / np.divide(*below.sum(axis=0))
    return _estimate(float(value), (a / a_per) / (b / b_per), len(above))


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
    return Estimate(value, float(stdtrit(batches - 1, 1 - TAIL) * error))
