"""How this process's cores were used over a stretch of time."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from crosstls.results.model import Load
from crosstls.system.awake import spun_ticks

_TICK_US = 1_000_000 // os.sysconf("SC_CLK_TCK")


class Reading(NamedTuple):
    """Totals so far, in microseconds."""

    now: int
    unused: int
    """Idle, kept awake, or serving interrupts, which here are mostly our own packets."""
    stolen: int
    harness: int

    def since(self, start: "Reading", peers_us: float) -> Load:
        """Whatever was busy, and was neither the harness nor its peers, is foreign."""
        elapsed, unused, stolen, harness = (a - b for a, b in zip(self, start, strict=True))
        foreign = elapsed * len(os.sched_getaffinity(0)) - unused - stolen - harness - peers_us
        return Load(elapsed_us=elapsed, foreign_us=max(round(foreign), 0), steal_us=max(stolen, 0))


def read_load() -> Reading:
    # The kernel times idling exactly, but only samples who is busy.
    ours = {f"cpu{core}" for core in os.sched_getaffinity(0)}
    lines = map(str.split, Path("/proc/stat").read_text(encoding="ascii").splitlines())
    cores = [[_TICK_US * int(ticks) for ticks in line[4:9]] for line in lines if line[0] in ours]
    resting = sum(idle + waiting + irq + softirq for idle, waiting, irq, softirq, _ in cores)
    return Reading(
        now=time.monotonic_ns() // 1000,
        unused=resting + _TICK_US * spun_ticks(),
        stolen=sum(steal for *_, steal in cores),
        harness=time.process_time_ns() // 1000,
    )
