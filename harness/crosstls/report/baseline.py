"""Choose what each algorithm's rate is divided by."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crosstls.report.rows import Row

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


def choose(
    table: Table, series: Sequence[str], category: int | None, asked: str | None
) -> Baseline:
    """The wanted algorithm if it was measured in every series, and otherwise the next best."""
    wanted = asked or PAPER_BASELINES.get(category or 1, LEVEL_1)
    preference = [wanted, *FALLBACKS]

    def rank(subject: str) -> tuple[int, int, int]:
        name = _algorithm(table[subject])
        gaps = sum(label not in table[subject] for label in series)
        place = preference.index(name) if name in preference else len(preference)
        return gaps, place, subject.count(", ")  # Of an algorithm's variants, the plainest.

    subject = min(table, key=rank)
    return Baseline(subject, wanted, _algorithm(table[subject]) != wanted)


def _algorithm(rows: Mapping[str, Row]) -> str:
    return next(iter(rows.values())).cell.algorithm
