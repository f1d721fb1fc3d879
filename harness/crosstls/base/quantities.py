"""Quantities as people type them: `20ms`, `1 %`, `256 kB/s`."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, TypeVar

from pydantic import BeforeValidator

_QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(.*)")
# A count has no fraction, so this is 50,000 as much of Europe writes it, and not 50.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}\s*[bB]?")
_MICROSECONDS = dict.fromkeys(("us", "\u00b5s", "\u03bcs"), 1e-3)
_MILLISECONDS = {"ms": 1, "s": 1e3, "sec": 1e3, "min": 6e4, "h": 3.6e6, **_MICROSECONDS}
_SECONDS = {unit: scale / 1000 for unit, scale in _MILLISECONDS.items()}
_PREFIXES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_BYTES = {f"{prefix}b": scale for prefix, scale in _PREFIXES.items()}
# Only the case of the B tells bits from bytes. Unlike in tc, `mbps` is megabits.
_RATE_UNIT = re.compile(r"(?i:([kmg]i?)?)(?:((?i:bits?)|b)|(?i:bytes?)|B)(?i:/s|ps)?")


def quantity(value: object, scale_of: Callable[[str], float | None], example: str) -> float:
    """A number times the scale of its unit. A bare number has the scale 1."""
    if isinstance(value, bool):
        raise ValueError(f"needs a value like {example}, not true or false")
    match = isinstance(value, str | int | float) and _QUANTITY.fullmatch(str(value).strip())
    if not match:
        if isinstance(value, float):  # pydantic has the better word for nan and inf.
            return value
        raise ValueError(f"cannot read {value!r:.80}; write it like {example}")
    scale = scale_of(match[2]) if match[2] else 1
    if scale is None:
        raise ValueError(f"unknown unit in {value!r:.80}; write it like {example}")
    return round(float(match[1]) * scale, 6) + 0.0  # Adding zero turns -0.0 into 0.0.


def reader(units: Mapping[str, float], example: str) -> Callable[[object], float]:
    return lambda value: quantity(value, lambda unit: units.get(unit.lower()), example)


milliseconds = reader(_MILLISECONDS, '"20ms", "0.5s" or "250us"')
percent = reader({"%": 1}, '"1.5%"')


def bits_per_second(value: object) -> float | None:
    """A rate, or None for `unlimited`."""
    if value is None or (isinstance(value, str) and value.strip().lower() == "unlimited"):
        return None
    return round(quantity(value, _bits_in, '"10 Mbit/s", "256 kB/s" or "unlimited"'), 0)


def _bits_in(unit: str) -> float | None:
    match = _RATE_UNIT.fullmatch(unit)
    return _PREFIXES[(match[1] or "").lower()] * (1 if match[2] else 8) if match else None


def format_rate(bits: float | None) -> str:
    """The inverse of `bits_per_second`, in the largest unit that fits."""
    if bits is None:
        return "unlimited"
    scale, prefix = next(s for s in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (1, "")) if bits >= s[0])
    return f"{bits / scale:.12g} {prefix}bit/s"


def _whole(units: Mapping[str, float], example: str) -> BeforeValidator:
    read = reader(units, example)

    def whole(value: object) -> object:
        if isinstance(value, str) and _THOUSANDS.fullmatch(value.strip()):
            raise ValueError(f"cannot read {value!r}; write thousands without a point")
        return value if type(value) is int else read(value)

    return BeforeValidator(whole)


T = TypeVar("T")

Choice = Annotated[T, BeforeValidator(lambda v: v.strip().lower() if isinstance(v, str) else v)]
Count = Annotated[int, _whole({}, "4")]
Bytes = Annotated[int, _whole(_BYTES, '"4 kB"')]
Seconds = Annotated[float, BeforeValidator(reader(_SECONDS, '"10s"'))]
Milliseconds = Annotated[float, BeforeValidator(milliseconds)]
Percent = Annotated[float, BeforeValidator(percent)]
Rate = Annotated[float | None, BeforeValidator(bits_per_second)]
