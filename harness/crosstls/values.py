"""The values of a plan, as people type them."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from crosstls.link import LinkProfile, ProfileError, sweep

MAX_LINKS = 1000

_SECONDS = {"": 1, "s": 1, "sec": 1, "ms": 1e-3, "min": 60, "h": 3600}
_BYTES = {"": 1, "b": 1, "kb": 1000, "kib": 1024, "mb": 1000**2, "mib": 1024**2}


def split_commas(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;]", text) if part.strip()]


def _as_list(value: object) -> list[object]:
    values = list(value) if isinstance(value, list | tuple) else [value]
    if not values:
        raise ValueError("the list is empty; give a value or remove the key")
    return values


def _as_names(value: object) -> list[object]:
    return _as_list(split_commas(value) if isinstance(value, str) else value)


def _quantity(value: object, units: dict[str, Any], example: str) -> object:
    if isinstance(value, bool):
        raise ValueError(f"needs a value like {example}, not true or false")
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"\s*(-?\d+\.?\d*|\.\d+)\s*([a-z]*)\s*", value.lower())
    if not match or match[2] not in units:
        raise ValueError(f"cannot read {value!r}; write it like {example}")
    return round(float(match[1]) * units[match[2]], 6)


def _number(value: object) -> object:
    return _quantity(value, {"": 1}, "4")


def _choice(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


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
Choice = Annotated[T, BeforeValidator(_choice)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_names)]
Links = Annotated[tuple[LinkProfile, ...], BeforeValidator(_links)]
Count = Annotated[int, BeforeValidator(_number)]
Seconds = Annotated[float, BeforeValidator(lambda value: _quantity(value, _SECONDS, '"10s"'))]
Bytes = Annotated[int, BeforeValidator(lambda value: _quantity(value, _BYTES, '"4 kB"'))]
