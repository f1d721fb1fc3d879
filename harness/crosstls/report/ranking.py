"""Put estimates in order, without telling apart those that the samples cannot."""

from collections.abc import Sequence

from crosstls.stats import Estimate


def is_below(one: Estimate, other: Estimate) -> bool:
    """Beyond doubt: the intervals have their facing ends, and do not meet."""
    high, low = one.bounds[1], other.bounds[0]
    return high is not None and low is not None and high < low


def ranks(ascending: Sequence[Estimate]) -> list[int]:
    """From 1. A rank is shared until an estimate is beyond doubt above the rank's first."""
    found: list[int] = []
    first = 0
    for index, estimate in enumerate(ascending):
        if is_below(ascending[first], estimate):
            first = index
        found.append(first + 1)
    return found
