"""Trouble on the host is recorded, or ends the run with its cause."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from commands import run_tool, try_tool
from crosstls.measure.unit import Observer
from crosstls.system.testbed.local import LocalHost
from harness.plans import BRIEF, NO_DELAY, results_of, schedule_of

pytestmark = pytest.mark.usefixtures("namespaces")


def test_another_programs_load_is_recorded():
    schedule = schedule_of(
        'algorithms = "ed25519"\nlinks = { delay = 20 }\nsampling = { seconds = 0.6, batches = 2 }'
    )
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as burner:
        try:
            (result,) = results_of(schedule)
        finally:
            burner.kill()
    assert all(each.load.foreign_us > 0.5 * each.load.elapsed_us for each in result.batches)


def test_the_delay_lines_work_is_recorded(monkeypatch):
    monkeypatch.setenv("CROSSTLS_EMULATOR", "delayline")
    plan = (
        'algorithms = "ed25519"\nlinks = { delay = 1 }\nsampling = { seconds = 0.01, batches = 2 }'
    )
    (result,) = results_of(schedule_of(plan))
    for batch in result.batches:
        assert 5 * batch.handshakes <= batch.emulation.frames <= 20 * batch.handshakes
        assert (batch.emulation.lost, batch.emulation.dropped) == (0, 0)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_no_cell_waits_for_a_delay_line_that_has_gone(monkeypatch, fate):
    lines = []
    start = LocalHost.start

    @contextmanager
    def noting_lines(self, command, environment=None):
        with start(self, command, environment) as process:
            lines.extend([process] if "delayline" in command else [])
            yield process

    class Saboteur(Observer):
        def batch(self, so_far):
            lines[0].send_signal(fate)

    monkeypatch.setenv("CROSSTLS_EMULATOR", "delayline")
    monkeypatch.setattr(LocalHost, "start", noting_lines)
    # A cell that waited for its time-out would outlast the test's.
    schedule = schedule_of(
        'algorithms = "ed25519, ed448, p256"\nlinks = { delay = 1 }\n'
        "sampling = { seconds = 0.01, batches = 3, timeout = 3600 }"
    )
    reasons = [result.reason for result in results_of(schedule, Saboteur())]
    assert [reason.startswith("the delay line stopped") for reason in reasons] == [True] * 3


@pytest.mark.parametrize("size", ["4k", "40k", "120k"])
def test_a_full_temporary_folder_ends_the_run_with_status_2(tmp_path, tool_env, size):
    (tmp_path / "scratch").mkdir()
    script = f'mount -t tmpfs -o size={size} tmpfs scratch && TMPDIR=$PWD/scratch exec "$@"'
    command = ["crosstls", "run", "--algs", "CROSSrsdp128fast", "--delays", "0", "--out", "out"]
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    done = try_tool(*inside, *command, cwd=tmp_path, env=tool_env)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "is full" in done.stderr or "No space left" in done.stderr
    assert list(tmp_path.glob("out/cells/*")) == []


def test_no_key_is_on_disk_while_cells_are_measured(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    seen = []

    class Searcher(Observer):
        def batch(self, so_far):
            seen.extend(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    plan = f'algorithms = "ed25519"\nmutual = true\n{NO_DELAY}{BRIEF}'
    (result,) = results_of(schedule_of(plan), Searcher())
    assert result.status == "ok" and any(b"CERTIFICATE" in content for content in seen)
    assert not any(b"PRIVATE KEY" in content for content in seen)


def test_the_next_command_removes_what_a_killed_control_group_left(tmp_path):
    script = """
import os, subprocess, sys
from crosstls.system.scratch import scratch_folder
with scratch_folder() as live:
    os.utime(live, (0, 0))
    (abandoned := live.with_name("crosstls-scratch-abandoned")).mkdir()
    (abandoned / "server.key").touch()
    os.utime(abandoned, (0, 0))
    other = "from crosstls.system.scratch import *\\nwith scratch_folder(): pass"
    subprocess.run([sys.executable, "-c", other], check=True)
    print(live.exists(), abandoned.exists())
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    found = run_tool(sys.executable, "-c", script, env=environment)
    assert found == "True False\n"
