"""The lists of a plan, as people type them."""

from typing import Annotated, TypeVar

from pydantic import BeforeValidator

from crosstls.base.spelling import split_commas
from crosstls.plan.links import EMPTY_LIST, sweep
from crosstls.plan.names.stateful import without_separators
from crosstls.results.link import LinkProfile, ProfileError

MAX_LINKS = 1000
MAX_VALUES = 20_000


def _as_list(value: object) -> list[object]:
    values = list(value) if isinstance(value, list | tuple) else [value]
    if not values:
        raise ValueError(EMPTY_LIST)
    if len(values) > MAX_VALUES:
        raise ValueError(f"the list has {len(values):,} values; the limit is {MAX_VALUES:,}")
    return values


def _as_names(value: object) -> list[object]:
    return _as_list(split_commas(value) if isinstance(value, str) else value)


def _as_chains(value: object) -> list[object]:
    def joined(each: object) -> object:
        return without_separators(each) if isinstance(each, str) else each

    return list(map(joined, _as_names(joined(value))))


def _links(value: object) -> list[LinkProfile]:
    """Each entry is a profile's name, or a table whose lists are swept."""
    links: list[LinkProfile] = []
    for entry in _as_names(value):
        if not isinstance(entry, str | dict | LinkProfile):
            raise ValueError(
                f'{entry!r} is no link; name a profile, or give a table like {{ delay = "20ms" }}'
            )
        try:
            table = {"profile": entry} if isinstance(entry, str) else entry
            links += [table] if isinstance(table, LinkProfile) else sweep(table, MAX_LINKS)
        except ProfileError as error:
            raise ValueError(str(error)) from None
        if len(links) > MAX_LINKS:
            raise ValueError(f"a sweep takes at most {MAX_LINKS} links")
    return list(dict.fromkeys(links))


T = TypeVar("T")

Axis = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_names)]
Chains = Annotated[tuple[str, ...], BeforeValidator(_as_chains)]
Links = Annotated[tuple[LinkProfile, ...], BeforeValidator(_links)]
