"""Where a chain's cost lies: in its bytes, at the server, or at the client."""

from collections.abc import Iterator, Sequence

from crosstls.plan.names.known import post_quantum_half
from crosstls.plan.names.stateful import key_type
from crosstls.report import axes, implementations
from crosstls.report.figures import dots
from crosstls.report.figures.sheet import Sheet
from crosstls.report.figures.variants import flight_and_times
from crosstls.report.rows import Row, timed

_OTHER = "Others"


def draw(all_rows: Sequence[Row]) -> Iterator[Sheet]:
    """For the kinds of chain that trade these against each other."""
    rows = timed(all_rows)
    if not axes.ALGORITHM.varies(rows) or all(_kind(row) == _OTHER for row in rows):
        return
    sheet = Sheet.about("costs", "What each chain costs in bytes, time and CPU", rows)
    size, *times = flight_and_times(sheet, rows)
    # Bytes show on the longest link. The shortest has the most handshakes to take CPU times from.
    shortest, longest = (
        end(times, key=lambda panel: panel.rows[0].cell.link.delay_ms) for end in (min, max)
    )
    panels = [size, longest, *dots.cpu_panels(shortest)]
    subjects = axes.subjects(rows)
    lines = axes.Grouping(rows, [axes.Axis(lambda row: sheet.brief(subjects.label(row)))])
    kinds = axes.Grouping(rows, [axes.Axis(_kind)], plain=_kind(rows[0]))
    sheet.notes.append(implementations.summary(rows))
    yield dots.draw(sheet, lines, kinds, panels)


def _kind(row: Row) -> str:
    if any(map(key_type, row.cell.chain)):
        return "Stateful CA"
    if any(map(post_quantum_half, row.cell.chain)):
        return "Composite or hybrid"
    return "SLH-DSA leaf" if row.family == "SLH-DSA" else _OTHER
