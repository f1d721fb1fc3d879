"""The differences between two sides."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import fold, is_pattern
from crosstls.compare.authors import SECONDS, from_csv
from crosstls.compare.likeness import same_machine, unlike_code, unlike_settings
from crosstls.compare.pairing import Pair, pair_columns
from crosstls.compare.side import Column, Side, from_run
from crosstls.plan.names.resolve import resolve_algorithms
from crosstls.plan.names.standing import Standing, worst
from crosstls.report.layout import chain_name
from crosstls.report.wording import listing
from crosstls.stats import Estimate

USUAL_BASELINE = "Ed25519"
_MOST_NAMES = 5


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
    relative: bool = False
    """Leave the rates themselves alone, even on one machine."""


@dataclass(frozen=True)
class Difference:
    algorithm: str
    setting: str
    first: Estimate
    second: Estimate
    """Rates, relative to the baseline's if there is one."""
    bytes_received: int | None
    standing: Standing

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
    obstacles: Sequence[str] = ()
    """What was asked for and could not be compared. With a tolerance, any of it is a failure."""
    own_rates: Sequence[Difference] = ()
    """On one machine, the rates themselves too: dividing hides a change that all of them share."""

    @property
    def unit(self) -> str:
        relative = f"Handshake rate, relative to {self.baseline}"
        return relative if self.baseline else "Handshakes per second"

    def exceeds(self, difference: Difference) -> bool:
        return self.tolerance is not None and abs(difference.change) > self.tolerance

    def flag(self, difference: Difference) -> str:
        """It is unsure if its interval reaches beyond the tolerance, or is unknown."""
        if self.tolerance is None:
            return ""
        if self.exceeds(difference):
            return "beyond"
        low, high = difference.ratio.bounds
        unsure = low is None or high is None or max(1 - low, high - 1) > self.tolerance
        return "unsure" if unsure else ""

    @property
    def fails(self) -> bool:
        beyond = any(map(self.exceeds, (*self.differences, *self.own_rates)))
        return beyond or (self.tolerance is not None and bool(self.obstacles))


def compare(first_path: Path, second_path: Path, question: Question) -> Comparison:
    first, second = (_load(path, question.mtu) for path in (first_path, second_path))
    if question.mtu and not any(each.mtu for side in (first, second) for each in side.columns):
        raise CrosstlsError("--mtu chooses among a run's links, and neither side tells its MTU")
    if first.name == second.name:
        first, second = replace(first, name=str(first_path)), replace(second, name=str(second_path))
    notes = list(dict.fromkeys((*first.notes, *second.notes)))
    pairs = pair_columns(first, second, question.pairs)
    baseline = None if question.absolute else _baseline(pairs, question.baseline, notes)
    two_runs = first_path.is_dir() and second_path.is_dir()
    if baseline is None and not two_runs:
        notes.append(f"A count of s_time is taken to cover {SECONDS} seconds.")
    chosen = _chosen((first, second), question)
    obstacles: list[str] = []
    if not question.pairs:  # Another's CSV file is not expected to have just a run's delays.
        (obstacles if two_runs else notes).extend(_unpaired((first, second), pairs, chosen))
    notes += _other_code(pairs, chosen - {baseline})
    if baseline:
        obstacles += (
            f"{text} As the baseline, it moves every ratio; name another with --baseline."
            for text in _other_code(pairs, {baseline})
        )
    differences, own_rates = [], []
    for pair in pairs:
        obstacles += _gaps((first, second), pair, chosen)
        if unlike := unlike_settings(pair):
            text = f"{_label(pair)} pairs unlike settings: {', '.join(unlike)}."
            if question.pairs:
                notes.append(text)
            else:
                obstacles.append(f"{text} If that is meant, name the pair with --pair.")
        if baseline is None or all(baseline in column.readings for column in pair):
            differences += _differences(pair, chosen, baseline)
        elif any(chosen & column.readings.keys() for column in pair):
            obstacles.append(f"{_label(pair)} is left out: one side has no {baseline} there.")
        if baseline and same_machine(pair) and not question.relative:
            own_rates += _differences(pair, chosen, None)
    if two_runs and not all(map(same_machine, pairs)):
        effect = "a change that all rates share goes unseen" if baseline else "so do their speeds"
        notes.append(f"The two runs' machines differ, {'so' if baseline else 'and'} {effect}.")
    if not differences and own_rates:  # The baseline is all that there is.
        baseline, differences, own_rates = None, own_rates, []
    if not differences:
        reasons = " ".join([*notes, *obstacles])
        raise CrosstlsError(f"the two sides have nothing in common to compare. {reasons}".strip())
    return Comparison(
        first.name,
        second.name,
        baseline,
        question.tolerance,
        differences,
        notes,
        obstacles,
        own_rates,
    )


