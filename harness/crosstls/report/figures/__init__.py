"""Figures. Each looks at the rows, and is drawn only if they vary the axis that it is about."""

import itertools
from collections.abc import Iterator

from crosstls.report.figures import chains, curves, lead, paper, steps, variants
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Study, timed


def draw(study: Study, baseline: str | None = None) -> Iterator[Sheet]:
    """Yield the figures one at a time. Call it inside `style.styled()`."""
    if not (rows := study.measured):
        return
    with_times, drawn = timed(rows), []
    for sheet in itertools.chain(
        paper.draw(rows, baseline),
        curves.response(with_times, baseline),
        chains.draw(with_times),
        variants.costs(with_times),
        variants.mtu(rows),
        variants.groups(with_times),
        variants.carried(with_times),
        variants.certificates(with_times),
        variants.transport(with_times),
        variants.providers(rows),
        curves.padding(with_times),
        curves.loss(with_times),
        curves.capacity(with_times),
        steps.draw(with_times),
    ):
        drawn.append(sheet.name)
        yield sheet
    yield from lead.draw(rows, baseline, drawn)
