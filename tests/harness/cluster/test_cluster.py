"""A real Dask scheduler and its workers, in network namespaces, with no folder in common."""

import os
import signal
import socket
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from certs.folders import issue
from commands import try_tool
from crosstls.results import iter_results, load_run
from crosstls.system.testbed.namespaces import host_pair

pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

SIGNATURES = '["Ed25519", "ECDSA-P256", "ML-DSA-44", "falcon512", "mayo1", "CROSSrsdpg128fast"]'
MIXED_CHAINS = f"""
ca = {SIGNATURES}
leaf = {SIGNATURES}
groups = ["MLKEM512", "X25519MLKEM768", "X25519"]
links = [{{ delay = 0 }}]
[sampling]
seconds = 0.01
batches = 1
min_handshakes = 2
"""
SMALL = ["--algs", "ed25519", "--delays", "0"]

# A worker gets a host name and a CPU name of its own, and an empty folder over the driver's.
WORKER = """
mount -t tmpfs tmpfs "$TMPDIR" && cd "$TMPDIR" && echo "model name : $2" >cpuinfo &&
mount --bind cpuinfo /proc/cpuinfo && hostname "$1" &&
exec dask worker "$3" --no-nanny --no-dashboard --nthreads 2
"""


def await_line(stream, text):
    seen = []
    for line in stream:
        if text in line:
            return
        seen.append(line)
    pytest.fail(f"no line with {text!r} in:\n{''.join(seen)}")


def until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_measuring(worker):
    """Whether a probe client is among the worker's children."""
    try:
        lists = Path(f"/proc/{worker.pid}/task").glob("*/children")
        commands = [
            Path(f"/proc/{pid}/cmdline") for each in lists for pid in each.read_text().split()
        ]
        return any(b"crosstls-probe\0client" in command.read_bytes() for command in commands)
    except OSError:  # One ended meanwhile.
        return False


class Cluster:
    def __init__(self, stack, folder, tool_env):
        self._stack = stack
        self._environment = {"PATH": tool_env["PATH"], "TMPDIR": str(folder)}
        self.out = folder / "out"
        self.near, self.far = stack.enter_context(host_pair())
        self.address = f"tcp://{self.near.address}:8786"
        self.file = folder / "scheduler.json"
        options = ["--host", self.address, "--no-dashboard", "--scheduler-file", self.file]
        self.scheduler = self._start(self.near, ["dask", "scheduler", *options])
        await_line(self.scheduler.stderr, "Scheduler at")

    def worker(self, host, name, cpu="Model A"):
        script = ["sh", "-c", WORKER, "sh", name, cpu, self.address]
        worker = self._start(host, ["unshare", "--mount", "--uts", *script])
        await_line(worker.stderr, "Registered to")
        return worker

    def run(self, *arguments, address=None):
        options = ["--cluster", address or self.address, "--out", self.out]
        return self._start(self.near, ["crosstls", "run", *arguments, *options])

    def results(self):
        return list(iter_results(self.out, load_run(self.out)))

    def _start(self, host, command):
        return self._stack.enter_context(host.start(command, self._environment))


@pytest.fixture
def cluster(namespaces, tmp_path, tool_env):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path, tool_env)


def test_killing_a_worker_loses_no_cell_and_repeats_none(cluster, tmp_path):
    (tmp_path / "plan.toml").write_text(MIXED_CHAINS)
    survivor = cluster.worker(cluster.near, "survivor")
    victim = cluster.worker(cluster.far, "victim")
    driver = cluster.run(tmp_path / "plan.toml")
    until(lambda: is_measuring(survivor) or driver.poll() is not None)
    until(lambda: is_measuring(victim) or driver.poll() is not None)
    os.kill(victim.pid, signal.SIGKILL)
    errors = driver.communicate()[1]

    assert driver.returncode == 0, errors
    assert "Workers: 2" in errors and "Lost tcp://" in errors
    results = cluster.results()
    assert len({result.cell for result in results}) == 6 * 6 * 3
    assert {(result.status, len(result.batches)) for result in results} == {("ok", 1)}
    assert len({(result.cell.group, result.host.name) for result in results}) == 3
    assert len((cluster.out / "results.csv").read_text().splitlines()) == 1 + 6 * 6 * 3


