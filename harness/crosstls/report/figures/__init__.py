"""Figures. Each looks at the rows, and is drawn only if they vary the axis that it is about."""

import itertools
from collections.abc import Iterator

from crosstls.report.figures import chains, costs, curves, lead, paper, replies, steps, variants
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Study

_BY_AXIS = (
    chains.draw,
    costs.draw,
    variants.mtu,
    variants.groups,
    variants.carried,
    variants.certificates,
    variants.transport,
    variants.providers,
    curves.padding,
    curves.loss,
    curves.capacity,
    steps.draw,
)


def draw(study: Study, baseline: str | None = None) -> Iterator[Sheet]:
    """Yield the figures one at a time. Call it inside `style.styled()`."""
    if rows := study.measured:
        baseline = baseline or study.runs[0].baseline
        drawn = []
        for sheet in itertools.chain(
            paper.draw(rows, baseline),
            replies.draw(rows, baseline),
            *(figure(rows) for figure in _BY_AXIS),
        ):
            drawn.append(sheet.name)
            yield sheet
        yield from lead.draw(rows, baseline, drawn)
