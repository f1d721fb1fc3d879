"""What a signature costs, against the size of the reply."""

from collections.abc import Iterator, Sequence

from crosstls.report import axes
from crosstls.report.figures import marks
from crosstls.report.figures.curves import Curves, swept
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row
from crosstls.stats import Estimate


def draw(all_rows: Sequence[Row], asked_baseline: str | None) -> Iterator[Sheet]:
    if not (rows := swept(all_rows, axes.RESPONSE)):
        return
    sheet = Sheet.about("response", "The cost against the size of the reply", rows)
    subjects, conditions = axes.subjects(rows), axes.conditions(rows)
    metrics = [marks.MEDIAN]
    if len(subjects.labels) > 1:
        reference = subjects.label(min(rows, key=lambda row: _preference(row, asked_baseline)))
        divisors = {conditions.label(row): row for row in subjects.split(rows)[reference]}

        def relative(row: Row) -> Estimate | None:
            divisor = divisors.get(conditions.label(row))
            if divisor is row:
                return Estimate(1.0, 0.0)
            return row.samples.median_ms.relative_to(divisor.samples.median_ms) if divisor else None

        metrics.append(marks.Metric("Median time, relative", relative, "ratio"))
        sheet.notes.append(f"On the right, each time is divided by that of {reference}.")
    sheet.notes.append("Sizes are evenly spaced, not to scale.")
    yield Curves(axes.RESPONSE, "Size of the reply", metrics, ticks=_size).draw(sheet, rows)


def _preference(row: Row, asked: str | None) -> tuple[bool, bool, bool, int]:
    """The algorithm that was asked for, or else what a server would use today."""
    cell = row.cell
    size = row.samples.bytes_received - cell.response
    return cell.algorithm != asked, cell.algorithm != "Ed25519", row.category != 0, size


def _size(count: float) -> str:
    scale, unit = (1e6, "MB") if count >= 1e6 else (1e3, "kB") if count >= 1e3 else (1, "B")
    return f"{count / scale:.4g} {unit}"
