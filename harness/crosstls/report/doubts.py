"""The reasons for which a measured cell deserves less trust."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crosstls.results import Batch, Cell, Host
from crosstls.stats import CellRate

NOISY_MARGIN = 0.10
FOREIGN_LOAD = 0.10
STEAL = 0.05
EMULATOR_SHARE = 0.10

_TICK_US = 10_000  # The kernel counts each core's time in these.
_CROSSINGS = 4  # A handshake crosses the link at least this often.
_BUSY_CLIENTS = 0.7


@dataclass(frozen=True, slots=True)
class Disturbance:
    """What came between a cell and its true rate. None where it was not recorded."""

    foreign_load: float | None
    steal: float | None
    """Shares of all the host's cores."""
    emulator_drops: int | None
    emulator_late_ms: float | None
    """The mean over the frames."""


def disturbance(batches: Sequence[Batch], host: Host) -> Disturbance:
    loads = [batch.load for batch in batches if batch.load]
    lines = [batch.emulation for batch in batches if batch.emulation]
    capacity = host.cores * sum(load.elapsed_us for load in loads)
    frames = sum(line.frames for line in lines)
    return Disturbance(
        sum(load.foreign_us for load in loads) / capacity if capacity else None,
        sum(load.steal_us for load in loads) / capacity if capacity else None,
        sum(line.dropped for line in lines) if lines else None,
        sum(line.late_mean_us * line.frames for line in lines) / frames / 1000 if frames else None,
    )


def of_sample(
    cell: Cell, batches: Sequence[Batch], rate: CellRate, precision: float | None
) -> Iterator[str]:
    margin = rate.estimate.margin
    if margin is None:
        yield "one batch gives no interval"
    elif margin > 1:
        yield "the rate is uncertain by more than a factor of two"
    elif margin > NOISY_MARGIN:
        yield f"the rate is uncertain by {margin:.0%}"
    elif precision and margin > precision:
        yield f"the rate is uncertain by {margin:.1%}, not the {100 * precision:g}% asked for"
    if rate.handshakes_for_tail:
        yield (
            "too few handshakes to have seen the link's time-outs: that takes "
            f"{rate.handshakes_for_tail:,}"
        )
    if failures := sum(batch.failures for batch in batches):
        yield f"{failures:,} connections broke, and are not in the times"
    # Without cycle times, a batch's time includes the wait for its last straggler.
    if cell.clients > 1 and not any(batch.cycle_us for batch in batches):
        busy_us = sum(sum(batch.duration_us) for batch in batches) / cell.clients
        if 0 < busy_us < _BUSY_CLIENTS * sum(batch.wall_us for batch in batches):
            yield "the rate is too low: clients stood idle at the end of each batch"


def of_host(cell: Cell, batches: Sequence[Batch], seen: Disturbance) -> Iterator[str]:
    elapsed_us = sum(batch.load.elapsed_us for batch in batches if batch.load)
    rounding = _TICK_US * len(batches) / (elapsed_us or 1)
    if (seen.foreign_load or 0) > FOREIGN_LOAD + rounding:
        yield f"other programs took {seen.foreign_load:.0%} of the host's cores"
    if (seen.steal or 0) > STEAL + rounding:
        yield f"the hypervisor took {seen.steal:.0%} of the host's cores (steal time)"
    if seen.emulator_drops:
        yield f"the emulator could not keep up, and dropped {seen.emulator_drops:,} frames"
    elif (share := _emulator_share(cell, batches, seen)) > EMULATOR_SHARE:
        yield f"the emulator ran late, which may be {min(share, 1):.0%} of the time"


def _emulator_share(cell: Cell, batches: Sequence[Batch], seen: Disturbance) -> float:
    wall_us = sum(batch.wall_us for batch in batches)
    if cell.clients == 1:
        return sum(batch.emulation.behind_us for batch in batches if batch.emulation) / wall_us
    # Some frame of many clients is always overdue, so each handshake's own frames count.
    cycle_us = cell.clients * wall_us / sum(batch.handshakes for batch in batches)
    return _CROSSINGS * 1000 * (seen.emulator_late_ms or 0) / cycle_us
