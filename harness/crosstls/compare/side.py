"""One side of a comparison: rates by column and algorithm, wherever they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.plan.names.standing import Standing, algorithm_standing, cell_standing
from crosstls.report import axes, stand_ins
from crosstls.report.rows import UNFINISHED, Row, load_study
from crosstls.stats import Estimate

_COLUMN_AXES = axes.without((*axes.CONDITION, *axes.SUBJECT), axes.ALGORITHM)


@dataclass(frozen=True)
class Reading:
    rate: Estimate
    category: int | None = None
    bytes_received: int | None = None
    row: Row | None = None

    def relative_to(self, other: "Reading") -> Estimate:
        """Within one side. A run's cells took turns, so the drift that both met cancels."""
        if self.row and other.row:
            return self.row.relative_to(other.row)
        return self.rate.relative_to(other.rate)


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
    rows: Mapping[str, Row] = field(default_factory=dict)
    """A run's cells by algorithm, measured or not."""

    @property
    def example(self) -> Row | None:
        return max(self.rows.values(), key=lambda row: bool(row.measured), default=None)

    def name_of(self, algorithm: str) -> str:
        """With the marks of plug-ins and imitations."""
        if not (row := self.rows.get(algorithm)):
            return algorithm
        imitation = f", {axes.CERTIFICATES.describe(row)}" if stand_ins.is_imitation(row) else ""
        group = f", {stand_ins.group(row)}" if row.own_group else ""
        return stand_ins.algorithm(row) + group + imitation

    def standing_of(self, algorithm: str) -> Standing:
        row = self.rows.get(algorithm)
        return cell_standing(row.cell) if row else algorithm_standing(algorithm)

    def was_left_out(self, algorithm: str) -> bool:
        """It was never meant to be measured, as opposed to having failed or been cut short."""
        row = self.rows.get(algorithm)
        return row is None or (row.status == "skipped" and row.reason != UNFINISHED)


@dataclass(frozen=True)
class Side:
    name: str
    columns: Sequence[Column]
    notes: Sequence[str] = ()


def from_run(folder: Path) -> Side:
    study = load_study([folder])
    if not (measured := study.measured):
        why = f": {study.rows[0].reason}" if study.rows else ""
        raise CrosstlsError(f"the run in {folder} has no measured cell{why}")
    # A cell that was not measured goes with its neighbours, whichever machine it is filed under.
    machines = {row.cell.link: row.machine for row in measured}
    rows = [
        row
        if row.measured
        else replace(row, machine=machines.get(row.cell.link, measured[0].machine))
        for row in study.rows
    ]
    columns = [_column(label, own) for label, own in axes.split(rows, _COLUMN_AXES).items()]
    return Side(folder.resolve().name, columns, list(stand_ins.notes(measured)))


def _column(label: str, rows: Sequence[Row]) -> Column:
    first = rows[0]
    link = first.cell.link
    always = [axes.SITE, axes.DELAY]
    always += [
        axis for axis, on in ((axes.RATE, link.rate_bit_s), (axes.LOSS, link.loss_percent)) if on
    ]
    parts = [axis.describe(first) for axis in always] + label.split(", ")
    label = ", ".join(dict.fromkeys(part for part in parts if part))
    readings = {
        row.cell.algorithm: Reading(
            row.rate, row.category, row.samples.bytes_received if row.stats.samples else None, row
        )
        for row in rows
        if row.measured
    }
    return Column(
        label,
        delay_ms=None if first.site else first.cell.link.delay_ms,
        readings=readings,
        mtu=None if first.site else first.cell.link.mtu,
        setting={axis: axis.value(first) for axis in _COLUMN_AXES},
        rows={row.cell.algorithm: row for row in rows},
    )
