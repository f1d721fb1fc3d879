"""The shares of a site's visits, as people type them: `60% mobile, 40% city`."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from crosstls.base.errors import CrosstlsError
from crosstls.base.quantities import Bytes
from crosstls.base.spelling import fold, split_commas
from crosstls.plan.links import named_profile
from crosstls.results import Cell
from crosstls.results.link import LinkProfile

Population = tuple[tuple[Cell, float], ...]
"""The kinds of visit to one server, each with its share. The shares add up to 1."""

EXAMPLES = {
    "links": "60% mobile, 40% city",
    "response": "80% 20kB, 20% 500kB",
    "resumption": "40%",
}
"""For each key that takes shares."""

_SHARE = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+)\s*%")
_VALUES: dict[str, TypeAdapter[Any]] = {
    "response": TypeAdapter(Bytes),
    "resumption": TypeAdapter(bool),
}
# Thirds are typed as 33%.
_ROUNDING_PERCENT = 1


class Shares(BaseModel):
    """Each value's share of the visits. A key without shares is swept as usual."""

    model_config = ConfigDict(frozen=True)

    links: dict[str, float] = {}
    response: dict[int, float] = {}
    resumption: dict[bool, float] = {}

    def __bool__(self) -> bool:
        return bool(self.links or self.response or self.resumption)

    def replaced(self, key: str, shares: dict[Any, float]) -> Self:
        return self.model_copy(update={key: shares})

    def fitted(self, cell: Cell) -> Cell:
        """A visit that resumes has no certificate to compress or to ask for."""
        if self.resumption and cell.resumption:
            return cell.model_copy(update={"compression": "none", "mutual": False})
        return cell

    def populations(self, cells: Sequence[Cell]) -> Iterator[Population]:
        """A plan's cells, joined where shares say so. A full handshake comes first in each.

        An option with a list, such as `--loss 0%,1%`, makes as many links of each name. The first
        of each name then form one mix, the second another, and so on.
        """
        links = dict.fromkeys(cell.link for cell in cells)
        named = [[link for link in links if link.name == name] for name in self.links]
        if len(set(map(len, named))) > 1:
            name, own = max(zip(self.links, named, strict=True), key=lambda pair: len(pair[1]))
            raise CrosstlsError(
                f"{name} stands for {len(own)} links here, and a share is of one; "
                "give its properties one value each"
            )
        mixes = {
            mix[0]: dict(zip(mix, self.links.values(), strict=True))
            for mix in zip(*named, strict=True)
        }
        for cell in cells:
            axes: dict[str, dict[Any, float]] = {
                "link": mixes.get(cell.link, {}) if self.links else {cell.link: 1},
                "response": self.response or {cell.response: 1.0},
                "resumption": self.resumption or {cell.resumption: 1.0},
            }
            if all(getattr(cell, name) == next(iter(own), None) for name, own in axes.items()):
                yield tuple(self._visits(cell, axes))

    def _visits(
        self, cell: Cell, axes: dict[str, dict[Any, float]]
    ) -> Iterator[tuple[Cell, float]]:
        for choice in itertools.product(*(own.items() for own in axes.values())):
            values, shares = zip(*choice, strict=True)
            visit = cell.model_copy(update=dict(zip(axes, values, strict=True)))
            yield self.fitted(visit), math.prod(shares)


def has_shares(key: str, value: object) -> bool:
    entries = value if isinstance(value, list | tuple) else [value]
    return key in EXAMPLES and any(isinstance(each, str) and "%" in each for each in entries)


def read_shares(
    key: str, value: object, own: Sequence[LinkProfile] = ()
) -> tuple[list[Any], dict[Any, float]]:
    """The values of `key`, and their shares. A link is one of the plan's `own`, or a profile."""
    entries = value if isinstance(value, list | tuple) else [value]
    parts = [part for entry in entries for part in split_commas(str(entry))]
    if key == "resumption" and len(parts) == 1 and (alone := _SHARE.fullmatch(parts[0])):
        parts = [f"{alone[0]} true", f"{max(0, 100 - float(alone[1])):f}% false"]
    values: list[Any] = []
    percents: dict[Any, float] = {}
    for part in parts:
        found, name = _SHARE.findall(part), _SHARE.sub("", part).strip().strip(":=").strip()
        if len(found) != 1 or not name or name.startswith("-"):
            raise CrosstlsError(
                f'{part!r:.80} needs one share and one value; write it like "{EXAMPLES[key]}"'
            )
        meant = _links(name, own) if key == "links" else [_value(key, name)]
        label = meant[0].name if key == "links" else meant[0]
        if label in percents:
            raise CrosstlsError(f"{name} is named twice")
        percents[label] = float(found[0])
        values += meant if percents[label] else []
    total = sum(percents.values())
    if not math.isclose(total, 100, abs_tol=_ROUNDING_PERCENT + 1e-9):
        raise CrosstlsError(f"the shares add up to {total:g}%, not 100%")
    order = sorted(percents) if key == "resumption" else percents
    return values, {each: percents[each] / total for each in order if percents[each]}


def _links(name: str, own: Sequence[LinkProfile]) -> list[Any]:
    return [link for link in own if link.name and fold(link.name) == fold(name)] or [
        named_profile(name)
    ]


def _value(key: str, text: str) -> Any:
    try:
        return _VALUES[key].validate_python(text)
    except ValidationError:
        raise CrosstlsError(f'cannot read {text!r:.80}; write it like "{EXAMPLES[key]}"') from None
