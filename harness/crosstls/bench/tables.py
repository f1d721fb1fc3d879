"""The tables of `crosstls bench`, as plain values."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from crosstls.bench.samples import KERNEL, SCHEMES, Contest, Measurement, cost, ratio

OPERATIONS = ("keygen", "sign", "verify")
_SIGNATURE_OPERATIONS = OPERATIONS[1:]
_THREADED = ("threaded sign", "threaded verify")
# Each is the first contestant's cost over the second's. cross-bench's name for a path is filled in.
_PATHS = {
    "packed keys": ("liboqs", "{backend}"),
    "EVP, fresh key": ("liboqs", "evp{on}"),
    "expanded key": ("liboqs", "expanded{on}"),
    "prepared": ("liboqs", "prepared{on}"),
    "batches of 16": ("liboqs", "batch{on}"),
    "Keccak floor": ("liboqs", "floor{on}"),
    "EVP, over --against": ("against{on}", "evp{on}"),
    "cost over own floor": ("{backend}", "floor{on}"),
}

Value = str | int | float | None


@dataclass(frozen=True)
class Table:
    stem: str
    title: str
    records: list[dict[str, Value]]


@dataclass(frozen=True)
class _Column:
    title: str
    operation: str
    read: Callable[[Contest], float | None]
    is_ratio: bool


def tables(data: Measurement) -> list[Table]:
    """The headline comes last, where a terminal leaves it in view."""
    makers = (_kernels, _back_ends, _floor, _other_paths, _threads, _summary, _headline)
    return [table for make in makers if (table := make(data)).records]


def every_median(data: Measurement) -> Table:
    records: list[dict[str, Value]] = []
    for each in data.series:
        contest = data.contest(each.subject, each.operation)
        records.append(
            {
                **each.model_dump(exclude={"samples"}),
                "median": cost(contest, each.implementation),
                "unit": "ns" if each.operation in _THREADED else data.unit,
                "speedup_over_liboqs": ratio(contest, "liboqs", each.implementation),
                "passes": len(each.samples),
            }
        )
    return Table("primitives", "Every median", records)


def scheme_costs(data: Measurement) -> dict[str, tuple[float, float]]:
    """Each scheme's signing and verifying cost, in the kilo unit."""
    signing, verifying = (data.contest(SCHEMES, each) for each in _SIGNATURE_OPERATIONS)
    return {
        name: (statistics.median(signing[name]) / 1e3, statistics.median(verifying[name]) / 1e3)
        for name in signing
    }


def versus(data: Measurement, names: Sequence[str]) -> Table:
    records: list[dict[str, Value]] = [{"scheme": name} for name in names]
    for operation in _SIGNATURE_OPERATIONS:
        rivals = [each.samples for each in data.series if each.operation == operation]
        for record, samples in zip(records, rivals, strict=True):
            record[operation] = statistics.median(samples) / 1e3
            record[f"{operation} speed-up"] = ratio({"a": rivals[0], "b": samples}, "a", "b")
    return Table("versus", f"Through EVP with a loaded key, in {data.kilo_unit}", records)


def _kernels(data: Measurement) -> Table:
    fastest = data.setting.backend
    records: list[dict[str, Value]] = []
    for name in data.kernels:
        contest = data.contest(name, KERNEL)
        costs = {who: cost(contest, who) for who in contest}
        records.append({"kernel": name, **costs, "speed-up": ratio(contest, "portable", fastest)})
    return Table("table1", f"Table 1: kernels, in {data.unit}", records)


def _back_ends(data: Measurement) -> Table:
    fastest = data.setting.backend
    columns = [*_costs("portable"), *_costs(fastest), *_ratios("speed-up", "portable", fastest)]
    return _by_set(data, "table2", f"Table 2: our back ends, in {data.kilo_unit}", columns)


