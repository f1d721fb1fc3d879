"""A cell's rate, with an interval that allows for the slow handshakes that it did not meet.

A rate is the inverse of a mean time, and rare long waits can be most of that mean. A short sample
that happens to have none looks both fast and precise. So the interval is the wider, on each side,
of the bootstrap's over batches and of one that counts a further wait as possible.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, stdtrit

from crosstls.results import Batch, Cell
from crosstls.stats import bootstrap
from crosstls.stats.estimate import TAIL, Estimate, Floats

TIME_OUT_S = 1.0
"""How long TCP and QUIC wait before they repeat a connection's first packet."""
STALL_S = 0.01
"""How long the scheduler may keep a process waiting, even on an idle host."""
TIME_OUTS_TO_SEE = 10
LEAST_DRIFT = 0.03
"""How much a host's speed is taken to vary between batches, however steady it looked."""

_SMALL_PACKETS = 6  # Those of a connection that are not full: set-up, flights' ends, request.
_STALL_SHARE = 0.2  # Short handshakes come in numbers that show their own stalls.
_NEGLIGIBLE = 0.02


@dataclass(frozen=True, slots=True)
class CellRate:
    estimate: Estimate
    handshakes_for_tail: int
    """How many a lossy link needs for its time-outs to show; 0 if there were enough."""
    _turns: Floats
    _tail: Estimate

    def relative_to(self, other: "CellRate") -> Estimate:
        """For two cells of one run. Turn by turn, the drift that both met cancels."""
        if other is self or len(self._turns) != len(other._turns):
            return self.estimate.relative_to(other.estimate)
        paired = bootstrap.paired_ratio(self._turns, other._turns)
        return paired.covering(self._tail.relative_to(other._tail))


def cell_rate(cell: Cell, batches: Sequence[Batch]) -> CellRate:
    """Every batch must have a handshake."""
    turns = np.array([(batch.handshakes, batch.wall_us / 1e6) for batch in batches])
    drift = bootstrap.rate(turns[:, 0].tolist(), turns[:, 1].tolist())
    drift = drift.covering(Estimate(drift.value, _least_drift(batches)))
    count, mean = turns[:, 0].sum(), cell.clients / drift.value
    variance, shortest, longest = _spread(batches, turns)
    packets = _SMALL_PACKETS + max(_size(batch) for batch in batches) / cell.link.mtu
    loss = cell.link.loss_percent / 100
    # On a real network the loss is unknown, unless the client has had to repeat a packet.
    if cell.link.name == "remote" and any(any(batch.retransmissions) for batch in batches):
        loss = sum(sum(batch.retransmissions) for batch in batches) / count / _SMALL_PACKETS
    time_out = TIME_OUT_S + cell.link.rtt_ms / 1000
    stall = min(STALL_S, _STALL_SHARE * mean)

    low = mean + _reach(count, variance, shortest, longest, TAIL)
    high = mean + _reach(count, variance, shortest, max(longest, stall), 1 - TAIL)
    if loss:
        unseen = mean + _reach(count, variance, shortest, max(longest, time_out), 1 - TAIL)
        # Even if every lost packet costs a time-out, a small loss cannot add more than this.
        high = max(high, min(unseen, high + packets * loss * time_out))
    tail = Estimate.between(drift.value, cell.clients / high, cell.clients / max(low, mean / 100))

    # Either of the first two packets always costs a time-out.
    needed = math.ceil(TIME_OUTS_TO_SEE / (2 * loss)) if loss else 0
    matters = 2 * loss * time_out > _NEGLIGIBLE * (mean + shortest)
    return CellRate(drift.covering(tail), needed if matters and count < needed else 0, turns, tail)


def _least_drift(batches: Sequence[Batch]) -> float | None:
    """A few batches can all miss the host's slow spells, and so agree too well."""
    if len(batches) < 2:
        return None
    cpu_us = sum((batch.client_cpu_us or 0) + (batch.server_cpu_us or 0) for batch in batches)
    computing = min(1, cpu_us / sum(batch.wall_us for batch in batches))
    error = LEAST_DRIFT * computing / math.sqrt(len(batches))
    return float(stdtrit(len(batches) - 1, 1 - TAIL)) * error


def _size(batch: Batch) -> int:
    return max(batch.bytes_sent, default=0) + max(batch.bytes_received, default=0)


def _spread(batches: Sequence[Batch], turns: Floats) -> tuple[float, float, float]:
    """The variance of the handshakes' times, and the extremes as distances from their mean."""
    if all(batch.duration_us for batch in batches):
        times = np.concatenate([batch.cycle_us or batch.duration_us for batch in batches]) / 1e6
        weights = None
    else:  # s_time gives only each batch's mean.
        times, weights = turns[:, 1] / turns[:, 0], turns[:, 0]
    offsets = times - np.average(times, weights=weights)
    return float(np.average(offsets**2, weights=weights)), offsets.min(), offsets.max()


def _reach(count: float, variance: float, shortest: float, longest: float, level: float) -> float:
    """How far the true mean may lie from the samples', by Gaffke's bound.

    One further sample is put at the extreme, and all get uniformly random weights. Their mean is
    taken as a beta variable, which is exact for two-valued samples (Clopper and Pearson).
    """
    span, extreme = longest - shortest, longest if level > 0.5 else shortest
    shift = extreme / (count + 1)
    scatter = (count * (variance + shift**2) + (extreme - shift) ** 2) / (count + 1) / (count + 2)
    if not 0 < shift - shortest < span or span < 1e-9:
        return 0.0
    centre = (shift - shortest) / span
    weight = centre * (1 - centre) * span**2 / scatter - 1
    return shortest + span * float(betaincinv(centre * weight, (1 - centre) * weight, level))
