"""The ways in which cells differ, and how to name a cell by just those that matter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from crosstls.report.rows import Row
from crosstls.results.cell import AXES, DEFAULT_DEPTH
from crosstls.results.link import LINK_AXES


@dataclass(frozen=True)
class Axis:
    value: Callable[[Row], Any]
    text: Callable[[Any], str] = str
    """Empty for a value that goes without saying."""
    detail: bool = False
    """A label leaves this axis out when the axes before it already tell the cells apart."""

    def describe(self, row: Row) -> str:
        return self.text(self.value(row))

    def varies(self, rows: Iterable[Row]) -> bool:
        return len({self.value(row) for row in rows}) > 1


def _link(field: str, detail: bool = True) -> Axis:
    return Axis(attrgetter(f"cell.link.{field}"), LINK_AXES[field].text, detail)


OF_CELL = {name: Axis(attrgetter(f"cell.{name}"), axis.text) for name, axis in AXES.items()}
ALGORITHM = Axis(attrgetter("cell.algorithm"))
DEPTH = Axis(attrgetter("cell.depth"), lambda n: "" if n == DEFAULT_DEPTH else f"depth {n}")
STACK, GROUP, PADDING, SERVER, PROBE, UNTIL, CLIENTS = (
    OF_CELL[name] for name in ("stack", "group", "padding", "server", "probe", "until", "clients")
)

SITE = Axis(attrgetter("site"))
CPU = Axis(attrgetter("machine"))
SOURCE = Axis(attrgetter("source"), detail=True)
EMULATOR = Axis(attrgetter("emulator"), lambda name: {"delayline": "delay line"}.get(name, name))
PROFILE = Axis(attrgetter("cell.link.name"))
DELAY = _link("delay_ms")
MTU = _link("mtu", detail=False)
RATE = _link("rate_bit_s")
LOSS = _link("loss_percent")
WINDOW = _link("initial_window")
JITTER = _link("jitter_ms")
CONGESTION = _link("congestion_control")

CARRIED = (DEPTH, *(OF_CELL[name] for name, axis in AXES.items() if axis.carried))
_UNUSUAL = [OF_CELL[name] for name, axis in AXES.items() if axis.usual and name != "repeat"]
SUBJECT = (
    ALGORITHM,
    STACK,
    GROUP,
    DEPTH,
    *(each for each in OF_CELL.values() if each not in (STACK, GROUP, CLIENTS)),
)
"""What is measured."""
LINK = (PROFILE, DELAY, MTU, RATE, LOSS, WINDOW, JITTER, CONGESTION)
CONDITION = (SITE, CPU, *LINK, CLIENTS, SOURCE)
"""Where it is measured. Together with SUBJECT, these tell any two cells apart."""


def without(axes: Sequence[Axis], *unwanted: Axis) -> tuple[Axis, ...]:
    return tuple(axis for axis in axes if axis not in unwanted)


class Grouping:
    """Sorts rows by their values on some axes, and gives each group a short, distinct label."""

    def __init__(self, rows: Sequence[Row], axes: Sequence[Axis], plain: str = "") -> None:
        """`plain` labels the group about which there is nothing to say."""
        self._axes = [axis for axis in axes if axis is ALGORITHM or axis.varies(rows)]
        examples = {self._key(row): row for row in rows}
        named = _telling(list(examples.values()), self._axes)
        self._labels: dict[tuple[Any, ...], str] = {}
        taken = set()
        for key, row in examples.items():
            label = describe(row, named) or plain
            while label in taken:
                label += "'"
            taken.add(label)
            self._labels[key] = label

    @property
    def labels(self) -> list[str]:
        return list(self._labels.values())

    def label(self, row: Row) -> str:
        return self._labels[self._key(row)]

    def split(self, rows: Iterable[Row]) -> dict[str, list[Row]]:
        groups: dict[str, list[Row]] = {}
        for row in rows:
            groups.setdefault(self.label(row), []).append(row)
        return groups

    def _key(self, row: Row) -> tuple[Any, ...]:
        return tuple(axis.value(row) for axis in self._axes)


def subjects(rows: Sequence[Row], *leaving_out: Axis) -> Grouping:
    return Grouping(rows, without(SUBJECT, *leaving_out))


def conditions(rows: Sequence[Row], *leaving_out: Axis) -> Grouping:
    return Grouping(rows, without(CONDITION, *leaving_out))


def split(rows: Sequence[Row], axes: Sequence[Axis]) -> dict[str, list[Row]]:
    return Grouping(rows, axes).split(rows)


def describe(row: Row, axes: Iterable[Axis]) -> str:
    return ", ".join(filter(None, (axis.describe(row) for axis in axes)))


def setting(rows: Sequence[Row]) -> str:
    """What all the rows have in common: `MLKEM512, MTU 1500, initial window 10, cubic, ...`."""
    first, link = rows[0], rows[0].cell.link
    axes = [GROUP, DEPTH, *_UNUSUAL, SITE]
    if not any(row.site for row in rows):  # A real network's properties are not ours to set.
        optional = {RATE: link.rate_bit_s, LOSS: link.loss_percent, JITTER: link.jitter_ms}
        axes += [DELAY, *filter(optional.get, optional), MTU, WINDOW, CONGESTION]
    if first.cell.probe != "probe":
        axes.append(PROBE)
    if first.cell.clients > 1:
        axes.append(CLIENTS)
    shared = describe(first, (axis for axis in axes if not axis.varies(rows)))
    emulators = dict.fromkeys(EMULATOR.describe(row) for row in rows if row.emulator != "none")
    cpu = "" if CPU.varies(rows) else CPU.describe(first)
    return ", ".join(filter(None, (shared, *emulators, cpu)))


def _telling(rows: Sequence[Row], axes: Sequence[Axis]) -> list[Axis]:
    """The axes that a label needs."""
    if not all(PROFILE.value(row) for row in rows):  # A name helps only if each link has one.
        axes = without(axes, PROFILE)
    kept: list[Axis] = []
    distinct = 1
    for axis in axes:
        finer = len({tuple(each.value(row) for each in (*kept, axis)) for row in rows})
        if finer > distinct or not axis.detail:
            kept.append(axis)
            distinct = finer
    return kept
