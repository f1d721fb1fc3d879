"""One side of a comparison: rates by column and algorithm, wherever they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.report import axes
from crosstls.report.rows import Row, load_study
from crosstls.stats import Estimate

_COLUMN_AXES = axes.without((*axes.CONDITION, *axes.SUBJECT), axes.ALGORITHM)


@dataclass(frozen=True)
class Reading:
    rate: Estimate
    category: int | None = None
    bytes_received: int | None = None


@dataclass(frozen=True)
class Column:
    """Everything that was measured in one setting."""

    label: str
    delay_ms: float | None = None
    """None for a site on a real network."""
    readings: dict[str, Reading] = field(default_factory=dict)
    mtu: int | None = None
    setting: Mapping[axes.Axis, object] = field(default_factory=dict)
    """A run's value on every axis but the algorithm. A CSV file does not tell."""


@dataclass(frozen=True)
class Side:
    name: str
    columns: Sequence[Column]
    notes: Sequence[str] = ()


def from_run(folder: Path) -> Side:
    rows = load_study([folder]).measured
    if not rows:
        raise CrosstlsError(f"the run in {folder} has no measured cell")
    columns = [_column(label, own) for label, own in axes.split(rows, _COLUMN_AXES).items()]
    return Side(folder.resolve().name, columns)


def _column(label: str, rows: Sequence[Row]) -> Column:
    first = rows[0]
    place = axes.SITE if first.site else axes.DELAY
    if place.describe(first) not in label.split(", "):
        label = ", ".join(filter(None, (place.describe(first), label)))
    readings = {
        row.cell.algorithm: Reading(
            row.rate, row.category, row.samples.bytes_received if row.stats.samples else None
        )
        for row in rows
    }
    return Column(
        label,
        delay_ms=None if first.site else first.cell.link.delay_ms,
        readings=readings,
        mtu=None if first.site else first.cell.link.mtu,
        setting={axis: axis.value(first) for axis in _COLUMN_AXES},
    )
