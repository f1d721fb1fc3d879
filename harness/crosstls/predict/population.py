"""The median and the 95th percentile of all visits, from samples of each kind of visit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crosstls.stats import Estimate, Floats

_Z_95 = 1.96
# A share is typed to the nearest percent. Where a quantile lies in the gap between two kinds of
# visit, as the median of an even mix does, this makes its interval span the gap.
_SHARE_ROUNDING = 0.005


@dataclass(frozen=True)
class Times:
    """In milliseconds, each with its 95% interval."""

    median: Estimate
    p95: Estimate


def times_of(kinds: Sequence[tuple[Floats, float]], tolerance: float = 0) -> Times:
    """`kinds` has the samples and the share of each. `tolerance` widens the intervals."""
    samples = np.concatenate([own for own, _ in kinds])
    weights = np.concatenate([np.full(len(own), share / len(own)) for own, share in kinds])
    order = np.argsort(samples)
    ordered, reached = samples[order], np.cumsum(weights[order])
    # A connection that never ended counts as the slowest that did.
    last = np.searchsorted(ordered, np.inf) - 1

    def at(level: float) -> float:
        return float(ordered[min(np.searchsorted(reached, level - 1e-9), last)])

    def quantile(level: float) -> Estimate:
        """Woodruff's interval. The kinds may share their seeds, so their errors are added up."""
        value, error = at(level), 0.0
        for own, share in kinds:
            below = np.count_nonzero(own <= value) / len(own)
            error += share * np.sqrt(below * (1 - below) / len(own))
        reach = max(_Z_95 * error, _SHARE_ROUNDING)
        low, high = at(level - reach) * (1 - tolerance), at(level + reach) * (1 + tolerance)
        return Estimate.between(value, low, high)

    return Times(quantile(0.5), quantile(0.95))
