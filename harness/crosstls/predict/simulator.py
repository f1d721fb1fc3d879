"""Ask crosstls-simulate, whose source is in netem/simulator, about many cells at once."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

from crosstls.base.errors import CrosstlsError
from crosstls.predict.flights import Flights
from crosstls.results import Cell
from crosstls.results.cell import Milestone
from crosstls.results.link import LinkProfile
from crosstls.system import toolchain

Case = tuple[Cell, Flights]

# The fewest and the most connections that are simulated for a cell. Between the two, a plan gets
# as many as this many bytes allow, which take a few seconds.
_STEADY_DRAWS, _JITTERY_DRAWS, _LOSSY_DRAWS = (5, 41), (21, 1001), (101, 4001)
_BYTES_IN_ALL = 2e10
_FIXED_COST_BYTES = 20_000


@dataclass(frozen=True)
class Timing:
    median_ms: float
    p5_ms: float | None
    p95_ms: float | None
    """Only jitter and loss are drawn in full, so a steady link has no percentiles."""
    bytes_received: int
    draws: int


def timings(cases: Sequence[Case]) -> list[Timing]:
    size = sum(
        _FIXED_COST_BYTES + cell.response + flights.flight_bytes(1) for cell, flights in cases
    )
    affordable = int(_BYTES_IN_ALL / max(size, 1)) | 1
    draws = [_draws(cell.link, affordable) for cell, _ in cases]
    answers = _ask(
        _question(count, cell, cell.link, flights)
        for count, (cell, flights) in zip(draws, cases, strict=True)
    )
    found = []
    for count, (cell, _), (p5, median, p95, received) in zip(draws, cases, answers, strict=True):
        low, high = (float(p5), float(p95)) if is_random(cell.link) else (None, None)
        found.append(Timing(float(median), low, high, int(received), count))
    return found


def spare_bytes(cases: Iterable[Case]) -> list[int]:
    """How much each server's flight can grow before the handshake has to wait once more."""
    questions = (_question(0, cell, _windows_of(cell.link), flights) for cell, flights in cases)
    return [int(answer) for (answer,) in _ask(questions)]


def is_random(link: LinkProfile) -> bool:
    return bool(link.jitter_ms or link.loss_percent)


@lru_cache(maxsize=1024)
def _windows_of(link: LinkProfile) -> LinkProfile:
    return LinkProfile(mtu=link.mtu, initial_window=link.initial_window)


def _draws(link: LinkProfile, affordable: int) -> int:
    fewest, most = (
        _LOSSY_DRAWS if link.loss_percent else _JITTERY_DRAWS if link.jitter_ms else _STEADY_DRAWS
    )
    return max(fewest, min(most, affordable))


def _question(draws: int, cell: Cell, link: LinkProfile, flights: Flights) -> str:
    words = (
        *(draws, int(cell.transport == "quic"), int(cell.retry)),
        get_args(Milestone).index(cell.until),
        *(link.delay_ms, link.jitter_ms, link.loss_percent, link.rate_bit_s or 0),
        *(link.mtu, link.initial_window, flights.request_bytes, flights.reply_bytes(cell.response)),
        *(f"{m.flight} {m.bytes} {m.make_us} {m.take_us}" for m in flights.messages),
    )
    return " ".join(map(str, words)) + "\n"


def _ask(questions: Iterable[str]) -> list[list[str]]:
    """Each distinct question is asked once, on all cores."""
    asked = list(questions)
    distinct = list(dict.fromkeys(asked))
    workers = os.cpu_count() or 1
    shares = [distinct[start::workers] for start in range(workers)]
    answers: dict[str, str] = {}
    with ThreadPoolExecutor(workers) as pool:
        for share, lines in zip(shares, pool.map(_run, shares), strict=True):
            answers.update(zip(share, lines, strict=True))
    return [answers[question].split() for question in asked]


def _run(questions: Sequence[str]) -> list[str]:
    program = toolchain.locate().build / "bin" / "crosstls-simulate"
    done = subprocess.run(
        [program], input="".join(questions), capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise CrosstlsError(f"the simulator failed: {done.stderr.strip() or done.returncode}")
    return done.stdout.splitlines()
