"""The Docker testbed: what its containers may do and see, and that it leaves nothing behind."""

import csv
import json
import os
import subprocess
import sys
import time

import pytest

from commands import run_tool
from crosstls.system.testbed import docker, protocol, select
from crosstls.system.testbed.shaping import link_kind, run

pytestmark = pytest.mark.slow

HOLD_A_PAIR = """
from crosstls.system.testbed.docker import host_pair
with host_pair() as (server, _):
    print(server.container.removesuffix("-server"), flush=True)
    input()
"""


def remains_of(name):
    listings = (["ps", "--all"], ["network", "ls"])
    return [
        found
        for listing in listings
        for found in run_tool("docker", *listing, "-q", f"--filter=name={name}").split()
    ]


@pytest.fixture(scope="module")
def pair(image):
    with docker.host_pair() as hosts:
        yield hosts


def test_containers_have_two_capabilities_and_no_shared_folder(pair):
    net_admin, net_raw = 1 << 12, 1 << 13
    for host in pair:
        bounding_set = run(host, ["grep", "CapBnd", "/proc/self/status"]).split()[1]
        assert int(bounding_set, 16) == net_admin | net_raw
        (details,) = json.loads(run_tool("docker", "inspect", host.container))
        assert details["Mounts"] == []


def test_a_file_goes_to_one_host_with_its_name_and_mode(pair, tmp_path):
    server, client = pair
    key = tmp_path / "a $key"
    key.touch(mode=0o600)
    there = str(server.put(key) / key.name)
    assert run(server, ["stat", "--format=%a", there]) == "600\n"
    with pytest.raises(protocol.TestbedError, match="No such file"):
        run(client, ["stat", there])


def test_leaving_a_command_ends_it_and_its_children(pair):
    server, _ = pair
    with server.start(
        ["bash", "-c", 'sleep 600 & echo "$! $WORD"; wait'], {"WORD": "a b"}
    ) as shell:
        child, word = shell.stdout.readline().split(maxsplit=1)
        assert word == "a b\n"
    run(server, ["bash", "-c", "while [[ -e /proc/$0 ]]; do sleep 0.05; done", child], timeout=60)


def test_a_container_without_net_admin_names_the_capability(image):
    with (
        docker.host_pair(capabilities=()) as (_, client),
        pytest.raises(protocol.TestbedError) as error,
    ):
        link_kind(client)
    assert "NET_ADMIN" in str(error.value)
    assert "privileged" not in str(error.value)


def test_a_killed_harness_leaves_no_container_or_network(image):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLD_A_PAIR], **pipes) as harness:
        name = harness.stdout.readline().strip()
        assert len(remains_of(name)) == 3
        harness.kill()
    deadline = time.monotonic() + 120
    while remains_of(name):
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_ca_keeps_its_keys(image, tmp_path):
    with docker.ca_host() as ca:
        docker.issue_chain(ca, ["CROSSrsdpg128fast"], {}, tmp_path / "chain")
        with pytest.raises(protocol.TestbedError, match="NoSuchScheme"):
            docker.issue_chain(ca, ["NoSuchScheme"], {}, tmp_path / "other")
    assert remains_of(ca.container) == []
    (key,) = (tmp_path / "chain").glob("*.key")
    assert (key.name, key.stat().st_mode & 0o777) == ("server.key", 0o600)


def test_a_missing_daemon_gets_one_message(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(protocol.TestbedError, match="install Docker Engine"):
        docker.require_daemon()
    (tmp_path / "docker").write_text("#!/bin/sh\necho permission denied >&2\nexit 1\n")
    (tmp_path / "docker").chmod(0o755)
    with pytest.raises(protocol.TestbedError, match=r"join the group.*permission denied"):
        docker.require_daemon()


def test_docker_takes_over_where_namespaces_are_forbidden(image, tmp_path, monkeypatch):
    (tmp_path / "unshare").write_text("#!/bin/sh\necho Operation not permitted >&2\nexit 1\n")
    (tmp_path / "unshare").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert select("auto").name == "docker"


def test_a_sweep_is_verified_and_shaped(image, tool_env, tmp_path):
    command = ["crosstls", "run", "--testbed", "docker", "--algs", "Ed25519,CROSSrsdp128balanced"]
    command += ["--delays", "0,100", "--seconds", "1", "--out", tmp_path / "run"]
    run_tool(*command, env=tool_env)
    with (tmp_path / "run/results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["status"], row["testbed"]) for row in rows] == [("ok", "docker")] * 4
    round_trips = {
        row["algorithm"]: float(row["median_ms"]) // 200
        for row in rows
        if float(row["delay_ms"]) == 100
    }
    assert round_trips == {"Ed25519": 2, "CROSSrsdp128balanced": 3}
