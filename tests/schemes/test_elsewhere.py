"""Plug-ins, profiles and a user's chain, through the command line and on other hosts."""

import csv
import subprocess

import pytest

from certs.folders import issue, run
from crosstls.base.errors import CrosstlsError
from crosstls.system.testbed import docker

pytestmark = pytest.mark.slow

PLAN = """
links = [{ delay = 0 }]
sampling = { seconds = 0.01, batches = 1, min_handshakes = 2 }
schemes.mine = { public_key = 100, signature = 3000, sign = 0.1, verify = 0.1 }
schemes.lamport.library = "lamport.so"
[[sweeps]]
algorithms = "mine"
certificates = ["raw-key", "mtc-landmark"]
[[sweeps]]
algorithms = "mine/lamport/ed25519"
certificates = "site/chain.pem"
staple = true
"""


@pytest.fixture
def folder(tmp_path, build_dir):
    issue("--profile=webpki", "--name=*.shop.example", "Ed25519", tmp_path / "site")
    (tmp_path / "lamport.so").symlink_to(build_dir / "examples/liblamport.so")
    (tmp_path / "plan.toml").write_text(PLAN)
    return tmp_path


def rows_of(folder, *arguments, status=0):
    done = run("crosstls", *arguments, cwd=folder)
    assert done.returncode == status, done.stdout + done.stderr
    with (folder / arguments[-1] / "results.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def statuses(rows):
    return [row["status"] for row in rows]


def test_in_docker(folder):
    try:
        docker.require_daemon()
    except CrosstlsError as error:
        pytest.skip(str(error))
    rows = rows_of(folder, "run", "plan.toml", "--testbed=docker", "--out", "out")
    assert statuses(rows) == ["ok"] * 3


def test_from_a_bundle_which_never_chooses_the_library(folder, tool_env):
    command = ["crosstls", "serve", "plan.toml", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=tool_env, stdout=subprocess.PIPE) as server:
        try:
            assert any(b"crosstls connect" in line for line in server.stdout)
            assert str(folder) not in (folder / "bundle.json").read_text()
            without = rows_of(folder, "connect", "bundle.json", "--out", "without")
            named = ["--library", "lamport=lamport.so"]
            given = rows_of(folder, "connect", "bundle.json", *named, "--out", "given")
        finally:
            server.terminate()
    assert statuses(without) == ["ok", "ok", "skipped"]
    assert "add --library lamport=PATH" in without[-1]["reason"]
    assert statuses(given) == ["ok"] * 3


def test_every_output_marks_the_rows_and_a_broken_library_fails_the_run(
    namespaces, folder, library
):
    (folder / "lamport.so").unlink()
    (folder / "lamport.so").symlink_to(library("NO_OPEN"))
    rows = rows_of(folder, "run", "plan.toml", "--out", "out", status=1)
    assert statuses(rows) == ["ok", "ok", "failed"]
    assert "does not export crypto_sign_open" in rows[-1]["reason"]
    assert [row["plugin"] for row in rows[:2]] == ["made-up"] * 2
    for name in ("results.md", "results.tex", "results.json", "report.html"):
        text = (folder / "out" / name).read_text()
        assert all(mark in text for mark in ("made-up", "library", "imitation")), name
