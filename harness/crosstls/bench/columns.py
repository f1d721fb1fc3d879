"""A table with a row for each parameter set, and the columns that it can have."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from crosstls.bench.samples import Contest, Measurement, cost, on_free_cores, ratio

OPERATIONS = ("keygen", "sign", "verify")
THREADED = ("threaded sign", "threaded verify")

Value = str | int | float | None


@dataclass(frozen=True)
class Table:
    stem: str
    title: str
    records: list[dict[str, Value]]


@dataclass(frozen=True)
class Figure:
    title: str
    operation: str
    read: Callable[[Contest], float | None]
    is_ratio: bool


def costs(who: str, operations: Sequence[str] = OPERATIONS) -> list[Figure]:
    def in_thousands(contest: Contest) -> float | None:
        median = cost(contest, who)
        return median and median / 1e3

    return [Figure(f"{each} {who}", each, in_thousands, False) for each in operations]


def ratios(
    title: str, above: str, below: str, operations: Sequence[str] = OPERATIONS
) -> list[Figure]:
    return [
        Figure(f"{each} {title}", each, lambda contest: ratio(contest, above, below), True)
        for each in operations
    ]


def by_set(data: Measurement, stem: str, title: str, columns: Sequence[Figure]) -> Table:
    """A row per set, then the geometric mean and the least of each ratio."""
    rows: list[dict[str, Value]] = [{"set": name} for name in data.sets]
    mean: dict[str, Value] = {"set": "geometric mean"}
    least: dict[str, Value] = {"set": "least"}
    for column in columns:
        values = [column.read(data.contest(name, column.operation)) for name in data.sets]
        if measured := [value for value in values if value is not None]:
            for record, value in zip(rows, values, strict=True):
                record[column.title] = value
            mean[column.title] = statistics.geometric_mean(measured) if column.is_ratio else None
            least[column.title] = min(measured) if column.is_ratio else None
    return Table(stem, title, [*rows, mean, least] if len(mean) > 1 else [])


def free_cores(data: Measurement, suffixes: dict[str, str]) -> Table:
    """`suffixes` ends the names of each back end's contestants."""

    def speed_up(on: str, contest: Contest) -> float | None:
        return ratio(on_free_cores(contest), f"one-thread{on}", f"threads{on}")

    def percentage(contest: Contest) -> float | None:
        if "alone" not in contest:
            return None
        return 100 * len(on_free_cores(contest).get("alone", [])) / len(contest["alone"])

    columns = [
        Figure(f"{each} {backend}", each, partial(speed_up, on), True)
        for backend, on in suffixes.items()
        for each in THREADED
    ]
    columns += [Figure(f"{each}, % of passes", each, percentage, False) for each in THREADED]
    title = "The same, in the passes where the host gave each CPU a core of its own"
    return by_set(data, "threads-free", title, columns)


def threads(data: Measurement, suffixes: dict[str, str]) -> Table:
    columns = [
        column
        for backend, on in suffixes.items()
        for column in ratios(backend, f"one-thread{on}", f"threads{on}", THREADED)
    ]
    return by_set(data, "threads", "Speed-up of --threads over one thread, through EVP", columns)


def means(data: Measurement, above: str, below: str) -> dict[str, Value]:
    """The geometric mean and the least of a ratio, for each operation. Empty if not measured."""
    rows = by_set(data, "", "", ratios("ratio", above, below)).records
    return {
        f"{each} {kind}": row.get(f"{each} ratio")
        for each in OPERATIONS
        for kind, row in zip(("mean", "least"), rows[-2:], strict=False)
    }
