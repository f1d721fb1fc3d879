"""The differences between two sides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import glob_matches
from crosstls.compare.authors import SECONDS, from_csv
from crosstls.compare.pairing import Pair, pair_columns
from crosstls.compare.side import Reading, Side, from_run
from crosstls.plan.names.known import canonical_name
from crosstls.stats import Estimate

USUAL_BASELINE = "Ed25519"


@dataclass(frozen=True)
class Question:
    """What to compare. An empty choice leaves nothing out."""

    baseline: str | None = None
    absolute: bool = False
    pairs: Sequence[str] = ()
    mtu: int | None = None
    algorithms: Sequence[str] = ()
    categories: Sequence[int] = ()
    most_bytes: float | None = None
    tolerance: float | None = None
    """The largest difference that passes, as a share."""


@dataclass(frozen=True)
class Difference:
    algorithm: str
    setting: str
    first: Estimate
    second: Estimate
    """Rates, relative to the baseline's if there is one."""
    bytes_received: int | None

    @property
    def ratio(self) -> Estimate:
        return self.first.relative_to(self.second)

    @property
    def change(self) -> float:
        return self.ratio.value - 1


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    baseline: str | None
    tolerance: float | None
    differences: Sequence[Difference]
    notes: Sequence[str]

    @property
    def unit(self) -> str:
        return (
            "Handshake rate, relative to " + self.baseline
            if self.baseline
            else "Handshakes per second"
        )

    def exceeds(self, difference: Difference) -> bool:
        return self.tolerance is not None and abs(difference.change) > self.tolerance


def compare(first_path: Path, second_path: Path, question: Question) -> Comparison:
    first, second = (_load(path, question.mtu) for path in (first_path, second_path))
    if first.name == second.name:
        first, second = replace(first, name=str(first_path)), replace(second, name=str(second_path))
    notes = [*first.notes, *second.notes]
    pairs = pair_columns(first, second, question.pairs)
    baseline = None if question.absolute else _baseline(pairs, question.baseline, notes)
    if baseline is None and not (first_path.is_dir() and second_path.is_dir()):
        notes.append(f"A count of s_time is taken to cover {SECONDS} seconds.")
    chosen = _chosen(pairs, question, notes)
    differences = []
    for pair in pairs:
        if baseline is None or all(baseline in column.readings for column in pair):
            differences += _differences(pair, chosen, baseline)
        else:
            notes.append(f"{_label(pair)} is left out: one side has no {baseline} there.")
    if not differences:
        raise CrosstlsError(" ".join(["the two sides have nothing in common to compare.", *notes]))
    return Comparison(first.name, second.name, baseline, question.tolerance, differences, notes)


def _load(path: Path, mtu: int | None) -> Side:
    side = from_run(path) if path.is_dir() else from_csv(path)
    columns = [column for column in side.columns if mtu is None or column.mtu in (None, mtu)]
    if not columns:
        raise CrosstlsError(f"--mtu: {path} has no link with MTU {mtu}")
    return replace(side, columns=columns)


def _baseline(pairs: Sequence[Pair], asked: str | None, notes: list[str]) -> str:
    shared = [name for left, right in pairs for name in left.readings if name in right.readings]
    wanted = (canonical_name(asked) or asked) if asked else USUAL_BASELINE
    if wanted in shared or not shared:
        return wanted
    if asked:
        raise CrosstlsError(f"--baseline: {asked} is not on both sides; {shared[0]} is, for one")
    substitute = max(shared, key=shared.count)
    notes.append(f"{wanted} is not on both sides, so {substitute} is the baseline instead.")
    return substitute


def _chosen(pairs: Sequence[Pair], question: Question, notes: list[str]) -> set[str]:
    """The algorithms that the question asks about. Those on one side only get a note."""
    sides = [
        {name: reading for pair in pairs for name, reading in pair[index].readings.items()}
        for index in (0, 1)
    ]
    readings = sides[1] | sides[0]
    readings |= {name: each for name, each in sides[1].items() if each.bytes_received}
    for pattern in question.algorithms:
        if not any(_matches(name, pattern) for name in sides[0].keys() & sides[1].keys()):
            raise CrosstlsError(f"--algs: {pattern} matches nothing that is on both sides")
    if question.most_bytes and not any(each.bytes_received for each in readings.values()):
        raise CrosstlsError("--max-flight needs a run that recorded bytes, which s_time does not")
    chosen = [name for name, reading in readings.items() if _wanted(name, reading, question)]
    for index, which in enumerate(("first", "second")):
        if alone := [name for name in chosen if name not in sides[1 - index]]:
            more = f" and {len(alone) - 5} more" if len(alone) > 5 else ""
            notes.append(f"Only on the {which} side: {', '.join(alone[:5])}{more}.")
    return set(chosen)


def _matches(name: str, pattern: str) -> bool:
    return name == canonical_name(pattern) or glob_matches(name, pattern)


def _wanted(name: str, reading: Reading, question: Question) -> bool:
    named = not question.algorithms or any(_matches(name, each) for each in question.algorithms)
    in_category = not question.categories or reading.category in question.categories
    small = not question.most_bytes or (reading.bytes_received or 0) < question.most_bytes
    return named and in_category and small


def _differences(pair: Pair, chosen: set[str], baseline: str | None) -> list[Difference]:
    def rate(readings: dict[str, Reading], name: str) -> Estimate:
        own = readings[name].rate
        return own.relative_to(readings[baseline].rate) if baseline else own

    left, right = (column.readings for column in pair)
    return [
        Difference(
            name,
            _label(pair),
            rate(left, name),
            rate(right, name),
            left[name].bytes_received or right[name].bytes_received,
        )
        for name in left
        if name in right and name in chosen and name != baseline
    ]


def _label(pair: Pair) -> str:
    left, right = (column.label for column in pair)
    shorter, longer = sorted((left, right), key=len)
    return longer if set(shorter.split(", ")) <= set(longer.split(", ")) else f"{left} = {right}"
