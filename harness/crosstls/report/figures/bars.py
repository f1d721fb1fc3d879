"""Grouped bars laid out like the paper's Fig. 7: a group per algorithm, by security category."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from crosstls.report import axes, standings, style
from crosstls.report.figures import marks
from crosstls.report.figures.sheet import CHARACTER_WIDTH, Sheet, text_width
from crosstls.report.rows import Row
from crosstls.stats import Estimate

Height = Callable[[Row], Estimate | None]

_SECTIONS = {
    0: "Classical",
    1: "Categories 1 and 2",
    2: "Categories 1 and 2",
    3: "Category 3",
    4: "Category 4",
    5: "Category 5",
    None: "Category unknown",
}
_MOST_SUBJECTS = 160
_MOST_SERIES = 10
_BARS_PER_PANEL = 160
_BARS_SIDE_BY_SIDE = 72
_GROUP_WIDTH = 0.8
_SECTION_GAP = 0.5
_LABEL_ANGLE = 40
_NOISY_HATCH = "/////"
_GAP_LOOK: dict[str, Any] = {
    "marker": "x",
    "color": style.INK,
    "linestyle": "none",
    "markersize": 4,
}


@dataclass(frozen=True)
class Group:
    """One subject's rows, by series."""

    label: str
    category: int | None
    rows: dict[str, Row]


class Bars:
    def __init__(self, sheet: Sheet, rows: Sequence[Row]) -> None:
        self.sheet = sheet
        conditions = axes.conditions(rows)
        self.series = sheet.thin(conditions.labels, _MOST_SERIES, "settings")
        self.colours = dict(zip(self.series, style.colours(len(self.series)), strict=True))
        self.groups = [
            Group(
                standings.marked(sheet.brief(label), standings.of(own)),
                own[0].category,
                {conditions.label(row): row for row in own},
            )
            for label, own in axes.subjects(rows).split(rows).items()
        ]

    def draw(self, height: Height, label: str, logarithmic: bool = False) -> Sheet:
        """A linear scale is for ratios, and has a line at 1."""
        shown = self.sheet.thin(sorted(self.groups, key=self._place), _MOST_SUBJECTS, "algorithms")
        panels = self._panels(shown)
        slots = [_positions(panel)[-1] + 1 for panel in panels]
        side_by_side = len(shown) * max(4, len(self.series)) <= _BARS_SIDE_BY_SIDE
        if side_by_side:
            grid = self.sheet.figure.subplots(1, len(panels), width_ratios=slots, squeeze=False)
        else:
            grid = self.sheet.figure.subplots(len(panels), squeeze=False)
            slots = [max(count, 0.75 * max(slots)) for count in slots]
        across = sum(slots) if side_by_side else max(slots)
        width = min(13.0, max(8.0, 2 + across * 0.17 * max(3, len(self.series))))
        rows = [group.rows.get(series) for group in shown for series in self.series]
        estimates = [estimate for row in rows if row and (estimate := height(row))]
        gaps = len(estimates) < len(rows)
        for plot, panel, count in zip(grid.flat, panels, slots, strict=True):
            self._panel(plot, panel, height)
            _scale(plot, estimates or [Estimate(1.0)], logarithmic)
            _label_panel(plot, panel, count, (width - 2) / across)
        for plot in grid[:, 0]:
            plot.set_ylabel(label)
        marks.explain(self.sheet)
        names = text_width([group.label for group in shown]) * math.sin(math.radians(_LABEL_ANGLE))
        return self.sheet.finish(width, len(grid) * (3.1 + names), self._legend(shown, gaps))

    def _place(self, group: Group) -> tuple[int, float]:
        first = group.rows.get(self.series[0])
        section = list(_SECTIONS.values()).index(_section(group))
        return section, -first.rate.value if first else 0

    def _panels(self, groups: Sequence[Group]) -> list[Sequence[Group]]:
        """Classical with categories 1 and 2, then the rest; a half that is too long is folded."""
        lower = [group for group in groups if group.category in (0, 1, 2)]
        panels = []
        for half in filter(None, (lower, groups[len(lower) :])):
            folds = math.ceil(len(half) * max(4, len(self.series)) / _BARS_PER_PANEL)
            size = math.ceil(len(half) / folds)
            panels += [half[start : start + size] for start in range(0, len(half), size)]
        return panels

    def _panel(self, plot: Axes, groups: Sequence[Group], height: Height) -> None:
        width = _GROUP_WIDTH / len(self.series)
        bars: list[tuple[float, Estimate]] = []
        fills, hatches, gaps = [], [], []
        for centre, group in zip(_positions(groups), groups, strict=True):
            for index, series in enumerate(self.series):
                at = centre + (index + 0.5) * width - _GROUP_WIDTH / 2
                if (row := group.rows.get(series)) and (estimate := height(row)):
                    bars.append((at, estimate))
                    fills.append(self.colours[series])
                    hatches.append(_NOISY_HATCH if row.stats.noise else "")
                else:
                    gaps.append(at)
        plot.plot(gaps, [0.025] * len(gaps), transform=plot.get_xaxis_transform(), **_GAP_LOOK)
        if bars:
            positions, values = [at for at, _ in bars], [each.value for _, each in bars]
            plot.bar(positions, values, width, color=fills, hatch=hatches, ec="white", linewidth=0)
            marks.whiskers(plot, bars)

    def _legend(self, groups: Sequence[Group], gaps: bool) -> list[Patch | Line2D]:
        legend: list[Patch | Line2D] = [
            Patch(color=colour, label=label) for label, colour in self.colours.items() if label
        ]
        if any(row.stats.noise for group in groups for row in group.rows.values()):
            legend.append(Patch(fc=style.MUTED, ec="white", hatch=_NOISY_HATCH, label="noisy"))
        if gaps:
            legend.append(Line2D([], [], label="not measured", **_GAP_LOOK))
        return legend


