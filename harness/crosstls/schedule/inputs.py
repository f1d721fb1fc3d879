"""What a plan brings of its own, checked before the run: chains to copy, and schemes."""

import hashlib
from collections.abc import Mapping, Sequence

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import fold
from crosstls.measure.catalog.offer import open_catalogs
from crosstls.measure.catalog.plugins import Plugins
from crosstls.measure.outlines import Outline, outline
from crosstls.plan import Plan
from crosstls.plan.sampling import Stack
from crosstls.results import Cell


def outlines_of(plan: Plan) -> dict[str, Outline]:
    try:
        return {name: outline(name, text) for name, text in plan.chain_files.items()}
    except CrosstlsError as error:
        raise plan.error("certificates", error) from None


def fitted(cells: Sequence[Cell], outlines: Mapping[str, Outline]) -> list[Cell]:
    """Each cell that copies a chain gets that chain's depth."""
    changed = (
        model.fit(cell) if (model := outlines.get(cell.certificates)) else cell for cell in cells
    )
    return list(dict.fromkeys(changed))


def with_schemes(plan: Plan, offered: Sequence[str]) -> list[str]:
    """The providers' algorithms, and then the plan's."""
    real = {fold(name): name for name in offered}
    for name in plan.schemes:
        if taken := real.get(fold(name)):
            raise plan.error("schemes", f"the name {name} already means {taken}; try my-{name}")
    return [*offered, *plan.schemes]


def plugins_of(plan: Plan, used: Sequence[str]) -> Plugins:
    """Every cell loads the plug-ins, so one that cannot be loaded must stop the run here."""
    try:
        plugins = Plugins(plan.schemes, used, plan.sampling.timeout)
        if (stack := plugins.added_to(Stack(providers={}))).providers:
            with open_catalogs({"of plug-ins": stack}, whole=False):
                pass
    except CrosstlsError as error:
        raise plan.error("schemes", error) from None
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
