"""From a plan to units of work: check it, skip what cannot work, and group the rest."""

import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import fold
from crosstls.measure.catalog.offer import Catalog, open_catalogs
from crosstls.measure.unit import Unit
from crosstls.plan import Plan
from crosstls.plan.names.known import canonical_name, known_facts
from crosstls.plan.names.resolve import resolve_algorithms
from crosstls.plan.names.stateful import without_separators
from crosstls.plan.sampling import Stack
from crosstls.results import Algorithm, Cell, CellResult, Run, Software
from crosstls.results.cell import DEFAULT_STACK
from crosstls.schedule import inputs
from crosstls.schedule.estimate import cell_seconds, mostly_waits, setup_seconds
from crosstls.schedule.skips import missing_congestion_controls, skip_reason
from crosstls.system import toolchain
from crosstls.system.host import describe_host

# Every cell of a unit keeps two processes and six pipes open; the usual limit is 1024 files.
MAX_UNIT_CELLS = 72


@dataclass(frozen=True)
class Schedule:
    run: Run
    units: tuple[Unit, ...]
    skipped: tuple[CellResult, ...]
    """The cells that are not tried. Those of a plug-in that does not work count as failed."""
    seconds: Mapping[str, float]
    """The time that each cell of a unit is expected to take, by cell id, with its setting up."""
    software: Mapping[str, Software] = field(default_factory=dict)
    """That of each stack. The run has only the first one's."""


def build_for(plan: Plan) -> None:
    """Finish a partial build, unless it has every algorithm and group that the plan names."""
    if toolchain.locate().is_partial:
        with open_catalogs({"": Stack()}, whole=False) as catalogs:
            offered = catalogs[""].inventory
        typed = [name for each in plan.sweeps for name in (*each.algorithms, *each.ca, *each.leaf)]
        parts = {part.strip() for name in typed for part in name.split("/")} - plan.schemes.keys()
        groups = {fold(group) for sweep in plan.sweeps for group in sweep.values("group")}
        if not (
            all(offered.offers(canonical_name(part) or "") for part in parts)
            and groups <= set(map(fold, (*offered.groups, *plan.schemes)))
            and plan.stacks == {DEFAULT_STACK: Stack().providers}
        ):
            toolchain.locate().complete()


def prepare(plan: Plan, testbed: str = "auto", *, spread: bool = False) -> Schedule:
    """With `spread`, each key-exchange group is a unit of its own, to keep more hosts busy."""
    build_for(plan)
    outlines = inputs.outlines_of(plan)
    with open_catalogs(plan.provider_stacks(), whole=False) as catalogs:
        inventories = [catalog.inventory for catalog in catalogs.values()]
        offered = _distinct(name for each in inventories for name in each.algorithms)
        groups = _distinct(name for each in inventories for name in each.groups)
        cells, plugins = inputs.cells_of(plan, offered, groups)
        cells = inputs.fitted(cells, outlines)
        signatures, own_groups = plugins.trials()
        others = (name for name in plan.schemes if name in signatures or name not in own_groups)
        baseline = _baseline(plan, [*offered, *others])
        names = _distinct(name for cell in cells for name in cell.chain)
        for catalog in catalogs.values():
            catalog.adopt(signatures, own_groups)
            catalog.try_out(names)
        facts = {name: _facts(name, catalogs.values()) for name in names}
        facts |= {cell.group: own.facts for cell in cells if (own := own_groups.get(cell.group))}
        missing = missing_congestion_controls(cells, testbed)
        reasons = {
            cell: plugins.fault(cell)
            or skip_reason(cell, catalogs[cell.stack], testbed, outlines.get(cell.certificates))
            or missing.get(cell.link.congestion_control)
            for cell in cells
        }
        due = [cell for cell in cells if reasons[cell] is None]
        seconds = {
            cell.id: cell_seconds(cell, catalogs[cell.stack], plan.sampling, plan.capture)
            for cell in due
        }
        groups_of_cells = list(share_out(due, spread=spread))
        setups = setup_seconds(groups_of_cells, catalogs, testbed)
        may_overlap = plan.sampling.overlap and not spread and describe_host().cores > 1
        waiting = {cell for cell in due if may_overlap and mostly_waits(cell, catalogs[cell.stack])}
        leaves = {cell: catalogs[cell.stack].trial(cell.leaf) for cell in due}
    schemes = {cell: leaf.scheme for cell, leaf in leaves.items() if leaf and leaf.scheme}
    if not due:
        raise CrosstlsError(
            f"nothing can run: {'; '.join(_distinct(map(str, reasons.values()))[:5])}"
        )
    run = new_run(
        plan.seed,
        name=plan.name,
        description=plan.description,
        plan=plan.model_dump(mode="json")
        | {"testbed": testbed}
        | inputs.digests(outlines, plugins),
        baseline=baseline,
        software=_whole([each.software for each in inventories]),
        algorithms=facts,
        cells=tuple(cells),
    )
    stacks = {name: plugins.added_to(stack) for name, stack in plan.provider_stacks().items()}
    units = tuple(
        Unit(
            cells=tuple(group),
            sampling=plan.sampling,
            stacks=stacks,
            outlines=outlines,
            schemes={cell.id: schemes[cell] for cell in group if cell in schemes},
            seed=run.seed,
            testbed=testbed,
            capture=plan.capture,
            overlapping=len(group) > 1 and waiting.issuperset(group),
        )
        for group in groups_of_cells
    )
    seconds |= {c.id: seconds[c.id] / 2 for unit in units if unit.overlapping for c in unit.cells}
    seconds = {key: each + setups[key] for key, each in seconds.items()}
    skipped = (
        CellResult(cell=cell, status="failed" if plugins.fault(cell) else "skipped", reason=why)
        for cell, why in reasons.items()
        if why
    )
    software = {name: catalog.inventory.software for name, catalog in catalogs.items()}
    return Schedule(run, units, tuple(skipped), seconds, software)


