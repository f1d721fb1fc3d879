"""What cross-bench measured, and the statistics taken from it."""

import math
import statistics
from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from crosstls.stats import Estimate, quantiles

FORMAT = 1

KERNEL = "kernel"
SCHEMES = "schemes"
OPERATIONS = ("keygen", "sign", "verify", "encapsulate", "decapsulate")

# Two threads of one core keep about 0.7 of their speed or less, and two cores nearly all.
_FREE_CORES = 0.9
_MIN_PASSES = 3
# Passes that are close in time share the machine's state, so an interval resamples runs of them.
_RUNS = 8


class Setting(BaseModel):
    clock: str
    """Samples are cycles if this is "cycles", and otherwise nanoseconds."""
    backend: str
    """The default one."""
    backends: list[str] = []
    liboqs: str
    compiler: str


class Series(BaseModel):
    """One contestant's samples. Those of a contest with the same index were taken together."""

    subject: str
    operation: str
    implementation: str
    samples: list[float]


class Permutations(BaseModel):
    subject: str
    operation: str
    serial: int
    batched: int


Contest = dict[str, list[float]]


class Measurement(BaseModel):
    format: int = FORMAT
    cpu: str
    setting: Setting
    series: list[Series] = []
    permutations: list[Permutations] = []

    @property
    def counts_cycles(self) -> bool:
        return self.setting.clock == "cycles"

    @property
    def unit(self) -> str:
        """That of a sample."""
        return "cycles" if self.counts_cycles else "ns"

    @property
    def kilo_unit(self) -> str:
        return "kilocycles" if self.counts_cycles else "µs"

    @property
    def sets(self) -> list[str]:
        whole = (each for each in self.series if each.operation != KERNEL)
        return list(dict.fromkeys(each.subject for each in whole if each.subject != SCHEMES))

    def contest(self, subject: str, operation: str) -> Contest:
        """`liboqs` is the faster of the linked one and that built for this CPU."""
        found = {
            each.implementation: each.samples
            for each in self.series
            if (each.subject, each.operation) == (subject, operation)
        }
        if builds := [found[who] for who in ("liboqs", "liboqs-best") if who in found]:
            found["liboqs"] = min(builds, key=statistics.median)
        return found

    def describe(self) -> str:
        quantity = {"cycles": "cycles", "cpu-time": "CPU time, not cycles"}
        return (
            f"{self.cpu}; {self.setting.compiler}; liboqs {self.setting.liboqs}; "
            f"measured in {quantity.get(self.setting.clock, 'time, not cycles')}"
        )


def cost(contest: Contest, who: str, per: float = 1e3) -> float | None:
    return statistics.median(contest[who]) / per if who in contest else None


def median_of_passes(values: ArrayLike) -> Estimate | None:
    each = np.asarray(values)
    return quantiles(np.array_split(each, min(_RUNS, len(each))), [0.5])[0]


def ratio(contest: Contest, numerator: str, denominator: str) -> Estimate | None:
    """The median over passes, which the machine's drift between passes does not move."""
    if numerator not in contest or denominator not in contest:
        return None
    return median_of_passes(np.divide(contest[numerator], contest[denominator]))


def mean_and_least(values: Iterable[object]) -> tuple[Estimate | None, Estimate | None]:
    """The geometric mean and the least of the ratios among `values`, which are independent."""
    if not (parts := [each for each in values if isinstance(each, Estimate)]):
        return None, None
    margins = [each.log_margin for each in parts if each.log_margin is not None]
    margin = math.hypot(*margins) / len(parts) if len(margins) == len(parts) else None
    mean = statistics.geometric_mean(each.value for each in parts)
    return Estimate(mean, margin), min(parts, key=lambda each: each.value)


def on_free_cores(contest: Contest) -> Contest:
    """The passes in which the control kept its speed beside other threads; none if too few did."""
    pairs = zip(contest.get("alone", []), contest.get("together", []), strict=True)
    free = [alone / together >= _FREE_CORES for alone, together in pairs]
    if sum(free) < _MIN_PASSES:
        return {}
    return {who: list(compress(samples, free)) for who, samples in contest.items()}
