"""Mark what is not the real thing: a plan's own schemes, and imitated certificates."""

from collections.abc import Iterator, Sequence

from crosstls.report.rows import Row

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
        return _marked(row.names[row.cell.algorithm], plugin(row)) + row.tag
    names = chain(row)
    return (names[-1] if len(set(names)) == 1 else "/".join(names)) + row.tag


def with_marks(name: str, row: Row) -> str:
    return _marked(name, plugin(row)) + " (imitation)" * is_imitation(row)


def family(row: Row) -> str:
    return _marked(row.family, plugin(row))


def plugin(row: Row) -> str | None:
    """One made-up scheme makes the whole chain's figures made-up."""
    kinds = {each.plugin for each in row.algorithms if each}
    return next((kind for kind in _MARKS if kind in kinds), None)


def is_imitation(row: Row) -> bool:
    return row.cell.certificates in ("mtc", "mtc-landmark")


def notes(rows: Sequence[Row]) -> Iterator[str]:
    kinds = {each.plugin for row in rows for each in row.algorithms if each}
    yield from (
        f"The mark {_MARKS[kind]} means {_MEANINGS[kind]}." for kind in _MARKS if kind in kinds
    )
    if any(map(is_imitation, rows)):
        yield "Merkle Tree Certificates are imitated, in their sizes and signature operations only."


def _marked(name: str, kind: str | None) -> str:
    return f"{name} {_MARKS[kind]}" if kind else name