def test_one_cpu_model_and_one_cell_at_a_time(cluster):
    twins = [cluster.worker(cluster.far, name) for name in ("twin-1", "twin-2")]
    cluster.worker(cluster.near, "stranger", cpu="Model B")
    driver = cluster.run(
        *SMALL, "--mtu", "1400,1500,9000", "--seconds", "0.5", address=cluster.file
    )
    seen = set()
    while driver.poll() is None:
        seen.add(tuple(map(is_measuring, twins)))
        time.sleep(0.05)
    errors = driver.stderr.read()

    assert driver.returncode == 0, errors
    assert "cpu is Model B, not Model A" in errors
    assert seen == {(False, False), (True, False), (False, True)}
    assert [result.host.cpu for result in cluster.results()] == ["Model A"] * 3
    assert load_run(cluster.out).host.cpu == "Model A"


def test_a_run_resumes_on_its_own_kind_of_worker_whatever_built_it(cluster):
    cluster.worker(cluster.far, "first", cpu="Model B")
    brief = [*SMALL, "--seconds", "0.01"]
    assert cluster.run(*brief).wait() == 0
    assert load_run(cluster.out).software.build != cluster.results()[0].software.build
    next((cluster.out / "cells").iterdir()).unlink()
    cluster.worker(cluster.near, "newcomer", cpu="Model A")
    driver = cluster.run(*brief)
    assert driver.wait() == 0, driver.stderr.read()
    assert [result.host.name for result in cluster.results()] == ["first"]


def test_a_run_waits_for_workers_and_frees_them_when_it_ends(cluster):
    errors = cluster.run(*SMALL, "--timeout", "0.5").communicate()[1]
    assert "no usable worker for 0.5 s" in errors

    long_run = [*SMALL, "--seconds", "500", "--batches", "1000", "--timeout", "120"]
    driver = cluster.run(*long_run)
    worker = cluster.worker(cluster.far, "late")
    until(lambda: is_measuring(worker) or driver.poll() is not None)
    assert driver.poll() is None, driver.stderr.read()
    driver.kill()
    until(lambda: not is_measuring(worker))

    errors = cluster.run("--algs", "ed2551").communicate()[1]
    assert "Ed25519" in errors and "Traceback" not in errors


def test_a_scheduler_that_dies_ends_the_run(cluster):
    worker = cluster.worker(cluster.far, "worker")
    driver = cluster.run(*SMALL, "--seconds", "500", "--batches", "1000", "--timeout", "5")
    until(lambda: is_measuring(worker) or driver.poll() is not None)
    cluster.scheduler.kill()
    errors = driver.communicate(timeout=120)[1]
    assert driver.returncode == 2
    assert f"lost the scheduler at {cluster.address}" in errors and "Traceback" not in errors


@pytest.mark.parametrize("address", ["127.0.0.1:{closed}", "127.0.0.1:{silent}", "pigeon://loft"])
def test_an_unreachable_scheduler_times_out(tool_env, tmp_path, address):
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        address = address.format(closed=closed.getsockname()[1], silent=silent.getsockname()[1])
        command = ["crosstls", "run", "--cluster", address, "--timeout", "0.5"]
        done = try_tool(*command, cwd=tmp_path, env=tool_env, timeout=120)
    assert done.returncode == 2
    assert done.stderr.startswith(f"crosstls: cannot reach a Dask scheduler at {address}")
    assert list(tmp_path.iterdir()) == []


def test_a_worker_needs_neither_the_users_chain_nor_a_made_up_scheme(cluster, tmp_path):
    issue("--profile=webpki", "--name=shop.example", "Ed25519", tmp_path / "site")
    (tmp_path / "plan.toml").write_text(
        'algorithms = "mine"\ncertificates = "site/chain.pem"\n'
        "schemes.mine = { public_key = 100, signature = 3000, sign = 0, verify = 0 }"
    )
    cluster.worker(cluster.far, "far")
    driver = cluster.run(tmp_path / "plan.toml", "--delays", "0", "--seconds", "0.01")
    assert driver.wait() == 0, driver.stderr.read()
    (result,) = cluster.results()
    assert result.batches[0].bytes_received[0] > 5 * 3000


def test_a_worker_makes_its_own_stateful_ca_and_switches_on_the_leaf(cluster):
    cluster.worker(cluster.far, "far")
    chain = "HSS-H5W2/SLH-DSA-SHA2-128f"
    driver = cluster.run("--algs", chain, "--delays", "0", "--seconds", "0.01")
    assert driver.wait() == 0, driver.stderr.read()
    (result,) = cluster.results()
    assert result.negotiated["signature"] == "slhdsa_sha2_128f"