def _load(path: Path, mtu: int | None) -> Side:
    side = from_run(path) if path.is_dir() else from_csv(path)
    columns = [column for column in side.columns if mtu is None or column.mtu in (None, mtu)]
    if not columns:
        raise CrosstlsError(f"--mtu: {path} has no link with MTU {mtu}")
    return replace(side, columns=columns)


def _baseline(pairs: Sequence[Pair], asked: str | None, notes: list[str]) -> str:
    shared = [name for left, right in pairs for name in left.readings if name in right.readings]
    wanted = chain_name(asked) if asked else USUAL_BASELINE
    if wanted in shared or not shared:
        return wanted
    if asked:
        raise CrosstlsError(f"--baseline: {asked} is not on both sides; {shared[0]} is, for one")
    substitute = max(shared, key=shared.count)
    notes.append(f"{wanted} is not on both sides, so {substitute} is the baseline instead.")
    return substitute


def _chosen(sides: Sequence[Side], question: Question) -> set[str]:
    """The algorithms that the question asks about, whether or not they were measured."""
    categories: dict[str, int | None] = {}
    sizes: dict[str, int] = {}
    for column in (column for side in sides for column in side.columns):
        categories |= {name: row.category for name, row in column.rows.items()}
        for name, reading in column.readings.items():
            if categories.get(name) is None:
                categories[name] = reading.category
            if reading.bytes_received:
                sizes[name] = min(reading.bytes_received, sizes.get(name, reading.bytes_received))
    if question.most_bytes and not sizes:
        raise CrosstlsError("--max-flight needs a run that recorded bytes, which s_time does not")
    named = [name for typed in question.algorithms for name in _named(typed, list(categories))]
    chosen = {
        name
        for name in named or categories
        if not question.categories or categories[name] in question.categories
        if not question.most_bytes or sizes.get(name, 0) < question.most_bytes
    }
    if absent := set(question.categories) - {categories[name] for name in chosen}:
        raise CrosstlsError(f"--category: nothing that was chosen is in category {min(absent)}")
    return chosen


def _named(typed: str, names: Sequence[str]) -> list[str]:
    """A glob means what it does in a plan."""
    if is_pattern(typed):
        with suppress(CrosstlsError):
            return resolve_algorithms(typed, names)
    wanted = chain_name(typed)
    if found := [name for name in names if fold(name) == fold(wanted)]:
        return found
    raise CrosstlsError(f"--algs: {typed} matches nothing on either side")


def _unpaired(sides: Sequence[Side], pairs: Sequence[Pair], chosen: set[str]) -> Iterator[str]:
    for index, side in enumerate(sides):
        alone = [
            column.label
            for column in side.columns
            if not any(pair[index] is column for pair in pairs)
            and any(name in column.readings or not column.was_left_out(name) for name in chosen)
        ]
        if alone:
            yield f"Only {side.name} has {listing(alone, _MOST_NAMES)}; --pair chooses a part."


def _other_code(pairs: Sequence[Pair], names: set[str]) -> list[str]:
    by_code: dict[str, dict[str, None]] = {}
    for pair, name in itertools.product(pairs, sorted(names)):
        if code := unlike_code(pair, name):
            by_code.setdefault(code, {})[name] = None
    return [
        f"The code differs for {listing(list(own), _MOST_NAMES)}: {code}."
        for code, own in by_code.items()
    ]


def _gaps(sides: Sequence[Side], pair: Pair, chosen: set[str]) -> Iterator[str]:
    """An algorithm that neither side set out to measure is no gap."""
    for side, column, other in zip(sides, pair, pair[::-1], strict=True):
        by_reason: dict[str, list[str]] = {}
        for name in sorted(chosen - column.readings.keys()):
            if name in other.readings or not column.was_left_out(name):
                row = column.rows.get(name)
                reason = f"{row.status}: {row.reason.rstrip('.')}" if row else "missing"
                by_reason.setdefault(reason, []).append(_name(name, (column, other)))
        for reason, names in by_reason.items():
            yield f"{side.name}, {column.label}: {listing(names, _MOST_NAMES)}: {reason}."


def _differences(pair: Pair, chosen: set[str], baseline: str | None) -> list[Difference]:
    def rate(column: Column, name: str) -> Estimate:
        own = column.readings[name]
        return own.relative_to(column.readings[baseline]) if baseline else own.rate

    left, right = pair
    return [
        Difference(
            _name(name, pair),
            _label(pair),
            rate(left, name),
            rate(right, name),
            reading.bytes_received or right.readings[name].bytes_received,
            worst(column.standing_of(name) for column in pair),
        )
        for name, reading in left.readings.items()
        if name in right.readings and name in chosen and name != baseline
    ]


def _name(algorithm: str, pair: Pair) -> str:
    """It has a mark if either side's has."""
    return max((column.name_of(algorithm) for column in pair), key=len)


def _label(pair: Pair) -> str:
    left, right = (column.label for column in pair)
    shorter, longer = sorted((left, right), key=len)
    return longer if set(shorter.split(", ")) <= set(longer.split(", ")) else f"{left} = {right}"
