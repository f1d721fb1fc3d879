"""Quantities as people type them: `20ms`, `1 %`, `256 kB/s`."""

import re
from collections.abc import Mapping

_QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(.*)")
_MILLISECONDS = {"": 1.0, "ms": 1.0, "s": 1e3, "us": 1e-3, "\u00b5s": 1e-3, "\u03bcs": 1e-3}
_PREFIXES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
# Only the case of the B tells bits from bytes. Unlike in tc, `mbps` is megabits.
_RATE_UNIT = re.compile(r"(?i:([kmg]i?)?)(?:((?i:bits?)|b)|(?i:bytes?)|B)(?i:/s|ps)?")


def _split(value: object, example: str) -> tuple[float, str]:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(str(value)), ""  # By way of text, a huge integer becomes inf and not an error.
    if isinstance(value, str) and (match := _QUANTITY.fullmatch(value.strip())):
        return float(match[1]), match[2]
    raise ValueError(f"cannot read {value!r}; write it like {example}")


def _scaled(value: object, units: Mapping[str, float], example: str) -> float:
    number, unit = _split(value, example)
    if unit.lower() not in units:
        raise ValueError(f"unknown unit in {value!r}; write it like {example}")
    return round(number * units[unit.lower()], 6) + 0.0  # Adding zero turns -0.0 into 0.0.


def milliseconds(value: object) -> float:
    """A duration; a bare number is in milliseconds."""
    return _scaled(value, _MILLISECONDS, '"20ms", "0.5s" or "250us"')


def percent(value: object) -> float:
    """A share; a bare number is in percent."""
    return _scaled(value, {"": 1.0, "%": 1.0}, '"1.5%"')


def bits_per_second(value: object) -> float | None:
    """A rate, or None for `unlimited`; a bare number is in bits per second."""
    if value is None or (isinstance(value, str) and value.strip().lower() == "unlimited"):
        return None
    example = '"10 Mbit/s", "256 kB/s" or "unlimited"'
    number, unit = _split(value, example)
    if not unit:
        return number
    if not (match := _RATE_UNIT.fullmatch(unit)):
        raise ValueError(f"unknown unit in {value!r}; write it like {example}")
    return round(number * _PREFIXES[(match[1] or "").lower()] * (1 if match[2] else 8), 0)


def format_rate(bits: float | None) -> str:
    """The inverse of `bits_per_second`, in the largest unit that fits."""
    if bits is None:
        return "unlimited"
    scale, prefix = next(s for s in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (1, "")) if bits >= s[0])
    return f"{bits / scale:.12g} {prefix}bit/s"
