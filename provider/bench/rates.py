"""Compares the handshake rates of two configurations.

Each side keeps a client and a server, and the sides take turns in short batches, so that a drifting
machine slows both alike.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import programs
from programs import Environment

GROUP = ("--group", "MLKEM512")
BATCH = 5
# Where a process's memory happens to land moves its speed by a percent or two.
CLASSICAL_STARTS = 10
CLASSICAL = {"Ed25519": "ed25519", "ECDSA-P256": "ecdsa_secp256r1_sha256"}


@dataclass(frozen=True)
class Cost:
    """Seconds per batch. The CPU time is the client's and the server's together."""

    wall: float
    cpu: float


@dataclass(frozen=True)
class Turn:
    subject: Cost
    baseline: Cost


@contextmanager
def endpoints(environment: Environment, chain: Path) -> Iterator[Callable[[], Cost]]:
    signer = CLASSICAL.get(chain.name, chain.name)
    with (
        programs.server(environment, chain, *GROUP) as (server, port),
        programs.client(environment, chain, port, *GROUP) as client,
    ):

        def run_batch() -> Cost:
            before = server.cpu_seconds()
            wall, client_cpu = client.handshakes(BATCH, signer)
            return Cost(wall, client_cpu + server.cpu_seconds() - before)

        run_batch()
        yield run_batch


def take_turns(subject: Environment, baseline: Environment, chain: Path, count: int) -> list[Turn]:
    turns = []
    with endpoints(subject, chain) as run_subject, endpoints(baseline, chain) as run_baseline:
        for index in range(count):
            order = (run_subject, run_baseline) if index % 2 else (run_baseline, run_subject)
            costs = {run: run() for run in order}
            turns.append(Turn(costs[run_subject], costs[run_baseline]))
    return turns


def print_row(label: str, *cells: str) -> None:
    print(f"{label:36}", *(f"{cell:>10}" for cell in cells), flush=True)


def report(label: str, turns: list[Turn]) -> tuple[float, float]:
    """Prints a row, and returns how much faster the subject is by wall time and by CPU time."""
    wall = median(turn.baseline.wall / turn.subject.wall for turn in turns)
    cpu = median(turn.baseline.cpu / turn.subject.cpu for turn in turns)
    subject = BATCH / median(turn.subject.wall for turn in turns)
    baseline = BATCH / median(turn.baseline.wall for turn in turns)
    print_row(label, f"{subject:.0f}", f"{baseline:.0f}", f"{wall:.3f}", f"{cpu:.3f}")
    return wall, cpu


def compare_engines(folder: Path, turns: int) -> None:
    native = programs.configure(folder / "native.cnf", "engine = native")
    liboqs = programs.configure(folder / "liboqs.cnf", "engine = liboqs")
    offered = programs.output_of("openssl", "list", "-tls-signature-algorithms").split(":")
    print_row("handshakes per second", "native", "liboqs", "ratio", "by CPU")
    ratios = [
        report(name, take_turns(native, liboqs, programs.issue_chain(name, folder), turns))
        for name in offered
        if name.startswith("CROSS")
    ]
    means = (f"{geometric_mean(column):.3f}" for column in zip(*ratios, strict=True))
    print_row(f"geometric mean of {len(ratios)}", "", "", *means)
    print()


def compare_classical(folder: Path, turns: int) -> None:
    absent = programs.configure(folder / "absent.cnf", None)
    print_row("handshakes per second", "loaded", "absent", "ratio", "by CPU")
    for algorithm, label, settings in (
        ("Ed25519", "default settings", ""),
        ("Ed25519", "tls_algorithms = CROSS*", "tls_algorithms = CROSS*"),
        ("Ed25519", "absent on both sides", None),
        ("ECDSA-P256", "default settings", ""),
    ):
        subject = programs.configure(folder / "subject.cnf", settings)
        chain = programs.issue_chain(algorithm, folder)
        starts = [take_turns(subject, absent, chain, turns) for _ in range(CLASSICAL_STARTS)]
        report(f"{algorithm}, {label}", [turn for start in starts for turn in start])
    print()