def _floor(data: Measurement) -> Table:
    columns = [
        *_costs("floor", _SIGNATURE_OPERATIONS),
        *_ratios("ours / floor", data.setting.backend, "floor", _SIGNATURE_OPERATIONS),
        *_ratios("liboqs / floor", "liboqs", "floor", _SIGNATURE_OPERATIONS),
    ]
    title = f"The Keccak floor, in {data.kilo_unit}: an operation's permutations alone"
    table = _by_set(data, "floor", title, columns)
    counts = {(p.subject, p.operation): p.serial + p.batched for p in data.permutations}
    for record in table.records:
        for operation in _SIGNATURE_OPERATIONS:
            record[f"{operation} permutations"] = counts.get((str(record["set"]), operation))
    return table


def _other_paths(data: Measurement) -> Table:
    columns = [
        *_ratios("EVP", "liboqs", "evp"),
        *_ratios("expanded", "liboqs", "expanded", _SIGNATURE_OPERATIONS),
        *_ratios("portable", "liboqs-portable", "portable"),
        *_ratios("avx512", "liboqs", "avx512"),
    ]
    title = (
        "Speed-up over liboqs: through EVP with a freshly imported key, from an expanded key, "
        "portable against its portable code, and with AVX-512 where the CPU has it"
    )
    return _by_set(data, "paths", title, columns)


def _threads(data: Measurement) -> Table:
    columns = [
        column
        for backend, on in _suffixes(data).items()
        for column in _ratios(backend, f"one-thread{on}", f"threads{on}", _THREADED)
    ]
    return _by_set(data, "threads", "Speed-up of --threads over one thread, through EVP", columns)


def _summary(data: Measurement) -> Table:
    records: list[dict[str, Value]] = []
    for (path, pair), (backend, on) in product(_PATHS.items(), _suffixes(data).items()):
        above, below = (who.format(backend=backend, on=on) for who in pair)
        if rows := _by_set(data, "", "", _ratios("ratio", above, below)).records:
            records.append({"path": path, "back end": backend})
            for each, (kind, row) in product(OPERATIONS, {"mean": -2, "least": -1}.items()):
                records[-1][f"{each} {kind}"] = rows[row].get(f"{each} ratio")
    return Table("backends", "Speed-up over liboqs: geometric mean and least of the sets", records)


def _suffixes(data: Measurement) -> dict[str, str]:
    default = data.setting.backend
    return {name: "" if name == default else f"@{name}" for name in data.setting.backends}


def _headline(data: Measurement) -> Table:
    fastest = data.setting.backend
    columns = [*_costs("liboqs"), *_costs(fastest), *_ratios("speed-up", "liboqs", fastest)]
    return _by_set(
        data, "liboqs", f"Against liboqs, from packed keys, in {data.kilo_unit}", columns
    )


def _costs(who: str, operations: Sequence[str] = OPERATIONS) -> list[_Column]:
    def in_thousands(contest: Contest) -> float | None:
        median = cost(contest, who)
        return median and median / 1e3

    return [_Column(f"{each} {who}", each, in_thousands, False) for each in operations]


def _ratios(
    title: str, above: str, below: str, operations: Sequence[str] = OPERATIONS
) -> list[_Column]:
    return [
        _Column(f"{each} {title}", each, lambda contest: ratio(contest, above, below), True)
        for each in operations
    ]


def _by_set(data: Measurement, stem: str, title: str, columns: Sequence[_Column]) -> Table:
    """A row per set, then the geometric mean and the least of each ratio."""
    by_set: list[dict[str, Value]] = [{"set": name} for name in data.sets]
    mean: dict[str, Value] = {"set": "geometric mean"}
    least: dict[str, Value] = {"set": "least"}
    for column in columns:
        values = [column.read(data.contest(name, column.operation)) for name in data.sets]
        if measured := [value for value in values if value is not None]:
            for record, value in zip(by_set, values, strict=True):
                record[column.title] = value
            mean[column.title] = statistics.geometric_mean(measured) if column.is_ratio else None
            least[column.title] = min(measured) if column.is_ratio else None
    return Table(stem, title, [*by_set, mean, least] if len(mean) > 1 else [])
