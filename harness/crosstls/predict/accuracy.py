"""Set predictions beside the medians of a run that measured the same cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from crosstls.base.errors import CrosstlsError
from crosstls.predict import files
from crosstls.predict.folder import ACCURACY_FIGURE, ACCURACY_TABLE
from crosstls.predict.forecast import Forecast
from crosstls.predict.scope import TOLERANCE
from crosstls.report import records, stand_ins, style
from crosstls.report.implementations import authors, implementation
from crosstls.report.rows import Row, load_study, timed
from crosstls.report.spreadsheet import to_csv

_MOST_MISSES = 30


@dataclass(frozen=True)
class Pair:
    row: Row
    predicted_ms: float

    @property
    def measured_ms(self) -> float:
        return self.row.samples.median_ms.value

    @property
    def error(self) -> float:
        return self.predicted_ms / self.measured_ms - 1


def measured_rows(folder: Path) -> list[Row]:
    """A real network's cells have no link that could be modelled."""
    return [row for row in timed(load_study([folder]).rows) if not row.site]


def pair_up(forecast: Forecast, rows: Sequence[Row], folder: Path) -> list[Pair]:
    predicted = {each.cell: each.timing.median_ms for each in forecast.predictions if each.timing}
    pairs = [Pair(row, predicted[row.cell]) for row in rows if row.cell in predicted]
    if not pairs:
        raise CrosstlsError(f"{folder} measured none of these cells; give its plan and options")
    return pairs


def other_code(forecast: Forecast, pairs: Sequence[Pair]) -> list[str]:
    """The run may have timed another implementation, which is no error of the model."""
    return list(
        dict.fromkeys(
            f"{row.cell.algorithm} is predicted for {implementation(ours)}, but was measured with "
            f"{implementation(row)}."
            for row, ours in ((pair.row, forecast.row(pair.row.cell)) for pair in pairs)
            if authors(row) and authors(ours) and authors(row) != authors(ours)
        )
    )


def verdict(pairs: Sequence[Pair]) -> Iterator[str]:
    misses = sorted((p for p in pairs if abs(p.error) > TOLERANCE), key=lambda p: -abs(p.error))
    yield _tally(pairs) + "."
    servers = dict.fromkeys(pair.row.cell.server for pair in pairs)
    for server in servers if len(servers) > 1 else ():
        own = [pair for pair in pairs if pair.row.cell.server == server]
        near = sum(abs(pair.error) <= 2 * TOLERANCE for pair in own)
        yield f"{server} server: {_tally(own)}, and {near:,} within {2 * TOLERANCE:.0%}."
    for pair in misses[:_MOST_MISSES]:
        mark = " (imitation)" * stand_ins.is_imitation(pair.row)
        yield (
            f"miss: {stand_ins.algorithm(pair.row)}{mark}"
            f" at {pair.row.cell.setting}: predicted {pair.predicted_ms:,.1f} ms, "
            f"measured {pair.measured_ms:,.1f} ms ({pair.error:+.1%})"
        )
    if len(misses) > _MOST_MISSES:
        yield f"{ACCURACY_TABLE} has the other {len(misses) - _MOST_MISSES:,} misses."


def render(pairs: Sequence[Pair]) -> dict[str, bytes]:
    """The content of each file, by its name."""
    lines = (
        {
            "algorithm": pair.row.cell.algorithm,
            "predicted_ms": pair.predicted_ms,
            "measured_ms": pair.measured_ms,
            "error_percent": 100 * pair.error,
            "noise": pair.row.stats.noise,
            **files.marks(pair.row),
            **records.place(pair.row),
        }
        for pair in pairs
    )
    with style.styled():
        picture = style.render(_scatter(pairs), "png")
    return {ACCURACY_TABLE: to_csv(lines), ACCURACY_FIGURE: picture}


def _tally(pairs: Sequence[Pair]) -> str:
    hits = sum(abs(pair.error) <= TOLERANCE for pair in pairs)
    return (
        f"{hits:,} of {len(pairs):,} predictions ({hits / len(pairs):.1%}) are within "
        f"{TOLERANCE:.0%} of the measured median"
    )


def _scatter(pairs: Sequence[Pair]) -> Figure:
    figure = Figure(figsize=(9, 4.2))
    figure.suptitle(_tally(pairs), x=0.01, ha="left")
    times, errors = figure.subplots(1, 2)
    series: dict[str, list[Pair]] = {}
    for pair in pairs:
        marks = [stand_ins.plugin(pair.row), "imitation" * stand_ins.is_imitation(pair.row)]
        marks.append("nginx" * (pair.row.cell.server == "nginx"))
        words = [pair.row.cell.transport.upper(), *(f"({mark})" for mark in marks if mark)]
        series.setdefault(" ".join(words), []).append(pair)
    for index, (label, members) in enumerate(sorted(series.items())):
        measured = [pair.measured_ms for pair in members]
        marker, colour = style.marker(index), style.colour(index)
        look = {"c": colour, "ms": 3.5, "alpha": 0.7, "label": label}
        times.plot(measured, [pair.predicted_ms for pair in members], marker, **look)
        errors.plot(measured, [100 * pair.error for pair in members], marker, **look)
    span = [0.9 * min(p.measured_ms for p in pairs), 1.1 * max(p.measured_ms for p in pairs)]
    times.plot(span, span, color=style.MUTED, linewidth=0.7, zorder=0)
    times.set(xscale="log", yscale="log", xlabel="Measured median (ms)", ylabel="Predicted (ms)")
    times.legend()
    errors.axhspan(-100 * TOLERANCE, 100 * TOLERANCE, color=style.RULE, zorder=0)
    errors.set(xscale="log", xlabel="Measured median (ms)", ylabel="Error of the prediction (%)")
    for axis in (times.xaxis, times.yaxis, errors.xaxis):
        style.log_ticks(axis)
    return figure
