"""`crosstls run`, from the command line to results.csv."""

import csv
import io
import math
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from rich.console import Console

from crosstls.cli import main
from crosstls.measure.chains import Authority
from crosstls.report.rows import load_study
from crosstls.results import iter_results, load_run
from crosstls.results.store import open_store
from crosstls.run import progress
from harness.plans import CROSS, measured, results_of, schedule_of

pytestmark = pytest.mark.usefixtures("namespaces")


def run(*arguments):
    return CliRunner().invoke(main, ["run", *map(str, arguments)], catch_exceptions=False)


def table(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep") / "a [red] $folder"
    algorithms = f"ed25519,{CROSS},CROSSrsdp256fast,ed25519/ed25519/sphincssha2128ssimple"
    options = ("--seconds", 1, "--batches", 3, "--min-handshakes", 6, "--out", folder)
    done = run("--algs", algorithms, "--delays", "50ms", *options)
    assert done.exit_code == 0, done.output
    return folder, done.output


def test_ed25519_takes_two_round_trips_and_cross_three(sweep):
    ed25519, cross, *_ = table(sweep[0])
    for row, round_trips in [(ed25519, 2), (cross, 3)]:
        assert (row["status"], row["delay_ms"]) == ("ok", "50")
        assert row["emulator"] in ("netem", "delayline")
        assert 100 <= float(row["rtt_ms"]) < 150
        assert float(row["median_ms"]) // 100 == round_trips
    assert int(cross["bytes_received"]) > 3 * 13_152


def test_one_second_with_a_slow_signer_and_a_long_delay_gives_finite_values(sweep):
    row = table(sweep[0])[-1]
    assert row["algorithm"] == "Ed25519/Ed25519/sphincssha2128ssimple"
    assert int(row["handshakes"]) >= 6
    for column in ("handshakes_per_s", "median_ms", "median_ms_high", "server_cpu_ms"):
        assert 0 < float(row[column]) < math.inf
    assert row["p99_ms"] == ""


def test_a_skipped_cell_is_a_row_with_its_reason(sweep):
    row = table(sweep[0])[2]
    assert (row["status"], row["median_ms"]) == ("skipped", "")
    assert "can only be a CA" in row["reason"]


def test_the_run_ends_with_a_table_and_where_the_outputs_are(sweep):
    folder, output = sweep
    assert re.search(rf"^{CROSS} .* 41,\d\d\d", output, re.MULTILINE)
    for name in ("cells", "results.csv", "figures/times.png"):
        assert str(folder / name) in output and (folder / name).exists()
    assert not (folder / "partial").exists()


def test_every_handshake_is_stored_with_what_made_it(sweep):
    stored = load_run(sweep[0])
    result = next(iter_results(sweep[0], stored))
    assert [len(batch.duration_us) for batch in result.batches] == [
        batch.handshakes for batch in result.batches
    ]
    assert all(min(batch.connect_us) >= 100_000 for batch in result.batches)
    assert result.software.openssl.startswith("OpenSSL 3.5.") and result.host == stored.host


def test_the_sweep_uses_the_widest_back_end(sweep, monkeypatch):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if not {"avx2", "bmi2"} <= flags:
        pytest.skip("this CPU has no AVX2")
    wide = {"avx512vl", "avx512bw", "avx512vbmi", "avx512_vbmi2", "avx512_vnni"}
    assert table(sweep[0])[1]["backend"] == ("avx512" if wide <= flags else "avx2")
    monkeypatch.setenv("CROSS_BACKEND", "portable")
    assert measured(f'algorithms = "{CROSS}"')[0].software.backend == "portable"


def test_a_cell_that_fails_to_verify_keeps_no_timing_and_sets_the_status(tmp_path, monkeypatch):
    honest = Authority.chain

    def chain(self, cell):
        issued = honest(self, cell)
        if cell.leaf == CROSS:
            stranger = honest(self, cell.model_copy(update={"padding": 1}))
            (issued.folder / "root.pem").write_bytes(stranger.client.trust.read_bytes())
        return issued

    options = ("--algs", f"{CROSS},ed25519", "--delays", 0, "--seconds", 0.01, "--out", tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Authority, "chain", chain)
        assert run(*options).exit_code == 1
    failed, other = table(tmp_path)
    assert (failed["status"], failed["median_ms"], other["status"]) == ("failed", "", "ok")
    assert "verify error 20" in failed["reason"]

    assert run(*options).exit_code == 0
    retried, kept = table(tmp_path)
    assert (retried["status"], kept) == ("ok", other)


def test_the_same_algorithm_twice_gives_intervals_that_overlap(tmp_path):
    schedule = schedule_of(
        f'algorithms = ["{CROSS}", "{CROSS}"]\nlinks = [{{ delay = 0 }}]\n'
        "sampling = { seconds = 0.3, batches = 12 }"
    )

    def overlap(folder):
        with open_store(folder, schedule.run) as store:
            for result in results_of(schedule):
                store.keep(result)
        one, other = (row.rate for row in load_study([folder]).rows)
        return one.low <= other.high and other.low <= one.high

    # Two honest 95% intervals miss each other in one run of 200.
    assert overlap(tmp_path / "first") or overlap(tmp_path / "second")


def test_two_runs_cannot_share_a_folder(tmp_path):
    with open_store(tmp_path, schedule_of('algorithms = "ed25519"').run):
        done = run("--algs", "ed25519", "--out", tmp_path)
    assert done.exit_code == 2
    assert f"another run is using {tmp_path}" in done.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--algs", "mldsa45"], "--algs: unknown algorithm 'mldsa45'; did you mean ML-DSA-"),
        (["--groups", "MLKEM513"], "--groups: unknown group 'MLKEM513'; did you mean MLKEM512"),
        (["--delays", "20 parsecs"], "--delays: unknown unit in '20 parsecs'"),
        (["--baseline", "ed*"], "--baseline: 'ed*' matches several algorithms"),
        (["--provider", "absent"], "cannot load the provider absent"),
    ],
)
def test_bad_input_gets_one_message_before_anything_runs(tmp_path, arguments, message):
    done = run(*arguments, "--out", tmp_path / "out")
    (line,) = done.output.splitlines()
    assert done.exit_code == 2 and message in line
    assert not (tmp_path / "out").exists()


def test_a_dry_run_lists_the_cells_and_the_time(tmp_path):
    options = ("--delays", "0,20ms", "--mtu", 9000, "--seconds", "1min", "--out", tmp_path / "out")
    lines = run("--algs", "ed25519,CROSSrsdp256fast", "--dry-run", *options).output.splitlines()
    assert re.fullmatch(r"Ed25519 +20 ms, MTU 9000 +60\.\d s", lines[2])
    assert "skipped: CROSSrsdp256fast can only be a CA" in lines[3]
    assert re.fullmatch(r"2 cells to measure, 2 skipped: about 2 min \d s\.", lines[4])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_the_time_left_at_the_pace_so_far(monkeypatch, terminal):
    first, second, *_ = schedule_of('algorithms = "ed25519"').run.cells
    console = Console(file=io.StringIO(), force_interactive=terminal, force_terminal=terminal)
    now = [0.0]
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: now[0]))
    with progress.show_progress(console, {first.id: 90, second.id: 90}) as meter:
        now[0] = 210
        meter.advance(first, 1)
    assert "1/2 cells, 3 min 5 s left" in console.file.getvalue()
