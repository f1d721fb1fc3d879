"""How long to sample for a wanted precision.

Stopping as soon as the interval looks narrow would favour the samples that met no slow handshake.
So, as in Stein's two-stage rule, a pilot fixes the length, and only what follows it is counted.
"""

from collections.abc import Sequence

from crosstls.plan.sampling import Sampling
from crosstls.results import Batch, Cell

# The main sample's interval is itself an estimate, and would be too wide every other time.
_RESERVE = 2


def seconds_after(pilot: Sequence[Batch], cell: Cell, sampling: Sampling) -> float:
    # Late, because SciPy loads slowly and most runs have no need of it before the report.
    from crosstls.stats import cell_rate

    batches = [batch for batch in pilot if batch.handshakes]
    rate = cell_rate(cell, batches) if batches else None
    if rate is None or rate.estimate.margin is None or sampling.precision is None:
        return sampling.budget
    spent = sum(batch.wall_us for batch in batches) / 1e6
    for_margin = spent * (100 * rate.estimate.margin / sampling.precision) ** 2
    for_tail = rate.handshakes_for_tail / rate.estimate.value
    return min(max(spent, _RESERVE * max(for_margin, for_tail)), sampling.budget)
