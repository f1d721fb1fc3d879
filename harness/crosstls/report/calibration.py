"""Check the intervals against cells that were measured several times over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crosstls.report.rows import Row
from crosstls.results import Cell

FEWEST_REPEATS = 8


@dataclass(frozen=True)
class Calibration:
    cell: Cell
    repeats: int
    pooled_rate: float
    covering: int
    """How many intervals of the rate hold the pooled one."""
    unflagged: int
    bias: float | None
    """The mean error of the unflagged cells' rates, as a share of the pooled one."""


def calibrations(rows: Sequence[Row]) -> Iterator[Calibration]:
    equal: dict[Cell, list[Row]] = {}
    for row in rows:
        equal.setdefault(row.cell.model_copy(update={"repeat": 0}), []).append(row)
    for cell, own in equal.items():
        if len(own) >= FEWEST_REPEATS:
            pooled = sum(r.stats.handshakes for r in own) / sum(r.stats.seconds for r in own)
            covering = sum(row.rate.low <= pooled <= row.rate.high for row in own)
            errors = [row.rate.value / pooled - 1 for row in own if not row.stats.noise]
            bias = sum(errors) / len(errors) if errors else None
            yield Calibration(cell, len(own), pooled, covering, len(errors), bias)
