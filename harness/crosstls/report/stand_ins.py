"""Mark what is not the real thing: a plan's own schemes, and imitated certificates."""

from collections.abc import Iterable, Iterator, Sequence

from crosstls.report.rows import Row
from crosstls.results import Algorithm

_MARKS = {"made-up": "(made-up)", "library": "(library)"}
_MEANINGS = {
    "made-up": "a plug-in scheme that only has the sizes and times that the plan gives it",
    "library": "a plug-in scheme from a library that the plan names",
}


def chain(row: Row) -> list[str]:
    """The names from root to leaf, each with its mark."""
    kinds = {each.name: each.plugin for each in row.algorithms if each}
    return [_marked(row.names.get(name, name), kinds.get(name)) for name in row.cell.chain]


def algorithm(row: Row) -> str:
    if row.cell.algorithm in row.names:
        return _marked(row.names[row.cell.algorithm], of_chain(row)) + row.tag
    names = chain(row)
    return (names[-1] if len(set(names)) == 1 else "/".join(names)) + row.tag


def with_marks(name: str, row: Row) -> str:
    return _marked(name, plugin(row)) + " (imitation)" * is_imitation(row)


def family(row: Row) -> str:
    return _marked(row.family, of_chain(row))


def group(row: Row) -> str:
    return _marked(row.cell.group, row.own_group.plugin if row.own_group else None)


def plugin(row: Row) -> str | None:
    """One made-up scheme makes the whole cell's figures made-up."""
    return next(iter(_kinds((*row.algorithms, row.own_group))), None)


def of_chain(row: Row) -> str | None:
    return next(iter(_kinds(row.algorithms)), None)


def is_imitation(row: Row) -> bool:
    return row.cell.certificates in ("mtc", "mtc-landmark")


def notes(rows: Sequence[Row]) -> Iterator[str]:
    for kind in _kinds(each for row in rows for each in (*row.algorithms, row.own_group)):
        yield f"The mark {_MARKS[kind]} means {_MEANINGS[kind]}."
    if any(map(is_imitation, rows)):
        yield "Merkle Tree Certificates are imitated, in their sizes and signature operations only."


def _kinds(schemes: Iterable[Algorithm | None]) -> list[str]:
    kinds = {each.plugin for each in schemes if each}
    return [kind for kind in _MARKS if kind in kinds]


def _marked(name: str, kind: str | None) -> str:
    return f"{name} {_MARKS[kind]}" if kind else name
