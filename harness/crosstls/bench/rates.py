"""Compare the handshake rates of two stacks on loopback.

Each stack keeps a client and a server, and the two take turns in short batches, so that a drifting
machine slows both alike.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from statistics import geometric_mean, median

from crosstls.measure.catalog.offer import Trial
from crosstls.measure.chains import Chain, authority
from crosstls.measure.endpoints import configure, start_client, start_server
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import LocalHost

LOOPBACK = "127.0.0.1"
TIMEOUT_S = 60
_BATCH = 5
# Where a process's memory happens to land moves its speed by a percent or two.
_CLASSICAL_STARTS = 10

Cost = tuple[float, float]
"""Microseconds for one handshake: on the wall clock, and of both ends' CPU time."""


def provider(**settings: str) -> Stack:
    return Stack(providers={"cross": settings})


@contextmanager
def issue(algorithm: str, **axes: object) -> Iterator[Chain]:
    cell = Cell.model_validate({"chain": [algorithm] * 3, "link": LinkProfile(), **axes})
    with authority({cell.stack: Stack()}) as issuer:
        yield issuer.chain(cell)


def compare_engines(
    chosen: Mapping[str, Trial], subject: Stack, baseline: Stack, title: str, turns: int
) -> None:
    _print_row("handshakes per second", "native", title, "ratio", "by CPU")
    ratios = [_compare(name, trial, subject, baseline, turns) for name, trial in chosen.items()]
    means = (f"{geometric_mean(column):.3f}" for column in zip(*ratios, strict=True))
    _print_row(f"geometric mean of {len(ratios)}", "", "", *means)


def compare_classical(chosen: Mapping[str, Trial], turns: int) -> None:
    absent = Stack(providers={})
    _print_row("handshakes per second", "loaded", "absent", "ratio", "by CPU")
    for name, label, subject in (
        ("Ed25519", "default settings", provider(tls_algorithms="usual")),
        ("Ed25519", "tls_algorithms = CROSS*", provider(tls_algorithms="CROSS*")),
        ("Ed25519", "absent on both sides", absent),
        ("ECDSA-P256", "default settings", provider(tls_algorithms="usual")),
    ):
        _compare(f"{name}, {label}", chosen[name], subject, absent, turns, _CLASSICAL_STARTS)


def _compare(
    label: str, trial: Trial, subject: Stack, baseline: Stack, turns: int, starts: int = 1
) -> tuple[float, float]:
    """Print a row, and return how much faster the subject is by wall time and by CPU time."""
    pairs: list[tuple[Cost, Cost]] = []
    with issue(trial.facts.name) as chain:
        for _ in range(starts):
            with _ends(subject, chain, trial) as ours, _ends(baseline, chain, trial) as theirs:
                for turn in range(turns):
                    costs = {run: run() for run in ((ours, theirs) if turn % 2 else (theirs, ours))}
                    pairs.append((costs[ours], costs[theirs]))
    wall, cpu = (median(slow[clock] / fast[clock] for fast, slow in pairs) for clock in (0, 1))
    rates = (f"{1e6 / median(cost[0] for cost in side):.0f}" for side in zip(*pairs, strict=True))
    _print_row(label, *rates, f"{wall:.3f}", f"{cpu:.3f}")
    return wall, cpu


@contextmanager
def _ends(stack: Stack, chain: Chain, trial: Trial) -> Iterator[Callable[[], Cost]]:
    side, cell = configure(LocalHost(LOOPBACK, chain.folder), stack), chain.cell
    with (
        start_server(side, cell, chain.server, port=0, timeout=TIMEOUT_S) as server,
        start_client(
            side, cell, chain.client, address=LOOPBACK, port=server.port, scheme=trial.scheme,
            timeout=TIMEOUT_S,
        ) as client,
    ):  # fmt: skip

        def run_batch() -> Cost:
            before = server.cpu_us()
            batch = client.batch(_BATCH, 0)
            assert batch.client_cpu_us is not None
            cpu_us = batch.client_cpu_us + server.cpu_us() - before
            return batch.wall_us / batch.handshakes, cpu_us / batch.handshakes

        run_batch()
        yield run_batch


def _print_row(label: str, *cells: str) -> None:
    print(f"{label:36}", *(f"{cell:>10}" for cell in cells), flush=True)
