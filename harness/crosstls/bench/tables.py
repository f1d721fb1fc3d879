"""The tables of `crosstls bench` for CROSS, and for any schemes side by side."""

import statistics
from collections.abc import Sequence
from itertools import product

from crosstls.bench.columns import (
    OPERATIONS,
    THREADED,
    Table,
    Value,
    by_set,
    costs,
    free_cores,
    means,
    ratios,
    threads,
)
from crosstls.bench.samples import KERNEL, SCHEMES, Measurement, cost, ratio

_SIGNATURE_OPERATIONS = OPERATIONS[1:]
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


def tables(data: Measurement) -> list[Table]:
    """The headline comes last, where a terminal leaves it in view."""
    makers = (
        _kernels,
        _back_ends,
        _floor,
        _other_paths,
        _threads,
        _free_cores,
        _summary,
        _headline,
    )
    return [table for make in makers if (table := make(data)).records]


def every_median(data: Measurement) -> Table:
    records: list[dict[str, Value]] = []
    for each in data.series:
        contest = data.contest(each.subject, each.operation)
        records.append(
            {
                **each.model_dump(exclude={"samples"}),
                "median": cost(contest, each.implementation),
                "unit": "ns" if each.operation in THREADED else data.unit,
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
        medians = {who: cost(contest, who) for who in contest}
        records.append({"kernel": name, **medians, "speed-up": ratio(contest, "portable", fastest)})
    return Table("table1", f"Table 1: kernels, in {data.unit}", records)


def _back_ends(data: Measurement) -> Table:
    fastest = data.setting.backend
    columns = [*costs("portable"), *costs(fastest), *ratios("speed-up", "portable", fastest)]
    return by_set(data, "table2", f"Table 2: our back ends, in {data.kilo_unit}", columns)


def _floor(data: Measurement) -> Table:
    columns = [
        *costs("floor", _SIGNATURE_OPERATIONS),
        *ratios("ours / floor", data.setting.backend, "floor", _SIGNATURE_OPERATIONS),
        *ratios("liboqs / floor", "liboqs", "floor", _SIGNATURE_OPERATIONS),
    ]
    title = f"The Keccak floor, in {data.kilo_unit}: an operation's permutations alone"
    table = by_set(data, "floor", title, columns)
    counts = {(p.subject, p.operation): p.serial + p.batched for p in data.permutations}
    for record in table.records:
        for operation in _SIGNATURE_OPERATIONS:
            record[f"{operation} permutations"] = counts.get((str(record["set"]), operation))
    return table


def _other_paths(data: Measurement) -> Table:
    columns = [
        *ratios("EVP", "liboqs", "evp"),
        *ratios("expanded", "liboqs", "expanded", _SIGNATURE_OPERATIONS),
        *ratios("portable", "liboqs-portable", "portable"),
        *ratios("avx512", "liboqs", "avx512"),
    ]
    title = (
        "Speed-up over liboqs: through EVP with a freshly imported key, from an expanded key, "
        "portable against its portable code, and with AVX-512 where the CPU has it"
    )
    return by_set(data, "paths", title, columns)


def _threads(data: Measurement) -> Table:
    return threads(data, _suffixes(data))


def _free_cores(data: Measurement) -> Table:
    return free_cores(data, _suffixes(data))


def _summary(data: Measurement) -> Table:
    records: list[dict[str, Value]] = []
    for (path, pair), (backend, on) in product(_PATHS.items(), _suffixes(data).items()):
        above, below = (who.format(backend=backend, on=on) for who in pair)
        if found := means(data, above, below):
            records.append({"path": path, "back end": backend, **found})
    return Table("backends", "Speed-up over liboqs: geometric mean and least of the sets", records)


def _suffixes(data: Measurement) -> dict[str, str]:
    default = data.setting.backend
    return {name: "" if name == default else f"@{name}" for name in data.setting.backends}


def _headline(data: Measurement) -> Table:
    fastest = data.setting.backend
    columns = [*costs("liboqs"), *costs(fastest), *ratios("speed-up", "liboqs", fastest)]
    return by_set(data, "liboqs", f"Against liboqs, from packed keys, in {data.kilo_unit}", columns)
