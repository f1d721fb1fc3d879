import dataclasses
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from commands import run_tool, try_tool
from crosstls.results.link import LinkProfile
from crosstls.system.testbed import NAMESPACES, select
from crosstls.system.testbed import TestbedError as Refusal
from crosstls.system.testbed.namespaces import host_pair
from crosstls.system.testbed.shaping import EMULATOR_VARIABLE, run, shaped

pytestmark = pytest.mark.usefixtures("namespaces")

SLOW = LinkProfile(delay_ms=50)

# Holds a link open, with a process on each side that ignores signals and has left a daemon.
HOLD = """
import sys
from crosstls.results.link import LinkProfile
from crosstls.system.testbed import select
script = "trap '' INT TERM; setsid sleep 600 & readlink /proc/self/ns/net; sleep 600"
with select("namespaces").link(LinkProfile(delay_ms=1)) as link:
    with link.server.start(["sh", "-c", script]) as a, link.client.start(["sh", "-c", script]) as b:
        print(a.stdout.readline().strip(), b.stdout.readline().strip(), flush=True)
        sys.stdin.read()
"""
CHECK = """
import sys
from crosstls.system.testbed import TestbedError, select
try:
    select("namespaces")
except TestbedError as error:
    sys.exit(str(error))
"""


def residents(networks):
    found = []
    for link in Path("/proc").glob("[0-9]*/ns/net"):
        with suppress(OSError):
            found += [link] if str(link.readlink()) in networks else []
    return found


def without(capability, host):
    return dataclasses.replace(
        host, prefix=(*host.prefix, "setpriv", f"--bounding-set=-{capability}")
    )


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_behind(tmp_path, ending):
    with subprocess.Popen(
        [sys.executable, "-c", HOLD],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as harness:
        networks = harness.stdout.readline().split()
        assert len(set(networks)) == 2
        assert len(residents(networks)) >= 6 and len(list(tmp_path.iterdir())) == 2
        if ending:
            os.killpg(harness.pid, ending)
            harness.wait(timeout=30)
    deadline = time.monotonic() + 30
    while residents(networks) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert residents(networks) == []
    assert list(tmp_path.iterdir()) == []


def test_no_privilege_is_needed():
    ordinary_user = ["unshare", "--map-user=1000", "--map-group=1000"] if os.getuid() == 0 else []
    run_tool(*ordinary_user, sys.executable, "-c", HOLD, input="")


def test_a_host_that_forbids_namespaces_gets_one_message():
    # A user without a mapping may not create a user namespace.
    done = try_tool("unshare", "--user", sys.executable, "-c", CHECK)
    (message,) = done.stderr.splitlines()
    assert "does not let you create network namespaces" in message
    assert "--testbed docker" in message and "not permitted" in message


def test_a_missing_tool_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match=r"`unshare`.*install util-linux"):
        select("namespaces")


def test_an_unknown_testbed_is_refused():
    with pytest.raises(Refusal, match="choose from auto, namespaces, docker"):
        select("podman")


def test_each_side_gets_its_own_files_and_sees_only_the_link(tmp_path):
    key = tmp_path / "a key; $(true)"
    key.touch(0o600)
    with NAMESPACES.link(LinkProfile()) as link:
        folder = link.server.put(key)
        assert run(link.server, ["stat", "--format=%a", str(folder / key.name)]) == "600\n"
        assert not list(link.client.folder.rglob("a key*"))
        assert "default" not in run(link.client, ["ip", "route"])
        assert link.kind == "none"


def test_links_that_are_open_together_do_not_mix():
    with NAMESPACES.link(SLOW) as slow, NAMESPACES.link(LinkProfile(delay_ms=1)) as fast:
        assert 2 <= fast.measure_rtt() < 100 <= slow.measure_rtt()


def test_the_rtt_leaves_out_probes_that_were_sent_again():
    with NAMESPACES.link(LinkProfile(delay_ms=5, loss_percent=35), seed=3) as link:
        assert 10 <= link.measure_rtt() < 100


@pytest.fixture
def fake_tc(tmp_path, monkeypatch):
    def install(script):
        (tmp_path / "tc").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "tc").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    return install


def test_without_netem_the_fallback_is_labelled_and_shaped(fake_tc, monkeypatch):
    fake_tc("echo 'Error: Specified qdisc kind is unknown.' >&2; exit 2")
    with NAMESPACES.link(SLOW) as link:
        assert link.kind == "delayline"
        assert link.measure_rtt() >= 100
    monkeypatch.setenv(EMULATOR_VARIABLE, "netem")
    with pytest.raises(Refusal, match="lacks tc or the sch_netem module"):
        NAMESPACES.check()


def test_a_netem_that_does_nothing_is_caught(fake_tc):
    fake_tc("exit 0")
    with pytest.raises(Refusal, match="not shaped"), NAMESPACES.link(SLOW):
        pass


def test_a_delay_line_that_dies_is_reported(monkeypatch):
    monkeypatch.setenv(EMULATOR_VARIABLE, "delayline")
    with (
        pytest.raises(Refusal, match=r"delay line stopped.*inner1 is down"),
        NAMESPACES.link(SLOW) as link,
    ):
        run(link.client, ["ip", "link", "set", "dev", "inner1", "down"])
        link.delay_line.wait(timeout=30)


@pytest.mark.parametrize("capability", ["NET_ADMIN", "NET_RAW"])
def test_a_missing_capability_is_named(capability, monkeypatch):
    monkeypatch.setenv(EMULATOR_VARIABLE, "delayline")
    with (
        host_pair() as (server, client),
        pytest.raises(Refusal, match=capability) as caught,
        shaped(server, without(capability.lower(), client), SLOW),
    ):
        pass
    assert "privileged" not in str(caught.value)


def test_a_command_that_hangs_is_ended():
    with host_pair() as (server, _), pytest.raises(Refusal, match="sleep did not finish"):
        run(server, ["sleep", "600"], timeout=0.1)
