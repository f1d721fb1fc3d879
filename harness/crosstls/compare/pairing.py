"""Decide which columns of two sides belong together."""

from collections.abc import Sequence

from crosstls.base.errors import CrosstlsError
from crosstls.base.quantities import milliseconds
from crosstls.base.spelling import fold
from crosstls.compare.side import Column, Side

Pair = tuple[Column, Column]


def pair_columns(first: Side, second: Side, asked: Sequence[str] = ()) -> list[Pair]:
    """Follow the `FIRST=SECOND` texts if there are any, and otherwise match delays and sites."""
    if asked:
        return [pair for text in asked for pair in _asked_pairs(first, second, text)]
    pairs = [
        (column, other)
        for column in first.columns
        for other in _most_alike(column, [c for c in second.columns if _same_place(column, c)])
    ]
    if not pairs:
        raise CrosstlsError(
            f"no delay or site is on both sides: {_listing(first)}, and {_listing(second)}. Say "
            f"which belong together: --pair '{first.columns[-1].label}={second.columns[-1].label}'"
        )
    # Of several settings at one delay, a column is set beside only those most like it.
    return [
        (column, other)
        for column, other in pairs
        if column in _most_alike(other, [left for left, right in pairs if right is other])
    ]


def _same_place(column: Column, other: Column) -> bool:
    if column.delay_ms is None and other.delay_ms is None:
        names = sorted((fold(column.label), fold(other.label)), key=len)
        return names[0] in names[1]
    return column.delay_ms == other.delay_ms


def _most_alike(column: Column, others: Sequence[Column]) -> list[Column]:
    likeness = [len(column.setting.items() & other.setting.items()) for other in others]
    return [other for other, own in zip(others, likeness, strict=True) if own == max(likeness)]


def _asked_pairs(first: Side, second: Side, text: str) -> list[Pair]:
    left, _, right = text.partition("=")
    return [
        (column, other)
        for column in _select(first, left)
        for other in _most_alike(column, _select(second, right or left))
    ]


def _select(side: Side, text: str) -> list[Column]:
    """The columns that fit every comma-separated part: a delay, or a piece of the label."""
    found = [c for c in side.columns if all(_fits(c, part) for part in text.split(","))]
    if not found:
        raise CrosstlsError(f"--pair: no column is {text!r}; {_listing(side)}")
    return found


def _fits(column: Column, part: str) -> bool:
    try:
        return column.delay_ms == milliseconds(part.strip())
    except ValueError:
        return fold(part) in fold(column.label)


def _listing(side: Side) -> str:
    return f"{side.name} has " + " | ".join(column.label for column in side.columns)
