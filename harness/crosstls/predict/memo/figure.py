"""The memo's figure: the median and the tail at present, after the change, and with each remedy."""

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from crosstls.predict.memo.content import Memo
from crosstls.report import style
from crosstls.report.wording import one_line, significant

_TAIL_ALPHA = 0.3
_LONGEST_LABEL = 48


def draw(memo: Memo) -> Figure:
    present = memo.advice.ranking.present
    bars = [
        (memo.name(each), each, style.MUTED if each is present else style.colour(5))
        for each in memo.compared
    ]
    bars += [
        (f"Remedy: {each.remedy.name}", each.candidate, style.colour(0))
        for each in memo.remedies.outcomes
    ]
    figure = Figure(figsize=(8, 0.8 + 0.22 * len(bars)))
    axes = figure.subplots()
    for place, (_, candidate, colour) in enumerate(bars):
        axes.barh(place, candidate.p95_ms, 0.74, color=colour, alpha=_TAIL_ALPHA)
        axes.barh(place, candidate.median_ms, 0.74, color=colour)
        axes.annotate(
            f"{significant(candidate.median_ms)} / {significant(candidate.p95_ms)}",
            (1, place),
            xycoords=("axes fraction", "data"),
            va="center",
        )
    if present:
        axes.axvline(present.median_ms, color=style.INK, linewidth=0.8, linestyle="--")
    axes.set_yticks(range(len(bars)), [_short(label) for label, _, _ in bars])
    axes.tick_params(axis="y", length=0)
    axes.set(ylim=(len(bars) - 0.5, -0.6), xlabel=f"Predicted time to {memo.clock} (ms)")
    keys = [
        Patch(color=style.MUTED, label="Median"),
        Patch(color=style.MUTED, alpha=_TAIL_ALPHA, linewidth=0, label="95th percentile"),
    ]
    axes.legend(handles=keys, ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    return figure


def _short(label: str) -> str:
    text = one_line(label)
    return text if len(text) <= _LONGEST_LABEL else f"...{text[-_LONGEST_LABEL + 3 :]}"
