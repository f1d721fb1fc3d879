"""The tables of `crosstls bench`. Every engine gets those for which it has samples."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from crosstls.bench import peers
from crosstls.bench.output import Record, Table, Value
from crosstls.bench.samples import (
    KERNEL,
    OPERATIONS,
    Contest,
    Measurement,
    cost,
    mean_and_least,
    on_free_cores,
    ratio,
)

Columns = dict[str, list[Value]]
"""Each has a value for each set."""

_USES = OPERATIONS[1:]
_THREADED = tuple(f"threaded {each}" for each in _USES)
# Each is the first contestant's cost over the second's. cross-bench's name for a path is filled in.
_PATHS = {
    "packed keys": ("{baseline}", "{backend}"),
    "EVP, fresh key": ("{baseline}", "evp{on}"),
    "expanded key": ("{baseline}", "expanded{on}"),
    "prepared": ("{baseline}", "prepared{on}"),
    "batches of 16": ("{baseline}", "batch{on}"),
    "floor": ("{baseline}", "floor{on}"),
    "EVP, over --against": ("against{on}", "evp{on}"),
    "cost over own floor": ("{backend}", "floor{on}"),
    "batches' cost over own floor": ("batch{on}", "floor{on}"),
    "EVP's cost over C's, fresh key": ("evp{on}", "{backend}"),
    "EVP's cost over C's, loaded key": ("evp-loaded{on}", "expanded{on}"),
}
# XMSS with SHA-512 over K2SN-MSS, as its authors measured them.
_PAPER_RATIOS = {"keygen ratio": 2.76, "sign ratio": 2.89, "verify ratio": 2.65}


def tables(data: Measurement, engine: str) -> list[Table]:
    """The headline comes last, where a terminal leaves it in view."""
    sheet = _Sheet(data, data.sets)
    own = {"slhdsa": _hash_families(sheet), "stateful": _each_backend(sheet)}.get(engine, ())
    stem = "liboqs" if engine == "cross" else "sets"
    headline = sheet.against(sheet.baseline, stem, f"Against {sheet.baseline}")
    found = (*sheet.details(), *own, sheet.summary(), headline, *peers.tables(data))
    return [table for table in found if table.records]


class _Sheet:
    def __init__(self, data: Measurement, sets: Sequence[str]) -> None:
        self.data, self.sets, self.fastest = data, sets, data.setting.backend
        ran = {each.implementation for each in data.series}
        self.baseline = next((who for who in ("liboqs", "openssl") if who in ran), "portable")
        self.suffixes = {
            name: f"@{name}" * (name != self.fastest) for name in data.setting.backends
        }

    def columns(
        self, title: str, read: Callable[[Contest], Value], operations: Sequence[str]
    ) -> Columns:
        """One for each of the operations that was measured."""
        found = {
            f"{each} {title}": [read(self.data.contest(name, each)) for name in self.sets]
            for each in operations
        }
        return {key: values for key, values in found.items() if values != [None] * len(values)}

    def costs(self, who: str, of: Sequence[str] = OPERATIONS) -> Columns:
        return self.columns(who, partial(cost, who=who), of)

    def ratios(self, title: str, above: str, below: str, of: Sequence[str] = OPERATIONS) -> Columns:
        return self.columns(title, lambda contest: ratio(contest, above, below), of)

    def by_set(self, stem: str, title: str, columns: Columns) -> Table:
        """A row for each set, then the geometric mean and the least of each ratio."""
        whole = {key: [*values, *mean_and_least(values)] for key, values in columns.items()}
        names = [*self.sets, "geometric mean", "least"] if columns else []
        rows = zip(names, *whole.values(), strict=True)
        return Table(stem, title, [dict(zip(("set", *whole), row, strict=True)) for row in rows])

    def means(self, above: str, below: str) -> Record:
        return {
            key.replace("ratio", kind): value
            for key, values in self.ratios("ratio", above, below).items()
            for kind, value in zip(("mean", "least"), mean_and_least(values), strict=True)
        }

    def against(self, who: str, stem: str, title: str) -> Table:
        columns = self.costs(who) | self.costs(self.fastest)
        columns |= self.ratios("speed-up", who, self.fastest)
        return self.by_set(stem, f"{title}, in {self.data.kilo_unit}", columns)

    def summary(self) -> Table:
        records: list[Record] = []
        for (path, pair), (backend, on) in product(_PATHS.items(), self.suffixes.items()):
            names = (who.format(baseline=self.baseline, backend=backend, on=on) for who in pair)
            if found := self.means(*names):
                records.append({"path": path, "back end": backend, **found})
        title = f"Speed-up over {self.baseline}: geometric mean and least of the sets"
        return Table("backends", title, records)

    def details(self) -> Iterator[Table]:
        data, fastest, baseline = self.data, self.fastest, self.baseline
        yield _kernels(data)
        yield self.against("portable", "table2", "Table 2: our back ends")
        yield self.floor()
        yield self.by_set(
            "paths",
            f"Speed-up over {baseline}: through EVP with a freshly imported key, from an expanded "
            "key, portable against its portable code, and with AVX-512 where the CPU has it",
            self.ratios("EVP", baseline, "evp")
            | self.ratios("expanded", baseline, "expanded")
            | self.ratios("portable", "liboqs-portable", "portable")
            | self.ratios("avx512", baseline, "avx512"),
        )
        yield self.by_set(
            "options",
            f"A key's options, on {fastest}",
            self.ratios("speed-up when warm", fastest, "warm")
            | self.ratios("cost of verifying it", "checked", fastest)
            | self.ratios("cost of masking", "masked", fastest),
        )
        yield from self.threads()
        yield _each_index(data)

    def floor(self) -> Table:
        columns = self.costs("floor", _USES)
        for label, who in (("ours", self.fastest), (self.baseline, self.baseline)):
            columns |= self.ratios(f"{label} / floor", who, "floor", _USES)
        counts = {(p.subject, p.operation): p.serial + p.batched for p in self.data.permutations}
        for each in (each for each in _USES if f"{each} floor" in columns):
            columns[f"{each} permutations"] = [counts.get((name, each)) for name in self.sets]
        title = f"The floor, in {self.data.kilo_unit}: an operation's Keccak or SHA-2 alone"
        return self.by_set("floor", title, columns)

    def threads(self) -> Iterator[Table]:
        def speed_ups(kept: Callable[[Contest], Contest]) -> Columns:
            def read(on: str, contest: Contest) -> Value:
                return ratio(kept(contest), f"one-thread{on}", f"threads{on}")

            each = (
                self.columns(b, partial(read, on), _THREADED) for b, on in self.suffixes.items()
            )
            return {key: values for columns in each for key, values in columns.items()}

        def percentage(contest: Contest) -> Value:
            free = on_free_cores(contest).get("alone", [])
            return 100 * len(free) / len(contest["alone"]) if "alone" in contest else None

        title = "Speed-up of --threads over one thread, through EVP"
        yield self.by_set("threads", title, speed_ups(dict))
        shares = self.columns("%", percentage, _THREADED).items()
        columns = {key.replace(" %", ", % of passes"): values for key, values in shares}
        title = "The same, in the passes where the host gave each CPU a core of its own"
        yield self.by_set("threads-free", title, speed_ups(on_free_cores) | columns)


def _kernels(data: Measurement) -> Table:
    records: list[Record] = []
    for name in dict.fromkeys(each.subject for each in data.series if each.operation == KERNEL):
        contest = data.contest(name, KERNEL)
        speed_up = ratio(contest, "portable", data.setting.backend)
        medians = {who: cost(contest, who, per=1) for who in contest}
        records.append({"kernel": name, **medians, "speed-up": speed_up})
    return Table("table1", f"Table 1: kernels, in {data.unit}", records)


def _each_index(data: Measurement) -> Table:
    points = {"least": 0, "median": 50, "99th percentile": 99, "most": 100}
    records: list[Record] = [
        {
            "set": each.subject,
            "indexes": len(each.samples),
            **{title: float(np.percentile(each.samples, at)) / 1e3 for title, at in points.items()},
        }
        for each in data.series
        if each.operation == "each-index"
    ]
    return Table("indexes", f"Signing at each index in turn, in {data.kilo_unit}", records)


def _hash_families(sheet: _Sheet) -> Iterator[Table]:
    data = sheet.data
    for baseline, name in (("openssl", "OpenSSL's own SLH-DSA"), ("liboqs", "liboqs's SPHINCS+")):
        records: list[Record] = [
            {"hash": family, "back end": who, **found}
            for family, who in product(("SHA2", "SHAKE"), (*data.setting.backends, "evp"))
            if (found := _Sheet(data, [n for n in sheet.sets if family in n]).means(baseline, who))
        ]
        title = f"Speed-up over {name}, with a fresh key: geometric mean and least of the sets"
        yield Table(baseline, title, records)


def _each_backend(sheet: _Sheet) -> Iterator[Table]:
    for each in sheet.data.setting.backends[1:]:
        columns = sheet.ratios("speed-up", "liboqs", each)
        yield sheet.by_set(each, f"Speed-up over liboqs on {each}", columns)


def side_by_side(data: Measurement) -> list[Table]:
    """`versus`: the signatures against the first of them, and the KEMs likewise."""
    found = []
    for operations in (_USES[:2], _USES[2:]):
        turns = [[s for s in data.series if s.operation == each] for each in operations]
        records: list[Record] = [{"scheme": each.implementation} for each in turns[0]]
        for rivals in turns:
            for record, each in zip(records, rivals, strict=True):
                pair = {"first": rivals[0].samples, "own": each.samples}
                record[each.operation] = cost(pair, "own")
                record[f"{each.operation} speed-up"] = ratio(pair, "first", "own")
        found.append(
            Table("versus", f"Through EVP with a loaded key, in {data.kilo_unit}", records)
        )
    return [table for table in found if table.records]


def k2sn(data: Measurement) -> list[Table]:
    contests = {each.operation: data.contest(each.subject, each.operation) for each in data.series}
    # Keeping the tree saves either scheme most of a signature, so like is set against like. The
    # first of each kind is K2SN-MSS on its best back end.
    first = {"tree kept" in who: who for who in reversed(contests["sign"])}
    records: list[Record] = [
        {"scheme": who}
        | {each: cost(contest, who) for each, contest in contests.items()}
        | {
            f"{each} ratio": ratio(c, who, first["tree kept" in who])
            for each, c in contests.items()
        }
        for who in contests["sign"]
    ]
    records.append({"scheme": "The paper's XMSS", **_PAPER_RATIOS})
    title = f"In {data.kilo_unit}, and over the cost of the best K2SN-MSS that signs the same way"
    return [Table("k2sn", title, records)]