def new_run(seed: int | None = None, **fields: Any) -> Run:
    """A run that this command starts now, on this host."""
    return Run(
        started=datetime.now(UTC).replace(microsecond=0),
        command=("crosstls", *sys.argv[1:]),
        seed=secrets.randbits(32) if seed is None else seed,
        host=describe_host(),
        **fields,
    )


def share_out(cells: Sequence[Cell], *, spread: bool) -> Iterator[list[Cell]]:
    """Group the cells by link. Those of one group and client count part only if they must."""
    links: dict[object, dict[object, list[Cell]]] = {}
    for cell in cells:
        blocks = links.setdefault((cell.link, cell.group if spread else None), {})
        blocks.setdefault((cell.group, cell.clients), []).append(cell)
    for blocks in links.values():
        unit: list[Cell] = []
        for block in blocks.values():
            for part in _even_parts(block):
                if len(unit) + len(part) > MAX_UNIT_CELLS:
                    yield unit
                    unit = []
                unit += part
        yield unit


def _even_parts(block: list[Cell]) -> Iterator[list[Cell]]:
    parts = -(-len(block) // MAX_UNIT_CELLS)
    for index in range(parts):
        yield block[index * len(block) // parts : (index + 1) * len(block) // parts]


def _facts(name: str, catalogs: Iterable[Catalog]) -> Algorithm:
    """As the first stack that offers the algorithm has them."""
    tried = (trial.facts for catalog in catalogs if (trial := catalog.trial(name)))
    facts = next(tried, None) or known_facts(name)
    assert facts, "a name resolves only if it is offered or known"
    return facts


def _baseline(plan: Plan, offered: Sequence[str]) -> str | None:
    if plan.baseline is None:
        return None
    with plan.reading("baseline"):
        parts = without_separators(plan.baseline).split("/")
        levels = [resolve_algorithms(part.strip(), offered) for part in parts]
    if any(len(names) > 1 for names in levels):
        raise plan.error("baseline", f"{plan.baseline!r} matches several algorithms; name one")
    chain = [names[0] for names in levels]
    return chain[0] if len(set(chain)) == 1 else "/".join(chain)


def _whole(stacks: Sequence[Software]) -> Software:
    """The first stack's software, with a build digest that covers every stack's."""
    return stacks[0].model_copy(
        update={"build": "+".join(_distinct(each.build for each in stacks))}
    )


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
