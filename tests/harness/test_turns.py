"""The order and the size of batches, with a sampler that needs no network."""

import math
from contextlib import contextmanager
from dataclasses import dataclass

from crosstls.base.errors import ProbeError
from crosstls.measure.endpoints import Sampler
from crosstls.measure.turns import take_turns
from crosstls.measure.unit import Observer, Unit
from crosstls.plan.sampling import Sampling
from crosstls.results import Batch, Cell, CellResult
from crosstls.results.link import LinkProfile

NAMES = "abcdef"
CELLS = tuple(Cell(chain=(name,), link=LinkProfile()) for name in NAMES)


@dataclass
class FakeSampler(Sampler):
    bench: "FakeBench"
    name: str

    def batch(self, count, seconds):
        self.bench.log.append(self.name)
        if (self.name, self.bench.log.count(self.name)) == self.bench.fails_at:
            raise ProbeError("it broke")
        made = max(count, math.ceil(seconds * 1e6 / self.bench.handshake_us))
        return Batch(handshakes=made, wall_us=made * self.bench.handshake_us)


class FakeBench:
    def __init__(self, handshake_us=1000, fails_at=None):
        self.handshake_us, self.fails_at = handshake_us, fails_at
        self.log, self.running = [], set()

    @contextmanager
    def open(self, cell):
        self.running.add(cell.leaf)
        try:
            yield FakeSampler(self, cell.leaf)
        finally:
            self.running.remove(cell.leaf)

    def run(self, seed=0, earlier=None, **sampling):
        unit = Unit(
            cells=CELLS, sampling=Sampling(**sampling), stacks={}, seed=seed, earlier=earlier or {}
        )
        return take_turns(unit, self.open, lambda c: CellResult(cell=c, status="ok"), Observer())

    def rounds(self):
        return ["".join(self.log[at : at + len(NAMES)]) for at in range(0, len(self.log), 6)]


def test_after_a_warm_up_that_is_not_kept_every_round_is_shuffled_anew():
    bench = FakeBench()
    results = bench.run(batches=5)
    warm_up, *rounds = bench.rounds()
    assert warm_up == NAMES
    assert [sorted(each) for each in rounds] == [list(NAMES)] * 5
    assert len(set(rounds)) > 3
    assert [len(result.batches) for result in results] == [5] * len(NAMES)
    assert not bench.running


def test_the_seed_fixes_the_order():
    benches = [FakeBench() for _ in range(3)]
    for bench, seed in zip(benches, [1, 1, 2], strict=True):
        bench.run(seed)
    assert benches[0].log == benches[1].log != benches[2].log


def test_a_fast_cell_is_measured_for_its_seconds():
    result = FakeBench().run(seconds=2, batches=4)[0]
    assert [batch.handshakes for batch in result.batches] == [500] * 4


def test_a_slow_cell_gets_its_fewest_handshakes():
    result = FakeBench(handshake_us=5_000_000).run(seconds=1, batches=4, min_handshakes=10)[0]
    assert [batch.handshakes for batch in result.batches] == [3, 3, 2, 2]


def test_a_cell_that_fails_keeps_no_timing_and_the_others_go_on():
    bench = FakeBench(fails_at=("c", 3))
    results = bench.run(batches=4)
    assert (results[2].status, results[2].reason, results[2].batches) == ("failed", "it broke", ())
    assert [len(result.batches) for result in results] == [4, 4, 0, 4, 4, 4]
    assert not bench.running


def test_after_an_interruption_the_cells_behind_catch_up_and_nothing_is_measured_twice():
    old = Batch(handshakes=7, wall_us=1000)
    bench = FakeBench()
    results = bench.run(earlier={cell.id: (old,) for cell in CELLS[2:]}, batches=3, warmup=0)
    assert sorted(bench.log[:2]) == ["a", "b"]
    assert len(bench.log) == 2 + 2 * len(NAMES)
    assert [result.batches[0] == old for result in results] == [False] * 2 + [True] * 4
