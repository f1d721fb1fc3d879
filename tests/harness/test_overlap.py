"""Two cells at a time, where both do little but wait."""

import threading

import pytest

from crosstls.measure.target import in_halves
from crosstls.measure.unit import Observer
from harness.plans import CROSS, results_of, schedule_of

TWO = f'algorithms = "ed25519, {CROSS}"\n'
# liboqs takes several tenths of a second for this set, and our engine under one on a fast CPU.
SLOW_CODE = 'stacks.default.cross.sphincs_engine = "liboqs"\n'
LONG = "links = { delay = 100 }\n"
OVERLAP = "sampling = { seconds = 0.01, batches = 3, min_handshakes = 3, overlap = true }"


@pytest.mark.parametrize(
    ("plan", "overlapping"),
    [
        (TWO + LONG + OVERLAP, True),
        (TWO + LONG, False),
        (TWO + "links = { delay = 20 }\n" + OVERLAP, False),
        (TWO + LONG + "clients = 4\n" + OVERLAP, False),
        ('algorithms = "ed25519, sphincsshake192ssimple"\n' + SLOW_CODE + LONG + OVERLAP, False),
    ],
)
def test_only_cells_that_mostly_wait_overlap(plan, overlapping):
    assert [unit.overlapping for unit in schedule_of(plan).units] == [overlapping]


def test_overlapping_cells_keep_their_round_trips(namespaces):
    threads = set()

    class Watcher(Observer):
        def batch(self, so_far):
            threads.add(threading.get_ident())

    results = results_of(schedule_of(TWO + LONG + OVERLAP), Watcher())
    fastest = [min(min(batch.duration_us) for batch in each.batches) for each in results]
    assert [duration // 200_000 for duration in fastest] == [2, 3] and len(threads) == 2


def test_an_interruption_ends_both_halves():
    (unit,) = schedule_of(TWO + LONG + OVERLAP).units

    def measure(half, observer):
        if half.cells[0] == unit.cells[0]:
            raise KeyboardInterrupt
        while True:
            observer.status("measuring")

    with pytest.raises(KeyboardInterrupt):
        in_halves(unit, Observer(), measure)
