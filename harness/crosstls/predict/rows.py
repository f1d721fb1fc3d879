"""A predicted cell as a report's row without samples, so that it is named and marked alike."""

from crosstls.report.rows import Row
from crosstls.results import Cell, Run, Software


def row_of(run: Run, cell: Cell, software: Software | None = None) -> Row:
    """`software` is that of the cell's stack, where the run has several."""
    algorithms = tuple(run.algorithms[name] for name in cell.chain)
    categories = [each.category for each in algorithms if each.category is not None]
    return Row(
        cell=cell,
        status="predicted",
        reason="",
        category=min(categories) if len(categories) == cell.depth else None,
        family=algorithms[-1].family,
        host=run.host,
        software=software or run.software,
        site="",
        testbed="",
        emulator="",
        rtt_ms=None,
        algorithms=algorithms,
        own_group=run.algorithms.get(cell.group),
    )
