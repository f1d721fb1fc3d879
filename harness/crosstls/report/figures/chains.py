"""Mixed chains: a heat map of CA against leaf, and the best and worst of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.patches import Patch, Rectangle

from crosstls.plan.names.standing import algorithm_standing
from crosstls.report import axes, stand_ins, standings, style
from crosstls.report.figures import marks
from crosstls.report.figures.marks import Metric
from crosstls.report.figures.sheet import Sheet, text_width
from crosstls.report.rows import Row
from crosstls.report.wording import significant
from crosstls.stats import Estimate

_MOST_NAMES = 24
_MOST_MAP_ROWS = 4
_MOST_MAP_COLUMNS = 4
_RANKED = 5
_COLOUR_MAP = "YlGnBu"
_PLACES = {
    "below the median": style.colour(0),
    "the median, or tied with it": style.MUTED,
    "above it": style.colour(1),
}
_CELL_WIDTH, _CELL_HEIGHT = 0.5, 0.32


def draw(rows: Sequence[Row]) -> Iterator[Sheet]:
    if any(len(set(row.cell.chain)) > 1 for row in rows) and axes.ALGORITHM.varies(rows):
        if _is_grid(rows):
            yield heat_map(rows)
        yield rankings(rows)


def _is_grid(rows: Sequence[Row]) -> bool:
    """A few chains that share no CA or leaf would be a map of empty squares."""
    pairs = {(_issuers(row), _leaf(row)) for row in rows}
    issuers, leaves = (len(set(names)) for names in zip(*pairs, strict=True))
    return min(issuers, leaves) > 1 and 2 * len(pairs) > issuers * leaves


def heat_map(rows: Sequence[Row]) -> Sheet:
    sheet = Sheet.about("chains", "Mixed chains: median handshake time (ms)", rows)
    issuers = sheet.thin(list(dict.fromkeys(map(_issuers, rows))), _MOST_NAMES, "CAs")
    leaves = list(dict.fromkeys(map(_leaf, rows)))
    leaves.sort(key=lambda leaf: issuers.index(leaf) if leaf in issuers else len(issuers))
    leaves = sheet.thin(leaves, _MOST_NAMES, "leaves")
    variants = axes.subjects(rows, axes.ALGORITHM)
    columns = sheet.thin(variants.labels, _MOST_MAP_COLUMNS, "variants")
    links = sheet.thin(list(axes.conditions(rows).split(rows).items()), _MOST_MAP_ROWS, "settings")
    grid = sheet.figure.subplots(len(links), len(columns), sharex=True, sharey=True, squeeze=False)
    for plots, (link, own) in zip(grid, links, strict=True):
        times = [row.samples.median_ms.value for row in own]
        scale = LogNorm(min(times), max(*times, 1.05 * min(times)))
        by_variant = variants.split(own)
        for plot, variant in zip(plots, columns, strict=True):
            cells = {(_issuers(r), _leaf(r)): r for r in by_variant.get(variant, [])}
            _map(plot, cells, issuers, leaves, scale)
            plot.set_title("\n".join(filter(None, (link, variant))), size=9)
        plots[0].set_ylabel("Certificate authorities")
        key = sheet.figure.colorbar(
            ScalarMappable(scale, _COLOUR_MAP), ax=plots, label="ms", pad=0.02
        )
        style.log_ticks(key.ax.yaxis)
    for plot in grid[-1]:
        plot.set_xlabel("Leaf")
    marked = {
        name: standings.marked(name, algorithm_standing(own))
        for row in rows
        for name, own in zip(stand_ins.chain(row), row.cell.chain, strict=True)
    }
    issuers = ["/".join(marked.get(name, name) for name in each.split("/")) for each in issuers]
    leaves = [marked[leaf] for leaf in leaves]
    for plot in grid.flat:
        plot.set_xticks(range(len(leaves)), leaves, rotation=35, ha="right", rotation_mode="anchor")
        plot.set_yticks(range(len(issuers)), issuers)
    sheet.notes.append(
        "Darker is slower, on one scale for each row of panels; a pure chain has a frame. A star "
        "marks a mixed chain that is faster than both of its pure chains, beyond their 95% "
        "intervals, and ~ a noisy cell."
    )
    width = text_width(issuers) + 1.7 + len(columns) * (0.15 + _CELL_WIDTH * len(leaves))
    height = 0.65 * text_width(leaves) + 0.5 + len(links) * (0.55 + _CELL_HEIGHT * len(issuers))
    return sheet.finish(max(8, width), height)


def rankings(rows: Sequence[Row]) -> Sheet:
    sheet = Sheet.about("rankings", "Mixed chains, ranked", rows)
    subjects = axes.subjects(rows)
    links = sheet.thin(list(axes.conditions(rows).split(rows).items()), _MOST_MAP_ROWS, "settings")
    marked = {old: sheet.brief(new) for old, new in standings.labels(subjects.split(rows)).items()}
    sizes = list({subjects.label(row): row for row in rows}.values())
    lists = [("Smallest, median and largest", marks.KILOBYTES, sizes)]
    lists += [
        (": ".join(filter(None, ("Fastest, median and slowest", link))), marks.MEDIAN, own)
        for link, own in links
    ]
    grid = sheet.figure.subplots(len(lists), squeeze=False)
    for plot, (title, metric, own) in zip(grid.flat, lists, strict=True):
        plot.set_title(title)
        _ranking(plot, metric, {marked[subjects.label(row)]: row for row in own})
    marks.explain(sheet)
    sheet.notes.append("Chains share a rank, marked =, unless their intervals tell them apart.")
    lines = min(len(sizes), 2 * _RANKED + 1)
    names = text_width(list(marked.values()))
    legend = [Patch(color=colour, label=place) for place, colour in _PLACES.items()]
    return sheet.finish(names + 5.5, len(lists) * (0.95 + 0.19 * lines), legend)


def beats_pure_chains(row: Row, cells: Mapping[tuple[str, str], Row]) -> bool:
    pure = [cells.get((name, name)) for name in set(stand_ins.chain(row))]
    time = row.samples.median_ms
    return all(other and time.is_below(other.samples.median_ms) for other in pure)


def _leaf(row: Row) -> str:
    return stand_ins.chain(row)[-1]


def _issuers(row: Row) -> str:
    above = stand_ins.chain(row)[:-1] or stand_ins.chain(row)
    return above[0] if len(set(above)) == 1 else "/".join(above)


def _map(
    plot: Axes,
    cells: Mapping[tuple[str, str], Row],
    issuers: Sequence[str],
    leaves: Sequence[str],
    scale: LogNorm,
) -> None:
    times = np.full((len(issuers), len(leaves)), np.nan)
    for (line, issuer), (column, leaf) in product(enumerate(issuers), enumerate(leaves)):
        if not (row := cells.get((issuer, leaf))):
            continue
        time = times[line, column] = row.samples.median_ms.value
        text = "~" * bool(row.stats.noise) + significant(time) + "★" * beats_pure_chains(row, cells)
        ink = "white" if scale(time) > 0.55 else "black"
        plot.text(column, line, text, ha="center", va="center", size=7.5, color=ink)
        if issuer == leaf:
            plot.add_patch(
                Rectangle((column - 0.45, line - 0.42), 0.9, 0.84, fill=False, ec=ink, lw=0.7)
            )
    plot.pcolormesh(
        np.arange(len(leaves) + 1) - 0.5,
        np.arange(len(issuers) + 1) - 0.5,
        times,
        norm=scale,
        cmap=_COLOUR_MAP,
        edgecolors="white",
        linewidth=0.8,
        zorder=0,
    )
    plot.set_ylim(len(issuers) - 0.5, -0.5)
    plot.tick_params(length=0, labelsize=8.5)
    plot.spines[:].set_visible(False)


def _ranking(plot: Axes, metric: Metric, rows: Mapping[str, Row]) -> None:
    ranked: list[tuple[Estimate, str]] = sorted(
        ((estimate, label) for label, row in rows.items() if (estimate := metric.of(row))),
        key=lambda entry: entry[0].value,
    )
    count, middle = len(ranked), len(ranked) // 2
    ranks = [
        rank for rank in range(count) if rank == middle or not _RANKED <= rank < count - _RANKED
    ]
    estimates = [ranked[rank][0] for rank in ranks]
    shared = _shared_ranks([estimate for estimate, _ in ranked])
    # A colour goes with the rank, so that chains that tie look alike.
    sides = [(shared[rank] > shared[middle]) - (shared[rank] < shared[middle]) for rank in ranks]
    fills = [list(_PLACES.values())[side + 1] for side in sides]
    plot.barh(range(len(ranks)), [each.value for each in estimates], 0.72, color=fills)
    signs = ["=" if shared.count(shared[rank]) > 1 else "#" for rank in ranks]
    labels = [f"{ranked[r][1]}  {sign}{shared[r]}" for r, sign in zip(ranks, signs, strict=True)]
    marks.label_bars(plot, labels, estimates, gap=4, size=8, bbox={"color": "white", "pad": 0.5})
    plot.set_xlabel(metric.label)


def _shared_ranks(ascending: Sequence[Estimate]) -> list[int]:
    """From 1. A rank is shared until an estimate is beyond doubt above the rank's first."""
    found: list[int] = []
    first = 0
    for index, estimate in enumerate(ascending):
        if ascending[first].is_below(estimate):
            first = index
        found.append(first + 1)
    return found
