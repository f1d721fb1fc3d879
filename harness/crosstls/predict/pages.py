"""Compare two candidates over a band of page sizes.

A reply arrives in flights of doubling size, so its time rises in steps, and each chain has its
steps in other places. At a single size, either of two chains can be a round trip ahead by luck.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from crosstls.predict import simulator
from crosstls.predict.candidate import Candidate
from crosstls.predict.population import Times, times_of

SMALLEST, LARGEST = 0.75, 1.5
LEAST_GAIN = 0.02
"""A smaller difference may be the drift of this host's CPU while the handshakes were timed."""

_FINE = tuple(percent / 100 for percent in range(75, 151, 5))
_COARSE = _FINE[::5]
_DRAWS = 201


@dataclass(frozen=True)
class Comparison:
    """Changes of the median, as shares of the other's."""

    change: float
    least: float
    most: float
    """Over the band."""
    is_gain: bool
    """It is faster for every page of the band, and its tail is no worse."""


class Band:
    """Keeps what it has simulated."""

    def __init__(self) -> None:
        self._times: dict[tuple[Candidate, float], Times] = {}

    def compare(self, candidate: Candidate, other: Candidate) -> Comparison:
        change = candidate.median_ms / other.median_ms - 1
        pairs = zip(self._over(candidate, _FINE), self._over(other, _FINE), strict=True)
        changes = [change, *(own.median.value / theirs.median.value - 1 for own, theirs in pairs)]
        keeps_tail = candidate.p95_ms <= other.p95_ms * (1 + LEAST_GAIN)
        return Comparison(
            change, min(changes), max(changes), max(changes) < -LEAST_GAIN and keeps_tail
        )

    def score(self, candidate: Candidate) -> float:
        """The median and the tail count alike, at each size. Less is better."""
        times = self._over(candidate, _COARSE)
        return geometric_mean(each.value for own in times for each in (own.median, own.p95))

    def _over(self, candidate: Candidate, scales: Sequence[float]) -> list[Times]:
        if not has_page(candidate):
            return [candidate.times] * len(scales)
        due = [scale for scale in scales if (candidate, scale) not in self._times]
        cases = [
            (v.cell.model_copy(update={"response": round(scale * v.cell.response)}), v.flights)
            for scale in due
            for v in candidate.visits
        ]
        timings = iter(simulator.timings(cases, most_draws=_DRAWS) if cases else ())
        for scale in due:
            kinds = [(next(timings).times_ms, visit.share) for visit in candidate.visits]
            self._times[candidate, scale] = times_of(kinds)
        return [self._times[candidate, scale] for scale in scales]


def has_page(candidate: Candidate) -> bool:
    return candidate.cell.until == "last-byte" and any(v.cell.response for v in candidate.visits)
