"""A comparison as a table for the terminal, a CSV file and a figure."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from crosstls.base.files import write_file
from crosstls.base.outputs import staged, starts_with
from crosstls.compare.comparison import Comparison, Difference
from crosstls.report import standings, style
from crosstls.report.figures import dots, marks
from crosstls.report.figures.sheet import Sheet, text_width
from crosstls.report.spreadsheet import to_csv
from crosstls.report.table import Column
from crosstls.report.terminal import print_columns, say
from crosstls.report.wording import significant, uncertainty

_WORDS = ("Algorithm", "Standing", "Setting", "Flag")
_HEADER = "algorithm,setting,baseline,first,second,"
_MOST_LINES = 80
_MOST_PANELS = 5
_BAND: dict[str, Any] = {"color": style.colour(4), "alpha": 0.2, "linewidth": 0}


def print_comparison(comparison: Comparison) -> None:
    say(f"{comparison.unit}. A is {comparison.first}; B is {comparison.second}.", "bold")
    _print_table(comparison, comparison.differences)
    if beyond := list(filter(comparison.exceeds, comparison.own_rates)):
        say("Handshakes per second, where they differ by more than the tolerance.", "bold")
        _print_table(comparison, beyond)
    for note in comparison.notes:
        say(note, "yellow")
    for obstacle in comparison.obstacles:
        say(obstacle, "yellow" if comparison.tolerance is None else "red")
    say(verdict(comparison), "bold")


def _print_table(comparison: Comparison, found: Sequence[Difference]) -> None:
    texts = {
        "Algorithm": [each.algorithm for each in found],
        "Standing": [each.standing.value for each in found],
        "Setting": [each.setting for each in found],
        "Bytes received": [f"{d.bytes_received:,}" if d.bytes_received else "" for d in found],
        "A": [significant(each.first.value) for each in found],
        "B": [significant(each.second.value) for each in found],
        "A against B": [f"{each.change:+.1%}" for each in found],
        "±": [uncertainty(each.ratio) for each in found],
        "Flag": [comparison.flag(each) for each in found],
    }
    columns = (Column(title, own, numeric=title not in _WORDS) for title, own in texts.items())
    print_columns([column for column in columns if any(column.texts)])


def verdict(comparison: Comparison) -> str:
    sentences = [_summary(comparison, comparison.differences)]
    if comparison.own_rates:
        sentences.append("Both ran on one machine, so the rates themselves count too.")
        sentences.append(_summary(comparison, comparison.own_rates))
    if comparison.tolerance is not None and comparison.obstacles:
        sentences.append("The comparison fails, since not everything could be compared: see above.")
    return " ".join(sentences)


def _summary(comparison: Comparison, found: Sequence[Difference]) -> str:
    worst = max(found, key=lambda each: abs(each.change))
    text = f"The largest difference is {worst.change:+.1%}: {worst.algorithm}, {worst.setting}."
    if comparison.tolerance is None:
        return text
    within = sum(not comparison.exceeds(each) for each in found)
    if unsure := sum(comparison.flag(each) == "unsure" for each in found):
        text += f" The interval of {unsure} within the tolerance reaches beyond it."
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
            "ratio_low": each.ratio.bounds[0],
            "ratio_high": each.ratio.bounds[1],
            "bytes_received": each.bytes_received,
            "standing": each.standing.value,
        }
        for each in comparison.differences
    )
    with staged(folder, "comparison", _is_comparison) as stage, style.styled():
        write_file(stage / "comparison.csv", to_csv(records))
        _sheet(comparison).save(stage)


def _is_comparison(folder: Path) -> bool:
    return starts_with(folder / "comparison.csv", _HEADER)


def _sheet(comparison: Comparison) -> Sheet:
    sheet = Sheet("comparison", f"{comparison.first} against {comparison.second}", comparison.unit)
    found = sorted(comparison.differences, key=lambda each: each.bytes_received or 0)
    names = sheet.thin(list(dict.fromkeys(d.algorithm for d in found)), _MOST_LINES, "algorithms")
    settings = list(dict.fromkeys(each.setting for each in comparison.differences))
    settings = sheet.thin(settings, _MOST_PANELS, "settings")
    grid = sheet.figure.subplots(1, len(settings), sharex=True, sharey=True, squeeze=False)
    for plot, setting in zip(grid.flat, settings, strict=True):
        own = [each for each in found if each.setting == setting and each.algorithm in names]
        _panel(plot, own, names, comparison.tolerance)
        plot.set_title(setting)
    marked = {each.algorithm: standings.marked(each.algorithm, each.standing) for each in found}
    labels = [marked[name] for name in names]
    grid[0, 0].set_yticks(range(len(names)), labels)
    low, high = marks.reach([each.ratio for each in found])
    grid[0, 0].set(xscale="log", xlim=(min(low / 1.05, 0.78), max(high * 1.05, 1.25)))
    style.log_ticks(grid[0, 0].xaxis, crowded=True)
    sheet.notes += [*comparison.notes, f"Right of 1, {comparison.first} is the higher."]
    marks.explain(sheet)
    sheet.notes.append("For a CSV file, an interval holds only the error of counting.")
    legend = []
    if comparison.tolerance is not None:
        legend.append(Patch(label=f"within {100 * comparison.tolerance:g}%", **_BAND))
    width = max(8, text_width(labels) + 0.5 + 2.7 * len(settings))
    return sheet.finish(width, 1 + 0.18 * len(names), legend)


def _panel(plot: Axes, found: list[Difference], names: list[str], tolerance: float | None) -> None:
    lines, ratios = [names.index(each.algorithm) for each in found], [d.ratio for d in found]
    dots.stripe(plot, names)
    plot.axvline(1, color=style.INK, linewidth=0.7)
    if tolerance is not None:
        plot.axvspan(max(1 - tolerance, 1e-3), 1 + tolerance, **_BAND)
    plot.plot([each.value for each in ratios], lines, linestyle="none", **marks.look(0))
    marks.whiskers(plot, zip(lines, ratios, strict=True), style.colour(0), horizontal=True)
    plot.set_xlabel("Ratio")
