"""A comparison as a table for the terminal, a CSV file and a figure."""

from pathlib import Path

from matplotlib.axes import Axes
from rich.console import Console

from crosstls.base.files import write_file
from crosstls.compare.comparison import Comparison, Difference
from crosstls.report import style
from crosstls.report.figures import dots, marks
from crosstls.report.figures.sheet import Sheet, text_width
from crosstls.report.spreadsheet import to_csv
from crosstls.report.table import Column, Entry, significant
from crosstls.report.terminal import print_columns, say
from crosstls.report.writer import write_figure

_MOST_LINES = 80
_MOST_PANELS = 5


def print_comparison(comparison: Comparison, console: Console) -> None:
    found = comparison.differences
    texts = {
        "Algorithm": [each.algorithm for each in found],
        "Setting": [each.setting for each in found],
        "Bytes received": [f"{d.bytes_received:,}" if d.bytes_received else "" for d in found],
        "A": [significant(each.first.value) for each in found],
        "B": [significant(each.second.value) for each in found],
        "A against B": [f"{each.change:+.1%}" for each in found],
        "±": ["" if d.ratio.margin is None else f"{d.ratio.margin:.0%}" for d in found],
        "Flag": ["beyond" if comparison.exceeds(each) else "" for each in found],
    }
    columns = [
        Column(title, list(map(Entry, own)), numeric=title not in ("Algorithm", "Setting", "Flag"))
        for title, own in texts.items()
        if any(own)
    ]
    say(console, f"{comparison.unit}. A is {comparison.first}; B is {comparison.second}.", "bold")
    print_columns(console, columns)
    for note in comparison.notes:
        say(console, note, "yellow")
    say(console, verdict(comparison), "bold")


def verdict(comparison: Comparison) -> str:
    found = comparison.differences
    worst = max(found, key=lambda each: abs(each.change))
    text = f"The largest difference is {worst.change:+.1%}: {worst.algorithm}, {worst.setting}."
    if comparison.tolerance is None:
        return text
    within = sum(not comparison.exceeds(each) for each in found)
    return f"{within} of {len(found)} are within {100 * comparison.tolerance:g}%. {text}"


def write_comparison(comparison: Comparison, folder: Path) -> None:
    records = (
        {
            "algorithm": each.algorithm,
            "setting": each.setting,
            "baseline": comparison.baseline,
            "first": each.first.value,
            "second": each.second.value,
            "ratio": each.ratio.value,
            "ratio_low": None if each.ratio.margin is None else each.ratio.low,
            "ratio_high": None if each.ratio.margin is None else each.ratio.high,
            "bytes_received": each.bytes_received,
        }
        for each in comparison.differences
    )
    write_file(folder / "comparison.csv", to_csv(records))
    with style.styled():
        write_figure(_figure(comparison), folder)


def _figure(comparison: Comparison) -> Sheet:
    sheet = Sheet("comparison", f"{comparison.first} against {comparison.second}", comparison.unit)
    found = sorted(comparison.differences, key=lambda each: each.bytes_received or 0)
    names = sheet.thin(list(dict.fromkeys(d.algorithm for d in found)), _MOST_LINES, "algorithms")
    settings = list(dict.fromkeys(each.setting for each in comparison.differences))
    settings = sheet.thin(settings, _MOST_PANELS, "settings")
    grid = sheet.figure.subplots(1, len(settings), sharey=True, squeeze=False)
    for plot, setting in zip(grid.flat, settings, strict=True):
        own = [each for each in found if each.setting == setting and each.algorithm in names]
        _panel(plot, own, names, comparison.tolerance)
        plot.set_title(setting)
    sheet.notes.append(
        f"Right of 1, {comparison.first} is the higher. Whiskers are 95% intervals; for a CSV, "
        "they hold only the error of counting."
    )
    if comparison.tolerance is not None:
        sheet.notes.append(f"The band is ±{100 * comparison.tolerance:g}%.")
    return sheet.finish(
        max(8, text_width(names) + 0.5 + 2.7 * len(settings)), 1 + 0.18 * len(names)
    )


def _panel(plot: Axes, found: list[Difference], names: list[str], tolerance: float | None) -> None:
    lines, ratios = [names.index(each.algorithm) for each in found], [d.ratio for d in found]
    dots.stripe(plot, names)
    plot.axvline(1, color=style.INK, linewidth=0.7)
    if tolerance is not None:
        plot.axvspan(
            max(1 - tolerance, 1e-3), 1 + tolerance, color=style.colour(4), alpha=0.2, lw=0
        )
    plot.plot([each.value for each in ratios], lines, linestyle="none", **marks.look(0))
    marks.whiskers(plot, lines, ratios, style.colour(0), horizontal=True)
    low, high = marks.reach(ratios) if ratios else (1, 1)
    plot.set(xscale="log", xlim=(min(low / 1.05, 0.78), max(high * 1.05, 1.25)), xlabel="Ratio")
    style.log_ticks(plot.xaxis, crowded=True)
