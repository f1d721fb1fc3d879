"""Expand a plan into its cells."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from crosstls.base.spelling import is_pattern
from crosstls.plan.model import MAX_CELLS, MAX_DEPTH, SWEPT_AXES, Plan, Sweep, too_many_cells
from crosstls.plan.names.resolve import resolve_algorithms, resolve_groups
from crosstls.results import Cell

Chain = tuple[str, ...]


def expand(plan: Plan, algorithms: Sequence[str], groups: Sequence[str]) -> list[Cell]:
    """Every cell once, given the names that the plan's stacks offer."""
    expansion = _Expansion(plan, algorithms, groups)
    sweeps = [(expansion.axes(sweep), expansion.chains(sweep)) for sweep in plan.sweeps]
    count = sum(math.prod(map(len, axes.values())) * len(chains) for axes, chains in sweeps)
    expansion.require_within_limit(count)
    cells = (
        Cell(chain=chain, repeat=repeat, **dict(zip(axes, values, strict=True)))
        for axes, chains in sweeps
        for values in itertools.product(*axes.values())
        for chain, repeat in chains
    )
    return list(dict.fromkeys(map(plan.shares.fitted, cells)))


class _Expansion:
    def __init__(self, plan: Plan, algorithms: Sequence[str], groups: Sequence[str]) -> None:
        self._plan = plan
        self._resolve = cache(partial(resolve_algorithms, offered=algorithms))
        self._groups = groups
        self._chains_made = 0

    def axes(self, sweep: Sweep) -> dict[str, list[Any]]:
        axes: dict[str, Sequence[Any]] = {"link": sweep.links}
        for name in sorted(SWEPT_AXES, key=lambda name: -SWEPT_AXES[name].nesting):
            axes[name] = sweep.values(name)
        axes["stack"] = list(self._plan.stacks)
        with self._plan.reading("groups"):
            typed = dict.fromkeys(axes["group"])
            axes["group"] = [name for each in typed for name in resolve_groups(each, self._groups)]
        return {name: list(dict.fromkeys(values)) for name, values in axes.items()}

    def chains(self, sweep: Sweep) -> list[tuple[Chain, int]]:
        """Each chain with its repeat number. Globs that overlap repeat nothing."""
        if bool(sweep.ca) != bool(sweep.leaf):
            given, missing = ("ca", "leaf") if sweep.ca else ("leaf", "ca")
            raise self._plan.error(given, f"needs a list `{missing}` to be combined with")
        if not (sweep.algorithms or sweep.ca):
            raise self._plan.error("algorithms", 'missing; add algorithms = ["Ed25519", "cross*"]')
        depths = list(dict.fromkeys(sweep.depth))
        named: Counter[Chain] = Counter()
        chains: list[tuple[Chain, int]] = []
        for spelling in sweep.algorithms:
            for chain in self._spelt(spelling, depths):
                chains.append((chain, 0 if is_pattern(spelling) else named[chain]))
                named[chain] += not is_pattern(spelling)
        authorities, leaves = self._names("ca", sweep.ca), self._names("leaf", sweep.leaf)
        self._count(len(authorities) * len(leaves) * len(depths))
        for depth, authority, leaf in itertools.product(depths, authorities, leaves):
            chains.append(((authority,) * (depth - 1) + (leaf,), 0))
        return list(dict.fromkeys(chains))

    def require_within_limit(self, count: int) -> None:
        if count > MAX_CELLS:
            raise too_many_cells(self._plan.origin, count)

    def _count(self, chains: int) -> None:
        self._chains_made += chains
        self.require_within_limit(self._chains_made)

    def _spelt(self, spelling: str, depths: Sequence[int]) -> Iterator[Chain]:
        """One name fills every level, at each depth. A chain with slashes has its own depth."""
        parts = spelling.split("/")
        if len(parts) > MAX_DEPTH or not all(part.strip() for part in parts):
            message = f"cannot read {spelling!r:.80}; write ALGORITHM or ROOT/INTERMEDIATE/LEAF"
            raise self._plan.error("algorithms", f"{message}, with at most {MAX_DEPTH} levels")
        levels = [self._names("algorithms", [part]) for part in parts]
        if len(levels) == 1:
            self._count(len(levels[0]) * len(depths))
            return ((name,) * depth for name in levels[0] for depth in depths)
        self._count(math.prod(map(len, levels)))
        return itertools.product(*levels)

    def _names(self, key: str, spellings: Sequence[str]) -> list[str]:
        with self._plan.reading(key):
            names = [name for each in spellings for name in self._resolve(each.strip())]
        return list(dict.fromkeys(names))
