"""What cross-bench measured, and the two statistics taken from it."""

import statistics

from pydantic import BaseModel

FORMAT = 1

KERNEL = "kernel"
SCHEMES = "schemes"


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
        return list(dict.fromkeys(each.subject for each in self.permutations))

    @property
    def kernels(self) -> list[str]:
        return list(dict.fromkeys(each.subject for each in self.series if each.operation == KERNEL))

    def contest(self, subject: str, operation: str) -> Contest:
        return {
            each.implementation: each.samples
            for each in self.series
            if (each.subject, each.operation) == (subject, operation)
        }

    def describe(self) -> str:
        quantity = {"cycles": "cycles", "cpu-time": "CPU time, not cycles"}
        return (
            f"{self.cpu}; {self.setting.compiler}; liboqs {self.setting.liboqs}; "
            f"measured in {quantity.get(self.setting.clock, 'time, not cycles')}"
        )


def cost(contest: Contest, who: str) -> float | None:
    return statistics.median(contest[who]) if who in contest else None


def ratio(contest: Contest, numerator: str, denominator: str) -> float | None:
    """The median over passes, which the machine's drift between passes does not move."""
    if numerator not in contest or denominator not in contest:
        return None
    pairs = zip(contest[numerator], contest[denominator], strict=True)
    return statistics.median(above / below for above, below in pairs)
