"""A server and a client in separate containers, with the bundle as all that passes between them."""

import csv
import io
import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import pytest

from commands import run_tool
from crosstls.system.testbed import TestbedError as Refusal
from crosstls.system.testbed.docker import ContainerHost, require_daemon
from crosstls.system.testbed.shaping import await_ready, run

pytestmark = pytest.mark.slow

SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]


def docker(*arguments, **options):
    run_tool("docker", *arguments, text=False, **options)


@contextmanager
def container(name, image_and_network, software, tool_env):
    """The project's image has no Python, so this host's programs are lent to an empty one."""
    options = [
        *(f"--volume={path.resolve()}:{path}:ro" for path in software if path.exists()),
        *(f"--env={key}={tool_env[key]}" for key in ("PATH", "CROSSTLS_BUILD")),
        *("--env=TMPDIR=/scratch", "--env=HOME=/scratch", "--workdir=/scratch"),
        *("--tmpfs=/scratch:mode=1777", "--tmpfs=/tmp", "--cap-drop=ALL", f"--user={os.getuid()}"),
        *("--rm", "--interactive", f"--name={name}", f"--hostname={name}"),
        f"--network={image_and_network}",
    ]
    with subprocess.Popen(
        ["docker", "run", *options, image_and_network, "bash", "-c", "echo ready; read -r _"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as keeper:
        await_ready(keeper, "cannot start a container")
        yield ContainerHost(name, name)


@pytest.fixture
def hosts(repo, build_dir, tool_env):
    try:
        require_daemon()
    except Refusal as error:
        pytest.skip(str(error))
    name = f"crosstls-test-{secrets.token_hex(4)}"
    cached = [(build_dir / "openssl").resolve(), Path(click.__file__).parents[1]]
    software = sorted({*map(Path, [*SYSTEM, sys.base_prefix]), repo, build_dir, *cached})
    environment = tool_env | {"CROSSTLS_BUILD": build_dir}
    with ExitStack() as stack:
        docker("import", "-", name, input=bytes(10240))
        stack.callback(docker, "image", "rm", name)
        docker("network", "create", "--internal", name)
        stack.callback(docker, "network", "rm", name)
        yield [
            stack.enter_context(container(f"{name}-{role}", name, software, environment))
            for role in ("server", "client")
        ]


def test_containers_share_only_the_bundle(hosts, tmp_path):
    server, client = hosts
    serve = "crosstls serve --algs ed25519,CROSSrsdp128balanced --listen 0.0.0.0"
    with server.start(serve.split()) as process:
        assert any("crosstls connect" in line for line in process.stdout), process.stderr.read()
        (tmp_path / "bundle.json").write_text(run(server, ["cat", "bundle.json"]))
        folder = client.put(tmp_path / "bundle.json")
        run(client, f"crosstls connect {folder}/bundle.json --seconds 0.1 --out out".split())
        keys = ["find", "/scratch", "/tmp", "-xdev", "-name", "*.key"]
        assert run(server, [*keys[:-1], "chain.pem"]) != ""
        assert run(server, keys) == ""  # Its keys are in memory.
        assert run(client, keys) == ""
    rows = csv.DictReader(io.StringIO(run(client, ["cat", "out/results.csv"]).lstrip("\ufeff")))
    assert [(row["algorithm"], row["status"], row["site"]) for row in rows] == [
        ("Ed25519", "ok", client.address),
        ("CROSSrsdp128balanced", "ok", client.address),
    ]
