"""Numbers and lists, as every output writes them."""

import math
import re
from collections.abc import Sequence
from typing import TypeVar

from crosstls.stats import Estimate

Item = TypeVar("Item")

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def significant(value: float) -> str:
    """Three significant digits, but every digit of the whole part."""
    digits = 2 - math.floor(math.log10(float(f"{value:.3g}"))) if value > 0 else 0
    return f"{value:,.{max(0, digits)}f}"


def uncertainty(estimate: Estimate) -> str:
    """The longer arm of the interval as a share, or both where they are far from equal."""
    if estimate.margin is None:
        return ""
    down, up = 1 - estimate.low / estimate.value, estimate.high / estimate.value - 1
    return f"{max(down, up):.1%}" if abs(up - down) < 0.05 else f"-{down:.0%}/+{up:.0%}"


def listing(names: Sequence[str], most: int) -> str:
    """`A, B and 3 more`. Names that hold commas get semicolons between them."""
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else names
    comma = "; " if any(", " in name for name in shown) else ", "
    return " and ".join(filter(None, (comma.join(shown[:-1]), shown[-1])))


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """At most `most` evenly spaced items, the first and the last among them."""
    if len(items) <= most:
        return list(items)
    return [items[round(step * (len(items) - 1) / (most - 1))] for step in range(most)]


def one_line(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text)
