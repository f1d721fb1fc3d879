"""Find the cells that break a budget, or that cannot be held to it."""

from collections.abc import Iterator, Sequence

from crosstls.base.errors import CrosstlsError
from crosstls.check import scope
from crosstls.check.condition import Condition, Parser, Values
from crosstls.report import axes, stand_ins
from crosstls.report.baseline import Normalized
from crosstls.report.records import place, records
from crosstls.report.rows import Row, Study
from crosstls.report.wording import listing

_MOST_NAMES = 5
_WHY_EMPTY = {
    "p95_ms": "a p95 takes 20 handshakes, and its bounds more",
    "p99_ms": "a p99 takes 100 handshakes, and its bounds more",
    "round_trips": "computing or queueing could pass for a round trip",
    "normalized": "the baseline was not measured there",
}


def check(study: Study, conditions: Sequence[str]) -> tuple[list[str], list[str]]:
    """The faults, and notes that leave the verdict alone."""
    if not (rows := study.rows):
        raise CrosstlsError(f"the run in {study.folders[0]} has no cell to check")
    table = records(rows, Normalized(rows, study.runs[0].baseline))
    parsed = {text: Parser(text, table).condition() for text in conditions}
    subjects, settings = axes.subjects(rows), axes.conditions(rows, axes.CPU)
    faults, noisy = [], []
    for row, values in zip(rows, table, strict=True):
        name = ", ".join(filter(None, (subjects.label(row), settings.label(row))))
        faults += [f"{name}: {fault}" for fault in _faults(row, values, parsed)]
        noisy += [name] if values["noise"] else []
    for text, condition in parsed.items():
        if absent := next(scope.absent(condition, table, place(rows[0]).keys()), None):
            faults.append(f"missing: the run has no cell that `{text}` is about: none has {absent}")
    notes = list(stand_ins.notes(rows))
    if noisy:
        notes.append(
            f"Noisy, so another run may come out otherwise: {listing(noisy, _MOST_NAMES)}."
        )
    return faults, notes


def _faults(row: Row, values: Values, conditions: dict[str, Condition]) -> Iterator[str]:
    if not row.measured:
        yield f"{'failed' if row.status == 'failed' else 'missing'}: {row.reason}"
        return
    for text, condition in conditions.items():
        columns = list(dict.fromkeys(condition.columns()))
        if (holds := condition.holds(values)) is None:
            empty = [_empty(column, row) for column in columns if values[column] is None]
            yield f"cannot tell whether `{text}`: {'; '.join(empty)}"
        elif holds:
            yield f"`{text}`: {', '.join(_shown(column, values[column]) for column in columns)}"


def _shown(column: str, value: object) -> str:
    if value is None or value == "":
        return f"{column} is empty"
    return f"{column} is {value:.6g}" if isinstance(value, float) else f"{column} is {value}"


def _empty(column: str, row: Row) -> str:
    why = _WHY_EMPTY.get(column.removesuffix("_low").removesuffix("_high"))
    if why and not row.stats.samples and column != "normalized":
        why = "s_time only counts handshakes"
    return f"{column} is empty ({why})" if why else f"{column} is empty"
