"""What a plan brings of its own, checked before the run: chains to copy, and schemes."""

import hashlib
import itertools
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import fold
from crosstls.measure.catalog.offer import open_catalogs
from crosstls.measure.catalog.plugins import Plugins, names_in
from crosstls.measure.outlines import Outline, outline
from crosstls.plan import Plan
from crosstls.plan.cells import expand
from crosstls.plan.names.resolve import resolve_group
from crosstls.plan.names.standing import Standing, group_standing
from crosstls.plan.sampling import Stack
from crosstls.results import Cell


def outlines_of(plan: Plan) -> dict[str, Outline]:
    with plan.reading("certificates"):
        return {name: outline(name, text) for name, text in plan.chain_files.items()}


def fitted(cells: Sequence[Cell], outlines: Mapping[str, Outline]) -> list[Cell]:
    """Each cell that copies a chain gets that chain's depth."""
    changed = (
        model.fit(cell) if (model := outlines.get(cell.certificates)) else cell for cell in cells
    )
    return list(dict.fromkeys(changed))


def cells_of(
    plan: Plan, algorithms: Sequence[str], groups: Sequence[str]
) -> tuple[list[Cell], Plugins]:
    """The cells, given what the providers offer, and the plan's own schemes that they use.

    A library may be a signature or a KEM until it is examined, and only those in use are.
    """
    is_kem = {
        name: bool(each.ciphertext) for name, each in plan.schemes.items() if not each.library
    }
    cells = _expand(plan, algorithms, groups, is_kem)
    plugins = plugins_of(plan, names_in(cells))
    if plugins.findings:
        is_kem |= {name: bool(found.ciphertext) for name, found in plugins.findings.items()}
        cells = _expand(plan, algorithms, groups, is_kem)
    return cells, plugins


def _expand(
    plan: Plan, algorithms: Sequence[str], groups: Sequence[str], is_kem: Mapping[str, bool]
) -> list[Cell]:
    real = {fold(name): name for name in algorithms}
    for name in plan.schemes:
        if taken := real.get(fold(name)) or (is_kem.get(name) and _real_group(name, groups)):
            raise plan.error("schemes", f"the name {name} already means {taken}; try my-{name}")
    signatures = [name for name in plan.schemes if not is_kem.get(name)]
    kems = [name for name in plan.schemes if is_kem.get(name, True)]
    try:
        return expand(plan, [*algorithms, *signatures], [*groups, *kems])
    except CrosstlsError:
        _refuse_misplaced(plan, is_kem)
        raise


def _real_group(name: str, groups: Sequence[str]) -> str | None:
    """Reports rate a group by its name, so one that this build lacks counts too."""
    with suppress(CrosstlsError):
        return resolve_group(name, groups)
    is_rated = group_standing(name) in (Standing.STANDARD, Standing.CHOSEN, Standing.EXPERIMENTAL)
    return "a real group" if is_rated else None


def _refuse_misplaced(plan: Plan, is_kem: Mapping[str, bool]) -> None:
    for sweep, (name, kem) in itertools.product(plan.sweeps, is_kem.items()):
        chains = {"algorithms": sweep.algorithms, "ca": sweep.ca, "leaf": sweep.leaf}
        kind, home = ("a KEM", "groups") if kem else ("a signature", "algorithms")
        for key, typed in (chains if kem else {"groups": sweep.values("group")}).items():
            if fold(name) in (fold(part.strip()) for each in typed for part in each.split("/")):
                raise plan.error(key, f"{name} is {kind}; name it in `{home}`") from None


def plugins_of(plan: Plan, used: Iterable[str]) -> Plugins:
    """Every cell loads the plug-ins, so one that cannot be loaded must stop the run here."""
    with plan.reading("schemes"):
        plugins = Plugins(plan.schemes, used, plan.sampling.timeout)
        if (stack := plugins.added_to(Stack(providers={}))).providers:
            with open_catalogs({"of plug-ins": stack}, whole=False):
                pass
    return plugins


def digests(outlines: Mapping[str, Outline], plugins: Plugins) -> dict[str, dict[str, str]]:
    """For the run's record, so that it does not resume once one of the files has changed."""
    found = {
        "chain_files": {
            name: hashlib.sha256(each.pem.encode()).hexdigest() for name, each in outlines.items()
        },
        "libraries": {name: each.sha256 for name, each in plugins.findings.items()},
    }
    return {key: value for key, value in found.items() if value}
