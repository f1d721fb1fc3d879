"""A value with its 95% interval."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_CONFIDENCE = 0.95
TAIL = (1 - _CONFIDENCE) / 2

_LONGEST_ARM = 50  # A factor of e^50 says "unknown" as well as a larger one, and stays finite.


@dataclass(frozen=True, slots=True)
class Estimate:
    """A positive value, within a factor exp(log_margin) of the truth; None when that is unknown."""

    value: float
    log_margin: float | None = None
    arms: tuple[float | None, float | None] | None = None
    """The logarithmic distances down and up, where they differ or only one is known."""

    @classmethod
    def between(cls, value: float, low: float | None, high: float | None) -> "Estimate":
        down = None if low is None else math.log(value / min(low, value))
        up = None if high is None else math.log(max(high, value) / value)
        return cls._with_arms(value, down, up)

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        """The ends of the interval. One that the samples cannot support is None."""
        down, up = self._arms
        return None if down is None else self.low, None if up is None else self.high

    @property
    def low(self) -> float:
        """For drawing: an unknown end is the value itself."""
        return self.value / math.exp(min(self._arms[0] or 0, _LONGEST_ARM))

    @property
    def high(self) -> float:
        return self.value * math.exp(min(self._arms[1] or 0, _LONGEST_ARM))

    @property
    def margin(self) -> float | None:
        """The longer arm of the interval, as a share of the value."""
        return None if self.log_margin is None else math.expm1(min(self.log_margin, _LONGEST_ARM))

    def is_below(self, other: "Estimate") -> bool:
        """Beyond doubt: the intervals have their facing ends, and do not meet."""
        high, low = self.bounds[1], other.bounds[0]
        return high is not None and low is not None and high < low

    def relative_to(self, other: "Estimate") -> "Estimate":
        """The ratio to an independent estimate; to itself, exactly 1."""
        if other is self:
            return Estimate(1.0)
        down, up = (
            None if own is None or theirs is None else math.hypot(own, theirs)
            for own, theirs in zip(self._arms, other._arms[::-1], strict=True)
        )
        return self._with_arms(self.value / other.value, down, up)

    def covering(self, other: "Estimate") -> "Estimate":
        """This value, with the longer of the two arms on each side."""
        down, up = (
            None if own is None or theirs is None else max(own, theirs)
            for own, theirs in zip(self._arms, other._arms, strict=True)
        )
        return self._with_arms(self.value, down, up)

    @property
    def _arms(self) -> tuple[float | None, float | None]:
        return self.arms or (self.log_margin, self.log_margin)

    @classmethod
    def _with_arms(cls, value: float, down: float | None, up: float | None) -> "Estimate":
        margin = None if down is None or up is None else max(down, up)
        return cls(value, margin, None if down == up else (down, up))


def value_of(estimate: Estimate | None) -> float | None:
    return estimate.value if estimate else None
