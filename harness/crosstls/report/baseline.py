"""Choose what each algorithm's rate is divided by, and divide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crosstls.report import axes
from crosstls.report.rows import Row
from crosstls.results import Cell
from crosstls.stats import Estimate

LEVEL_1 = "sphincsshake128fsimple"
# The paper's choice, by NIST category. Classical algorithms and category 2 go with category 1.
PAPER_BASELINES = {3: "sphincsshake192fsimple", 5: "sphincsshake256fsimple"}
FALLBACKS = (LEVEL_1, "Ed25519")

Table = Mapping[str, Mapping[str, Row]]
"""Measured rows, by subject and then by series."""


@dataclass(frozen=True)
class Baseline:
    subject: str
    wanted: str
    """The algorithm that was asked for, which may be missing."""
    is_substitute: bool


class Normalized:
    """Each measured rate over its baseline's, from the same machine, link, reply and transport."""

    def __init__(self, rows: Sequence[Row], asked: str | None = None) -> None:
        self._found: dict[tuple[int, Cell], tuple[Baseline, Row | None]] = {}
        for sweep in delay_sweeps([row for row in rows if row.measured]):
            conditions = axes.conditions(sweep)
            table = {
                subject: {conditions.label(row): row for row in own}
                for subject, own in axes.subjects(sweep).split(sweep).items()
            }
            chosen = {each: _choose(table, each, asked) for each in {row.category for row in sweep}}
            for row in sweep:
                own = chosen[row.category]
                self._found[row.run, row.cell] = own, table[own.subject].get(conditions.label(row))

    def baseline(self, row: Row) -> Baseline:
        return self._found[row.run, row.cell][0]

    def divisor(self, row: Row) -> Row | None:
        return self._found[row.run, row.cell][1] if row.measured else None

    def of(self, row: Row) -> Estimate | None:
        divisor = self.divisor(row)
        if divisor is row:
            return Estimate(1.0, 0.0)
        return row.relative_to(divisor) if divisor else None


def delay_sweeps(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """The rows of each link that is swept over the delay, and then those of all other links."""
    links = axes.conditions(rows, axes.DELAY, *axes.EXCHANGE).split(rows).values()
    sweeps: list[Sequence[Row]] = [own for own in links if axes.DELAY.varies(own)]
    rest = [row for own in links if not axes.DELAY.varies(own) for row in own]
    return [*sweeps, rest] if rest else sweeps


def _choose(table: Table, category: int | None, asked: str | None) -> Baseline:
    """The wanted algorithm if it was measured in every series, and otherwise the next best."""
    wanted = asked or PAPER_BASELINES.get(category or 1, LEVEL_1)
    cells = {subject: next(iter(rows.values())).cell for subject, rows in table.items()}

    def rank(subject: str) -> tuple[int, int, bool, int]:
        cell = cells[subject]
        place = [wanted, *FALLBACKS, cell.algorithm].index(cell.algorithm)
        # Of an algorithm's variants, the plainest.
        return -len(table[subject]), place, cell.certificates != "bare", subject.count(", ")

    subject = min(table, key=rank)
    return Baseline(subject, wanted, cells[subject].algorithm != wanted)
