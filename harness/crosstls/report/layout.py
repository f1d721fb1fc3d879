"""The names that a user types for chains, and those that they choose for a report's rows."""

from collections.abc import Mapping
from dataclasses import replace

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import choices, fold
from crosstls.plan.names.known import canonical_name
from crosstls.plan.names.stateful import without_separators
from crosstls.report import axes
from crosstls.report.rows import Study


def chain_name(typed: str) -> str:
    """A chain as results name it: by one algorithm if it is pure."""
    levels = [part.strip() for part in without_separators(typed).split("/")]
    levels = [canonical_name(name) or name for name in levels]
    return levels[0] if len(set(levels)) == 1 else "/".join(levels)


def renamed(study: Study, names: Mapping[str, str]) -> tuple[Study, dict[str, str]]:
    """The study with its algorithms' and chains' new names, and the new names of whole rows."""
    chains = [name for row in study.rows for name in (row.cell.algorithm, *row.cell.chain)]
    subjects = axes.subjects(study.measured)
    labels = {subjects.label(row): row for row in study.measured}
    known = {fold(name): name for name in (*labels, *chains)}
    chosen: dict[str, str] = {}
    for typed, new in names.items():
        old = known.get(fold(chain_name(typed))) or known.get(fold(typed))
        if old is None:
            hint = choices(typed, dict.fromkeys((*chains, *labels)))
            raise CrosstlsError(f"--rename: no algorithm or row is called {typed!r}; {hint}")
        if old in chosen:
            raise CrosstlsError(f"--rename: {old} is given two names")
        chosen[old] = new
    after = [chosen.get(name, name) for name in dict.fromkeys((*chains, *labels))]
    if twice := [name for name in after if after.count(name) > 1]:
        raise CrosstlsError(f"--rename: two rows would be called {twice[0]!r}")
    of_chains = {old: new for old, new in chosen.items() if old in chains}
    study = replace(study, rows=[replace(row, names=of_chains) for row in study.rows])
    subjects = axes.subjects(study.measured)
    return study, {
        subjects.label(replace(labels[old], names=of_chains)): new
        for old, new in chosen.items()
        if old not in chains
    }
