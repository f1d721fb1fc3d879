"""The tables of `crosstls bench slhdsa`, `stateful` and `k2sn`."""

import statistics

import numpy as np

from crosstls.bench.columns import (
    OPERATIONS,
    Table,
    Value,
    by_set,
    costs,
    free_cores,
    means,
    ratios,
    threads,
)
from crosstls.bench.samples import Measurement, ratio

SLHDSA_SETS = [
    f"SLH-DSA-{family}-{bits}{size}"
    for family in ("SHA2", "SHAKE")
    for bits in (128, 192, 256)
    for size in "sf"
]
# XMSS with SHA-512 over K2SN-MSS, as its authors measured them.
_PAPER_RATIOS = {"keygen ratio": 2.76, "sign ratio": 2.89, "verify ratio": 2.65}
_TREE_KEPT = ", tree kept"


def slhdsa(data: Measurement) -> list[Table]:
    fastest = data.setting.backend
    options = [
        *ratios("speed-up when warm", fastest, "warm", ["sign"]),
        *ratios("cost of verifying it", "checked", fastest, ["sign"]),
        *ratios("cost of masking", "masked", fastest, ["sign"]),
    ]
    shown = [
        _each_set(data),
        by_set(data, "options", f"A key's options, on {fastest}", options),
        threads(data, {fastest: ""}),
        free_cores(data, {fastest: ""}),
        _families(data, "openssl", "OpenSSL's own SLH-DSA"),
        _families(data, "liboqs", "liboqs's SPHINCS+"),
    ]
    return [table for table in shown if table.records]


def stateful(data: Measurement) -> list[Table]:
    others = [
        by_set(data, each, f"Speed-up over liboqs on {each}", ratios("speed-up", "liboqs", each))
        for each in data.setting.backends[1:]
    ]
    return [table for table in (*others, _each_index(data), _each_set(data)) if table.records]


def k2sn(data: Measurement) -> list[Table]:
    contests = {each: data.contest("k2sn", each) for each in OPERATIONS}
    names = list(contests["sign"])
    # Keeping the tree saves either scheme most of a signature, so like is set against like. The
    # first of each kind is K2SN-MSS on its best back end.
    first_of_kind = {_TREE_KEPT in who: who for who in reversed(names)}
    records: list[dict[str, Value]] = [
        {
            "scheme": who,
            **{each: statistics.median(contest[who]) / 1e3 for each, contest in contests.items()},
            **{
                f"{each} ratio": ratio(contest, who, first_of_kind[_TREE_KEPT in who])
                for each, contest in contests.items()
            },
        }
        for who in names
    ]
    records.append({**dict.fromkeys(records[0]), "scheme": "The paper's XMSS", **_PAPER_RATIOS})
    title = f"In {data.kilo_unit}, and over the cost of the best K2SN-MSS that signs the same way"
    return [Table("k2sn", title, records)]


def _each_index(data: Measurement) -> Table:
    points = {"least": 0, "median": 50, "99th percentile": 99, "most": 100}
    records: list[dict[str, Value]] = [
        {
            "set": each.subject,
            "indexes": len(each.samples),
            **{title: float(np.percentile(each.samples, at)) / 1e3 for title, at in points.items()},
        }
        for each in data.series
        if each.operation == "each-index"
    ]
    return Table("indexes", f"Signing at each index in turn, in {data.kilo_unit}", records)


def _each_set(data: Measurement) -> Table:
    fastest = data.setting.backend
    columns = [*costs("liboqs"), *costs(fastest), *ratios("speed-up", "liboqs", fastest)]
    return by_set(data, "sets", f"Against liboqs, in {data.kilo_unit}", columns)


def _families(data: Measurement, baseline: str, title: str) -> Table:
    records: list[dict[str, Value]] = [
        {"hash": family, "back end": who, **found}
        for family in ("SHA2", "SHAKE")
        for who in (*data.setting.backends, "evp")
        if (found := means(data.only([n for n in data.sets if family in n]), baseline, who))
    ]
    title = f"Speed-up over {title}, with a fresh key: geometric mean and least of the sets"
    return Table(baseline, title, records)
