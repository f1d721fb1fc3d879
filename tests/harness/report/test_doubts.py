"""What the host and the emulator did to a cell is said, and machines are told apart."""

import pytest

from crosstls.report import axes
from crosstls.report.rows import load_study
from crosstls.results import CellResult
from crosstls.results.model import Emulation, Load
from harness.report.synthetic import HOST, batch, cell, result, write_run

QUIET = Load(elapsed_us=1_000_000, foreign_us=20_000, steal_us=0)
PUNCTUAL = Emulation(frames=900, lost=9, dropped=0, late_mean_us=80, late_max_us=300, behind_us=3e4)


def row_of(folder, clients=1, **changes):
    made = batch([10] * 100 * clients, clients=clients)
    fields = {"load": QUIET, "emulation": PUNCTUAL, "cycle_us": made.duration_us} | changes
    batches = (made.model_copy(update=fields),) * 4
    stored = CellResult(cell=cell("mayo1", clients=clients), status="ok", batches=batches)
    return load_study([write_run(folder, [stored])]).rows[0]


def changed(record, **fields):
    return record.model_copy(update=fields)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"load": changed(QUIET, foreign_us=1_000_000)}, "other programs took 25% of the host's"),
        ({"load": changed(QUIET, steal_us=400_000)}, "the hypervisor took 10%"),
        ({"emulation": changed(PUNCTUAL, dropped=2)}, "the emulator could not keep up"),
        (
            {"emulation": changed(PUNCTUAL, behind_us=3e5)},
            "the emulator ran late, which may be 30%",
        ),
        ({"emulation": changed(PUNCTUAL, late_mean_us=500), "clients": 8}, "the emulator ran late"),
        ({"failures": 1}, "4 connections broke"),
        ({"cycle_us": (), "wall_us": 3_000_000, "clients": 8}, "the rate is too low"),
    ],
)
def test_a_disturbed_cell_is_flagged_with_the_cause(tmp_path, changes, reason):
    assert row_of(tmp_path, **changes).stats.noise.startswith(reason)


@pytest.mark.parametrize("clients", [1, 8])
def test_an_undisturbed_cell_is_not(tmp_path, clients):
    stats = row_of(tmp_path, clients).stats
    assert (stats.noise, stats.disturbance.foreign_load) == ("", 0.005)


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({"cpu_id": "family 26"}, "family 26"),
        ({"name": "other"}, "other"),
        ({"cores": 8}, "8 cores"),
    ],
)
def test_machines_with_one_cpu_name_are_told_apart(tmp_path, fields, label):
    other = changed(HOST, **fields)
    first = write_run(tmp_path / "a", [result(cell("Ed25519"), 5)])
    second = write_run(tmp_path / "b", [result(cell("mayo1"), 5, host=other)], host=other)
    labels = axes.conditions(load_study([first, second]).rows).labels
    assert len(labels) == 2 and labels[1] == f"Test CPU, {label}"
