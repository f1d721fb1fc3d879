"""However a run stops, it leaves nothing behind, keeps what it measured, and resumes."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from commands import try_tool
from crosstls.measure.unit import Observer
from crosstls.results import CellResult, iter_results, load_run
from crosstls.results.reader import read_record
from crosstls.system.testbed.local import LocalHost
from harness.plans import CROSS, NO_DELAY, results_of, schedule_of

pytestmark = pytest.mark.usefixtures("namespaces")

BATCHES = 20
# The first sweep is over at once. The second takes five seconds, in which the signals arrive.
PLAN = f"""
algorithms = "ed25519"
sampling = {{ seconds = 0.01, batches = {BATCHES}, min_handshakes = {BATCHES} }}
[[sweeps]]
links = [{{ delay = 0 }}]
[[sweeps]]
links = [{{ delay = 60 }}]
"""

# Runs one command on a disk that is too small for the samples, then too small for the report.
# The remount must not repeat the listed options, whose uid is the one outside the namespace.
FILL = """
mount -t tmpfs -o size=16k tmpfs results || exit
for size in 64k 64m 64m; do
    attempt=$((attempt + 1))
    "$@" >/dev/null 2>"errors-$attempt"
    echo $? $(ls results/*/cells | wc -l)
    cp -r results "after-$attempt"
    mount --options-mode ignore -o remount,size=$size results
done
"""


def wait_for(condition, what):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def users_of(scratch):
    """The processes that have inherited this TMPDIR. Only they can hold a run's namespaces."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if f"TMPDIR={scratch}\0".encode() in environment.read_bytes():
                found.append(environment.parent.name)
    return found


def batches_so_far(folder):
    paths = folder.glob("results/*/partial/*-60ms-*.gz")
    return [batch for path in paths for batch in read_record(path, CellResult).batches]


def cell_files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*/cells/*.gz")}


@pytest.mark.slow
def test_the_same_command_resumes_after_ctrl_c_kill_and_kill_9(tmp_path, tool_env):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "plan.toml").write_text(PLAN)

    def start():
        return subprocess.Popen(
            ["crosstls", "run", "plan.toml"],
            cwd=tmp_path,
            env=tool_env | {"TMPDIR": str(scratch), "PYTHONIOENCODING": "ascii"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    kept = []
    for ending, status in [(signal.SIGINT, 130), (signal.SIGKILL, -9), (signal.SIGTERM, 130)]:
        with start() as harness:
            before = len(kept)
            wait_for(lambda known=before: len(batches_so_far(tmp_path)) > known, "a batch")
            assert len(users_of(scratch)) >= 5 and list(scratch.rglob("*.pem"))
            os.killpg(harness.pid, ending)
            errors = harness.communicate(timeout=120)[1]
        assert harness.returncode == status and "Traceback" not in errors
        assert ending == signal.SIGKILL or "the same command resumes" in errors
        wait_for(lambda: not users_of(scratch), f"the processes to end after {ending.name}")
        assert list(scratch.iterdir()) == []
        assert batches_so_far(tmp_path)[:before] == kept
        kept = batches_so_far(tmp_path)

    finished = cell_files(tmp_path / "results")
    assert len(finished) == 1
    with start() as harness:
        errors = harness.communicate(timeout=300)[1]
    assert harness.returncode == 0 and "1 of 2 cells are done" in errors
    assert finished.items() < cell_files(tmp_path / "results").items()
    (folder,) = (tmp_path / "results").iterdir()
    _, resumed = iter_results(folder, load_run(folder))
    assert len(resumed.batches) == BATCHES and list(resumed.batches[: len(kept)]) == kept


@pytest.mark.slow
def test_the_same_command_resumes_after_a_full_disk(tmp_path, tool_env):
    if os.sysconf("SC_PAGE_SIZE") != 4096:
        pytest.skip("the disk's sizes are counted in pages of 4 KiB")
    (tmp_path / "results").mkdir()
    command = [
        "crosstls",
        "run",
        "--algs",
        "ed25519",
        "--delays",
        "0,1,2,3",
        "--seconds",
        "0.001",
        "--batches",
        "1",
    ]
    inside = ["unshare", "--map-root-user", "--mount", "bash", "-c", FILL, "bash"]
    done = try_tool(*inside, *command, cwd=tmp_path, env=tool_env)
    outcomes = [tuple(map(int, line.split())) for line in done.stdout.splitlines()]
    assert outcomes[1:] == [(2, 4), (0, 4)], done.stderr
    assert outcomes[0] in [(2, 1), (2, 2), (2, 3)]
    for attempt in (1, 2):
        message = (tmp_path / f"errors-{attempt}").read_text().splitlines()[-1]
        assert "No space left on device" in message and "the same command resumes" in message
    first, second, last = (cell_files(tmp_path / f"after-{attempt}") for attempt in (1, 2, 3))
    assert first.items() < second.items() and second == last
    assert len(list(tmp_path.glob("after-3/*/normalized.png"))) == 1


@pytest.mark.parametrize(
    ("fate", "reason"),
    [(signal.SIGKILL, "the server died"), (signal.SIGSTOP, "the server timed out")],
)
def test_a_server_that_dies_or_hangs_fails_only_its_cell(monkeypatch, fate, reason):
    servers = []
    start = LocalHost.start

    @contextmanager
    def noting_servers(self, command, environment=None):
        with start(self, command, environment) as process:
            servers.extend([process] if command[:2] == ["crosstls-probe", "server"] else [])
            yield process

    class Saboteur(Observer):
        def batch(self, so_far):
            if so_far.cell.leaf == CROSS and len(so_far.batches) == 1:
                servers[0].send_signal(fate)

    monkeypatch.setattr(LocalHost, "start", noting_servers)
    schedule = schedule_of(
        f'algorithms = "{CROSS}, ed25519"\n{NO_DELAY}'
        "sampling = { seconds = 0.01, batches = 3, timeout = 2 }"
    )
    victim, other = results_of(schedule, Saboteur())
    assert (victim.status, victim.batches) == ("failed", ()) and reason in victim.reason
    assert (other.status, len(other.batches)) == ("ok", 3)
    assert [server.returncode is None for server in servers] == [False, False]
