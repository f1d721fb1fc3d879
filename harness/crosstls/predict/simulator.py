"""Ask crosstls-simulate, whose source is in netem/simulator, about many cells at once."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from crosstls.base.errors import CrosstlsError
from crosstls.predict.flights import Flights, Message
from crosstls.predict.servers import as_served
from crosstls.results import Cell, windows
from crosstls.results.cell import Milestone
from crosstls.system import toolchain

Case = tuple[Cell, Flights]

# The fewest and the most connections that are simulated for a cell. Between the two, it gets as
# many as this many bytes allow. Nothing outside the cell has a say.
_STEADY_DRAWS, _JITTERY_DRAWS, _LOSSY_DRAWS = (21, 21), (101, 1001), (401, 4001)
_BYTES_FOR_A_CELL = 10**9
_TICKETS = 3  # Their flight.


@dataclass(frozen=True)
class Timing:
    median_ms: float
    p5_ms: float | None
    p95_ms: float | None
    """Only jitter and loss are drawn in full, so a steady link has no percentiles."""
    bytes_received: int
    hello_bytes: int
    """Of a QUIC client's first datagrams."""
    times_ms: NDArray[np.float64] = field(compare=False, repr=False)
    """Each connection's, infinite if it never ended. Every cell meets the same seeds in turn."""

    @property
    def draws(self) -> int:
        return len(self.times_ms)


def timings(cases: Sequence[Case], most_draws: int | None = None) -> list[Timing]:
    """`most_draws` keeps to the first seeds, for a quicker and rougher answer."""
    answers = _ask(_question(cell, as_served(cell, flights), most_draws) for cell, flights in cases)
    return [_timing(cell, answer) for (cell, _), answer in zip(cases, answers, strict=True)]


def _timing(cell: Cell, answer: NDArray[np.float64]) -> Timing:
    times = answer[2:]
    p5, median, p95 = np.sort(times)[[len(times) * each // 100 for each in (5, 50, 95)]].tolist()
    low, high = (p5, p95) if cell.link.jitter_ms or cell.link.loss_percent else (None, None)
    return Timing(median, low, high, int(answer[0]), int(answer[1]), times)


def _draws(cell: Cell, flights: Flights) -> int:
    link = cell.link
    fewest, most = (
        _LOSSY_DRAWS if link.loss_percent else _JITTERY_DRAWS if link.jitter_ms else _STEADY_DRAWS
    )
    size = cell.response + sum(message.bytes for message in flights.messages)
    return max(fewest, min(most, _BYTES_FOR_A_CELL // size | 1))


def _question(cell: Cell, flights: Flights, most_draws: int | None) -> str:
    link, draws, quic = cell.link, _draws(cell, flights), cell.transport == "quic"
    words = (
        *(min(draws, most_draws or draws), int(quic), int(cell.retry)),
        get_args(Milestone).index(cell.until),
        *(link.delay_ms, link.jitter_ms, link.loss_percent, link.rate_bit_s or 0),
        *(link.mtu, link.initial_window, flights.request_bytes, flights.reply_bytes(cell.response)),
        _conversation(flights.messages, quic),
    )
    return " ".join(map(str, words)) + "\n"


@lru_cache(maxsize=1024)
def _conversation(messages: tuple[Message, ...], quic: bool) -> str:
    sent = (windows.Sent(each.bytes, ()) for each in messages) if quic else _over_tcp(messages)
    words: list[int] = []
    for each, way in zip(messages, sent, strict=True):
        words += [each.flight, way.bytes, each.make_us, each.take_us, len(way.writes), *way.writes]
    return " ".join(map(str, words))


def _over_tcp(messages: Sequence[Message]) -> Iterator[windows.Sent]:
    for flight, own in itertools.groupby(messages, lambda message: message.flight):
        sizes = [message.bytes for message in own]
        # libssl flushes each ticket.
        for part in [[size] for size in sizes] if flight == _TICKETS else [sizes]:
            yield from windows.send(part, hello=flight < 2, first_sealed=flight in (1, 2))


def _ask(questions: Iterable[str]) -> list[NDArray[np.float64]]:
    """Each distinct question is asked once, on all cores."""
    asked = list(questions)
    distinct = list(dict.fromkeys(asked))
    workers = os.cpu_count() or 1
    shares = [distinct[start::workers] for start in range(workers)]
    answers: dict[str, NDArray[np.float64]] = {}
    with ThreadPoolExecutor(workers) as pool:
        for share, lines in zip(shares, pool.map(_run, shares), strict=True):
            numbers = (np.array(line.split(), dtype=np.float64) for line in lines)
            answers.update(zip(share, numbers, strict=True))
    return [answers[question] for question in asked]


def _run(questions: Sequence[str]) -> list[str]:
    done = toolchain.locate().run(["crosstls-simulate"], "".join(questions))
    if done.returncode != 0:
        raise CrosstlsError(f"the simulator failed: {done.stderr.strip() or done.returncode}")
    return done.stdout.splitlines()
