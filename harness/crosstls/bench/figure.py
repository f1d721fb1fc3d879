"""The paper's Fig. 5: signing against verifying, for every scheme on offer."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from statistics import median

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from crosstls.bench.samples import SCHEMES, Measurement
from crosstls.report import style
from crosstls.results import Algorithm

_PANELS = {
    "Classical, and categories 1 and 2": (None, 0, 1, 2),
    "Categories 3 and 5": (3, 4, 5),
}
_LABEL_DISTANCES = (5, 14, 24, 36, 50)
_LABEL_DIRECTIONS = ((1, 0), (-1, 0), (1, 0.7), (1, -0.7), (-1, 0.7), (-1, -0.7), (0, 1), (0, -1))

Point = tuple[float, float]


def draw_schemes(data: Measurement, facts: Mapping[str, Algorithm], folder: Path) -> None:
    signing, verifying = data.contest(SCHEMES, "sign"), data.contest(SCHEMES, "verify")
    costs = {name: (median(signing[name]) / 1e3, median(verifying[name]) / 1e3) for name in signing}
    families = list(dict.fromkeys(facts[name].family for name in costs))
    panels = {
        title: members
        for title, categories in _PANELS.items()
        if (members := [facts[name] for name in costs if facts[name].category in categories])
    }
    with style.styled():
        figure = Figure(figsize=(11, 0.8 + 6.2 * len(panels)))
        figure.suptitle("Signing against verifying, through EVP with a loaded key")
        figure.supxlabel(data.describe(), color=style.MUTED, fontsize=8)
        plots = figure.subplots(len(panels), squeeze=False)[:, 0]
        for plot, (title, members) in zip(plots, panels.items(), strict=True):
            plot.set(title=title, xscale="log", yscale="log")
            plot.set(xlabel=f"Signing ({data.kilo_unit})", ylabel=f"Verifying ({data.kilo_unit})")
            _scatter(plot, members, costs, families)
        # Labels are placed by their size on the page, so the layout must be final first.
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for plot, members in zip(plots, panels.values(), strict=True):
            _label(plot, {each.name: costs[each.name] for each in members})
        style.save(figure, folder, "figure5")


def _scatter(
    plot: Axes, members: Sequence[Algorithm], costs: Mapping[str, Point], families: Sequence[str]
) -> None:
    for index, family in enumerate(families):
        if points := [costs[each.name] for each in members if each.family == family]:
            signing, verifying = zip(*points, strict=True)
            colour, marker = style.colour(index), style.marker(index)
            plot.scatter(signing, verifying, s=34, c=colour, marker=marker, label=family, zorder=3)
    plot.margins(0.1)
    plot.grid()
    plot.legend(loc="upper left", bbox_to_anchor=(1, 1))
    style.log_ticks(plot.xaxis)
    style.log_ticks(plot.yaxis)


def _label(plot: Axes, points: Mapping[str, Point]) -> None:
    """Each label takes the nearest place where it covers no point and no earlier label."""
    pixels = plot.transData.transform(list(points.values()))
    taken = [Bbox.from_bounds(x - 4, y - 4, 8, 8) for x, y in pixels]
    for text, point in points.items():
        label = plot.annotate(text, point, (0, 0), textcoords="offset points", fontsize=7)
        for offset, alignment in _places():
            label.set(position=offset, horizontalalignment=alignment, verticalalignment="center")
            box = label.get_window_extent()
            if not box.count_overlaps(taken) and plot.bbox.count_contains(box.corners()) == 4:
                break
        taken.append(box)
        if max(map(abs, offset)) > _LABEL_DISTANCES[0]:
            leader = {"arrowstyle": "-", "color": style.MUTED, "linewidth": 0.4, "shrinkA": 0}
            plot.annotate("", point, offset, textcoords="offset points", arrowprops=leader)


def _places() -> Iterator[tuple[Point, str]]:
    for distance, (right, up) in product(_LABEL_DISTANCES, _LABEL_DIRECTIONS):
        yield (right * distance, up * distance), {1: "left", 0: "center", -1: "right"}[right]