def _positions(groups: Sequence[Group]) -> list[float]:
    positions = [0.0]
    for before, group in pairwise(groups):
        positions.append(positions[-1] + 1 + _SECTION_GAP * (_section(before) != _section(group)))
    return positions


def _section(group: Group) -> str:
    return _SECTIONS.get(group.category, _SECTIONS[None])


def _scale(plot: Axes, estimates: Sequence[Estimate], logarithmic: bool) -> None:
    low, high = marks.reach(estimates)
    if logarithmic:
        plot.set_yscale("log")
        plot.set_ylim(low / 2, high * 1.3)
        style.log_ticks(plot.yaxis)
    else:
        plot.set_ylim(0, max(high, 1) * 1.04)
        plot.axhline(1, color=style.INK, linewidth=0.7, linestyle=(0, (4, 3)))
    plot.grid(axis="y")


def _label_panel(plot: Axes, groups: Sequence[Group], slots: float, slot_inches: float) -> None:
    positions = _positions(groups)
    labels = [group.label for group in groups]
    plot.set_xticks(positions, labels, rotation=_LABEL_ANGLE, ha="right", rotation_mode="anchor")
    plot.tick_params(axis="x", labelsize=8.5, length=2)
    plot.set_xlim(-0.65, slots - 0.35)
    for section, members in groupby(zip(positions, groups, strict=True), lambda m: _section(m[1])):
        own = [at for at, _ in members]
        fits = len(section) * CHARACTER_WIDTH * 1.1 < (len(own) + _SECTION_GAP) * slot_inches
        title = section if fits else re.sub(r"Categor\w+", "Cat.", section).replace(" and", ",")
        place = plot.get_xaxis_transform()
        ends = [own[0] - 0.45, own[-1] + 0.45]
        plot.plot(ends, [1.01, 1.01], transform=place, clip_on=False, color=style.MUTED, lw=0.8)
        plot.text(
            sum(ends) / 2, 1.025, title, transform=place, ha="center", va="bottom", weight="bold"
        )
