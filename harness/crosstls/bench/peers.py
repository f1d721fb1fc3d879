"""The tables of `--peers`: a row for each step of a handshake, and a column for each back end."""

from collections.abc import Iterator
from functools import partial

from crosstls.bench.output import Record, Table
from crosstls.bench.samples import Contest, Measurement, mean_and_least, ratio
from crosstls.stats import Estimate

_PREFIX = "peers: "


def tables(data: Measurement) -> Iterator[Table]:
    backends = data.setting.backends

    def over_peers(library: str, backend: str, contest: Contest) -> Estimate | None:
        """A peer's name ends with its instructions, and it meets each back end that has them."""
        endings = tuple(f"-{each}" for each in backends[backends.index(backend) :])
        others = (who for who in contest if who not in backends and not who.startswith("floor"))
        rivals = (who for who in others if who.startswith(library) and who.endswith(endings))
        return mean_and_least(ratio(contest, who, backend) for who in rivals)[1]

    def over_floor(backend: str, contest: Contest) -> Estimate | None:
        return ratio(contest, backend, "floor" if backend == backends[0] else f"floor@{backend}")

    tasks = dict.fromkeys(s.operation for s in data.series if s.operation.startswith(_PREFIX))
    for stem, title, read in (
        ("peers-floor", "Cost over the Keccak floor", over_floor),
        ("aws-lc", "Speed-up over mlkem-native and mldsa-native", partial(over_peers, "aws-lc")),
        (
            "peers",
            "Speed-up over the fastest peer on each instruction set",
            partial(over_peers, ""),
        ),
    ):
        records: list[Record] = []
        for task in tasks:
            contests = {name: found for name in data.sets if (found := data.contest(name, task))}
            scheme = " and ".join(dict.fromkeys(name.rsplit("-", 1)[0] for name in contests))
            records.append({"operation": f"{scheme}: {task.removeprefix(_PREFIX)}"})
            for backend in backends:
                if mean := mean_and_least(read(backend, each) for each in contests.values())[0]:
                    records[-1][backend] = mean
        yield Table(stem, f"{title}: geometric mean of the sets", records)
