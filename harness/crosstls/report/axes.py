"""The ways in which cells differ, and how to name a cell by just those that matter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from crosstls.report import stand_ins
from crosstls.report.rows import Row
from crosstls.results.cell import AXES, DEFAULT_DEPTH
from crosstls.results.link import LINK_AXES

_UNKNOWN = object()


@dataclass(frozen=True)
class Axis:
    value: Callable[[Row], Any]
    text: Callable[[Any], str] = str
    """Empty for a value that goes without saying."""
    detail: bool = False
    """A label leaves this axis out when the axes before it already tell the cells apart."""
    usual: str = ""
    """What a value that goes without saying is called beside others."""

    def describe(self, row: Row) -> str:
        return self.text(self.value(row))

    def tell_apart(self, row: Row) -> str:
        return "" if self.value(row) is _UNKNOWN else self.describe(row) or self.usual

    def varies(self, rows: Iterable[Row]) -> bool:
        return len({self.value(row) for row in rows}) > 1


def _where_known(path: str, text: Callable[[Any], str], unknown: Callable[[Row], object]) -> Axis:
    value = attrgetter(path)
    return Axis(
        lambda row: _UNKNOWN if unknown(row) else value(row),
        lambda each: "" if each is _UNKNOWN else text(each),
    )


def _link(field: str, detail: bool = True) -> Axis:
    """A real network's properties are not ours to set, so a remote cell has none."""
    text = LINK_AXES[field].text if field in LINK_AXES else str
    return replace(_where_known(f"cell.link.{field}", text, attrgetter("site")), detail=detail)


def _of_cell(field: str) -> Axis:
    axis = _where_known(
        f"cell.{field}", AXES[field].text, lambda row: row.foreign and field in OF_OUR_SERVER
    )
    return replace(axis, usual=_USUAL.get(field, ""))


OF_OUR_SERVER = ("server", "certificates", "staple", "padding", "send_intermediates")
_USUAL = {"response": "no reply", "transport": "TCP", "certificates": "bare"}

OF_CELL = {name: _of_cell(name) for name in AXES} | {"group": Axis(stand_ins.group)}
ALGORITHM = Axis(stand_ins.algorithm)
DEPTH = Axis(attrgetter("cell.depth"), lambda n: "" if n == DEFAULT_DEPTH else f"depth {n}")
CERTIFICATES, STAPLE = OF_CELL["certificates"], OF_CELL["staple"]
EXCHANGE = RESPONSE, TRANSPORT, RETRY = tuple(
    OF_CELL[name] for name in ("response", "transport", "retry")
)
STACK, GROUP, PADDING, SERVER, PROBE, UNTIL, CLIENTS = (
    OF_CELL[name] for name in ("stack", "group", "padding", "server", "probe", "until", "clients")
)

SITE = Axis(attrgetter("site"))
CPU = Axis(attrgetter("machine"))
SOURCE = Axis(attrgetter("source"), detail=True)
EMULATOR = Axis(attrgetter("emulator"), lambda name: {"delayline": "delay line"}.get(name, name))
OFFLOAD = Axis(
    attrgetter("lacks_offload"),
    lambda lacks: "no segmentation offload" * lacks,
    usual="with offload",
)
PROFILE = _link("name", detail=False)
_FIRST = ("delay_ms", "mtu", "rate_bit_s", "loss_percent", "initial_window")
_OF_LINK = {name: _link(name, name != "mtu") for name in dict.fromkeys((*_FIRST, *LINK_AXES))}
DELAY, MTU, RATE, LOSS, WINDOW = (_OF_LINK[name] for name in _FIRST)
JITTER, CONGESTION = _OF_LINK["jitter_ms"], _OF_LINK["congestion_control"]

CARRIED = (DEPTH, *(OF_CELL[name] for name, axis in AXES.items() if axis.carried))
_UNUSUAL = [OF_CELL[name] for name, axis in AXES.items() if axis.usual and name != "repeat"]
_PLAIN_ENDS = {SERVER: "probe", PROBE: "probe", CLIENTS: 1}
SUBJECT = (
    ALGORITHM,
    STACK,
    GROUP,
    DEPTH,
    *(each for each in OF_CELL.values() if each not in (STACK, GROUP, CLIENTS, *EXCHANGE)),
)
"""What is measured."""
LINK = (PROFILE, *_OF_LINK.values())
CONDITION = (SITE, CPU, *LINK, *EXCHANGE, CLIENTS, OFFLOAD, SOURCE)
"""Where it is measured. Together with SUBJECT, these tell any two cells apart."""


def without(axes: Sequence[Axis], *unwanted: Axis) -> tuple[Axis, ...]:
    return tuple(axis for axis in axes if axis not in unwanted)


class Grouping:
    """Sorts rows by their values on some axes, and gives each group a short, distinct label."""

    def __init__(self, rows: Sequence[Row], axes: Sequence[Axis], plain: str = "") -> None:
        """`plain` labels the group about which there is nothing to say."""
        always = (
            [ALGORITHM, CERTIFICATES] if any(map(stand_ins.is_imitation, rows)) else [ALGORITHM]
        )
        always += [GROUP] * any(row.own_group for row in rows)
        self._axes = [axis for axis in axes if axis in always or axis.varies(rows)]
        examples = {self._key(row): row for row in rows}
        named = _telling(list(examples.values()), self._axes)
        self._labels: dict[tuple[Any, ...], str] = {}
        taken = set()
        for key, row in examples.items():
            label = ", ".join(filter(None, (axis.tell_apart(row) for axis in named)))
            label = label or plain or ("plain" if len(examples) > 1 else "")
            while label in taken:
                label += "'"
            taken.add(label)
            self._labels[key] = label
        self.labels = list(self._labels.values())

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
    optional = {RATE: link.rate_bit_s, LOSS: link.loss_percent, JITTER: link.jitter_ms}
    axes += [DELAY, *filter(optional.get, optional), MTU]
    if any(row.cell.transport == "tcp" for row in rows):
        axes += [WINDOW, CONGESTION, OFFLOAD]
    axes += [axis for axis, usual in _PLAIN_ENDS.items() if axis.value(first) != usual]
    shared = describe(first, (axis for axis in axes if not axis.varies(rows)))
    emulators = dict.fromkeys(EMULATOR.describe(row) for row in rows if row.emulator != "none")
    cpu = "" if CPU.varies(rows) else CPU.describe(first)
    return ", ".join(filter(None, (shared, *emulators, cpu)))


def _telling(rows: Sequence[Row], axes: Sequence[Axis]) -> list[Axis]:
    """The axes that a label needs."""
    # A name stands for all of a link's properties, but only if each link has one.
    named = PROFILE in axes and all(PROFILE.value(row) or row.site for row in rows)
    if not named:
        axes = without(axes, PROFILE)
    kept: list[Axis] = []
    distinct = 1
    for axis in axes:
        finer = len({tuple(each.value(row) for each in (*kept, axis)) for row in rows})
        if finer > distinct or not axis.detail or (axis in LINK and not named):
            kept.append(axis)
            distinct = finer
    return kept
