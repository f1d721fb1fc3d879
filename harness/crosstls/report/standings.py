"""An algorithm's standing, beside its name wherever it is ranked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from crosstls.plan.names.standing import MEANINGS, Standing, cell_standing, worst
from crosstls.report.rows import Row


def of(rows: Iterable[Row]) -> Standing:
    return worst(cell_standing(row.cell) for row in rows)


def marked(label: str, standing: Standing) -> str:
    """A standard goes without saying."""
    return label if standing == Standing.STANDARD else f"{label} [{standing}]"


def labels(groups: dict[str, list[Row]]) -> dict[str, str]:
    """Each group's label with its mark, by the label alone."""
    return {label: marked(label, of(own)) for label, own in groups.items()}


def tagged(rows: Iterable[Row]) -> list[Row]:
    """Rows whose every label has the mark, for sentences that rank them."""
    return [replace(row, tag=marked("", of([row]))) for row in rows]


def _legend(standings: Iterable[Standing]) -> Iterator[str]:
    """A sentence, unless all are standards."""
    found = set(standings) - {Standing.STANDARD}
    if parts := [f"{each.capitalize()}: {MEANINGS[each]}." for each in Standing if each in found]:
        yield f"A chain has the worst standing of its algorithms and its group. {' '.join(parts)}"


def notes(rows: Sequence[Row]) -> Iterator[str]:
    return _legend(cell_standing(row.cell) for row in rows)


def notes_on_marks(text: str) -> Iterator[str]:
    """For just the marks that `text` has."""
    return _legend(each for each in Standing if marked("", each) in text)
