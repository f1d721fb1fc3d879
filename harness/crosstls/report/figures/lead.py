"""Which figure answers the question that a run asks."""

from collections.abc import Collection, Iterator, Sequence

from crosstls.report import axes
from crosstls.report.baseline import Normalized
from crosstls.report.figures import times
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row, timed

# Each figure that is about one axis, where the first that was swept is the question.
_QUESTIONS = {
    "sites": axes.SITE,
    "capacity": axes.CLIENTS,
    "padding": axes.PADDING,
    "response": axes.RESPONSE,
    "transport": axes.TRANSPORT,
    "loss": axes.LOSS,
    "steps": axes.WINDOW,
    "certificates": axes.CERTIFICATES,
    "groups": axes.GROUP,
    "providers": axes.STACK,
}
_MOST_BARS = 30


def has_ratios(rows: Sequence[Row]) -> bool:
    """A single subject is its own baseline, and every ratio is 1."""
    return len(axes.subjects(rows).labels) > 1


def draw(rows: Sequence[Row], baseline: str | None, drawn: Collection[str]) -> Iterator[Sheet]:
    """Times lead where no other figure has the answer, and no ratio has its wanted baseline."""
    if len(timed(rows)) < len(rows) or _of_a_sweep(rows, drawn):
        return
    if len(rows) == 1:
        yield times.handshake(rows[0])
    elif len(axes.subjects(rows).labels) <= _MOST_BARS:
        ratios = Normalized(rows, baseline)
        if not has_ratios(rows) or all(ratios.baseline(row).is_substitute for row in rows):
            yield times.medians(rows)


def choose(rows: Sequence[Row], drawn: Collection[str]) -> str:
    usual = ("handshake", "times", *["normalized"] * has_ratios(rows), "absolute")
    return _of_a_sweep(rows, drawn) or next((name for name in usual if name in drawn), "normalized")


def _of_a_sweep(rows: Sequence[Row], drawn: Collection[str]) -> str | None:
    # Named links differ in everything at once, so none of their properties was swept.
    named = axes.PROFILE.varies(rows)
    swept = [
        name
        for name, axis in _QUESTIONS.items()
        if axis.varies(rows) and not (named and axis in axes.LINK)
    ]
    swept += ["carried"] * any(axis.varies(rows) for axis in axes.without(axes.CARRIED, axes.DEPTH))
    # The paper's sweep has two MTUs, and still asks about the algorithms.
    swept += ["chains", *["mtu"] * (not axes.DELAY.varies(rows))]
    return next((name for name in swept if name in drawn), None)
