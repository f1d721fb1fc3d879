"""The calibration of docs/reports.md, with the real turns and statistics on simulated links."""

import re
from contextlib import nullcontext

import numpy as np
import pytest
from click.testing import CliRunner

from crosstls import stats
from crosstls.cli import main
from crosstls.measure import turns
from crosstls.measure.unit import Observer, Unit
from crosstls.plan.sampling import Sampling
from crosstls.report.calibration import calibrations
from crosstls.report.rows import load_study
from crosstls.results import Batch, CellResult
from harness.report.synthetic import cell, write_run

LOSSLESS = {"delay_ms": 2}
MOBILE = {"delay_ms": 35, "loss_percent": 2}
CROWD = {"delay_ms": 10, "loss_percent": 1, "clients": 32}
RARE_LOSS = {"delay_ms": 10, "loss_percent": 0.2}


class SimulatedLink(turns.Sampler):
    """Two round trips on a drifting host. A lost packet waits for its timer, which then doubles."""

    def __init__(self, of, rng):
        self.cell, self.rng = of, rng

    def times(self, count):
        link, rng = self.cell.link, self.rng
        times = 2 * link.rtt_ms / 1000 * rng.lognormal(0, 0.02, count) + 0.001
        times += 0.004 * (rng.random(count) < 0.01)
        for timer, packets in ((1.0, 2), (0.2 + link.rtt_ms / 1000, 4)):
            tries = rng.geometric((1 - link.loss_percent / 100) ** packets, count)
            times += timer * (2.0 ** np.minimum(tries - 1, 4) - 1)
        return times

    def batch(self, count, seconds):
        clients = self.cell.clients
        each = -(-count // clients)
        room = each + int(seconds / (self.cell.link.rtt_ms / 600)) + 1
        times = self.times(clients * room).reshape(clients, room) * self.rng.lognormal(0, 0.01)
        started = times.cumsum(axis=1) - times
        kept = np.rint(1e6 * times[(started < seconds) | (np.arange(room) < each)]).astype(int)
        column, size = tuple(kept.tolist()), (1500,) * len(kept)
        return Batch(
            handshakes=len(kept),
            wall_us=sum(column) // clients,
            duration_us=column,
            cycle_us=column,
            bytes_sent=size,
            bytes_received=size,
        )


def simulate(folder, setting, repeats, **sampling):
    rng = np.random.default_rng(1)
    cells = tuple(cell("Ed25519", repeat=n, **setting) for n in range(repeats))
    unit = Unit(cells=cells, sampling=Sampling(**sampling), stacks={}, seed=1)
    results = turns.take_turns(
        unit,
        lambda each: nullcontext(SimulatedLink(each, rng)),
        lambda each: CellResult(cell=each, status="ok"),
        Observer(),
    )
    plan = {"sampling": unit.sampling.model_dump()}
    return load_study([write_run(folder, results, plan=plan)]).rows


@pytest.fixture(autouse=True)
def idle_host(monkeypatch):
    reading = turns.read_load()
    monkeypatch.setattr(turns, "read_load", lambda: reading)


@pytest.mark.parametrize(
    ("setting", "sampling", "least_unflagged"),
    [
        (LOSSLESS, {}, 0.95),
        (MOBILE, {}, 0),
        (RARE_LOSS, {}, 0),
        (MOBILE, {"seconds": 250}, 0.3),
        (CROWD, {"seconds": 12}, 0.3),
        (MOBILE, {"precision": 10, "budget": 600}, 0.9),
    ],
    ids=["lossless", "lossy", "rare loss", "lossy and long", "32 clients", "to a precision"],
)
def test_intervals_cover_and_unflagged_cells_are_unbiased(
    tmp_path, setting, sampling, least_unflagged
):
    (found,) = calibrations(simulate(tmp_path, setting, 96, **sampling))
    assert found.covering >= 96 * 29 / 32
    assert found.unflagged >= 96 * least_unflagged
    assert abs(found.bias or 0) < 0.05


def test_a_short_cell_without_a_time_out_says_so(tmp_path):
    rows = simulate(tmp_path, MOBILE, 32)
    lucky = [row for row in rows if row.rate.value > 6.5]
    assert lucky and all("too few handshakes to have seen" in row.stats.noise for row in rows)
    assert all(row.rate.low < 4.5 for row in lucky)
    output = CliRunner().invoke(main, ["calibrate", str(tmp_path)]).output
    assert int(re.search(r"(\d+) of 32 intervals cover", output)[1]) >= 29
    assert "; 0 cells are unflagged." in output


def test_a_tiny_loss_does_not_widen_an_interval(tmp_path):
    rows = simulate(tmp_path, {"delay_ms": 50, "loss_percent": 0.001}, 8)
    assert [row.stats.noise for row in rows] == [""] * 8


def test_a_budget_that_runs_out_is_kept_and_flagged(tmp_path):
    (row,) = simulate(tmp_path, LOSSLESS, 1, precision=0.05, budget=5)
    assert row.stats.seconds == pytest.approx(5, abs=0.05)
    assert row.stats.batches == 24 and "not the 0.05% asked for" in row.stats.noise


@pytest.mark.parametrize(
    ("count", "level", "has"),
    [
        (5, 0.5, "value"),
        (6, 0.5, "low value high"),
        (19, 0.95, ""),
        (20, 0.95, "low value"),
        (72, 0.95, "low value high"),
        (99, 0.99, ""),
        (367, 0.99, "low value"),
        (368, 0.99, "low value high"),
    ],
)
def test_a_quantile_or_bound_is_given_only_with_the_samples_for_it(count, level, has):
    (found,) = stats.quantiles(np.array_split(np.arange(1.0, count + 1), 2), [level])
    ends = {"low": found.bounds[0], "value": found.value, "high": found.bounds[1]} if found else {}
    assert " ".join(name for name, end in ends.items() if end) == has


@pytest.mark.parametrize(("level", "count"), [(0.5, 8), (0.95, 80), (0.99, 400)])
def test_quantile_intervals_cover_on_a_lossy_link(level, count):
    link = SimulatedLink(cell("Ed25519", **MOBILE), np.random.default_rng(2))
    truth = np.quantile(link.times(400_000), level)
    found = [stats.quantiles(np.split(link.times(count), 8), [level])[0] for _ in range(150)]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.93


def test_cells_that_took_turns_are_divided_turn_by_turn():
    drift = np.random.default_rng(3).lognormal(0, 0.3, 8)

    def rate(slowness):
        made = [Batch(handshakes=500, wall_us=round(1e6 * slowness * each)) for each in drift]
        return stats.cell_rate(cell("Ed25519"), made)

    fast, slow = rate(1), rate(2)
    assert fast.estimate.relative_to(slow.estimate).margin > 0.3
    paired = fast.relative_to(slow)
    assert paired.value == pytest.approx(2) and paired.margin < 0.03


@pytest.mark.parametrize("count", [4, 8])
def test_intervals_cover_on_a_host_with_rare_slow_spells(count):
    rng = np.random.default_rng(4)
    slowness = 1 + 0.15 * (rng.random((200, count)) < 0.15)

    def rate(factors):
        spent = [round(1e6 * each) for each in factors]
        made = [Batch(handshakes=700, wall_us=each, client_cpu_us=each) for each in spent]
        return stats.cell_rate(cell("Ed25519", clients=32), made).estimate

    pooled = 700 / slowness.mean()
    assert np.mean([each.low <= pooled <= each.high for each in map(rate, slowness)]) >= 29 / 32
