"""What the tests of `crosstls predict` share."""

import csv
import subprocess

import pytest


@pytest.fixture
def table(tmp_path):
    def table(name):
        with (tmp_path / name).open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return table


@pytest.fixture
def crosstls(tool_env, tmp_path):
    def crosstls(*arguments, status=0):
        done = subprocess.run(
            ["crosstls", *arguments], env=tool_env, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return crosstls


@pytest.fixture
def issue(repo, tool_env, tmp_path):
    def issue(chain):
        command = ["bash", repo / "certs/issue.sh", "--profile", "webpki", chain, tmp_path / "site"]
        subprocess.run(command, env=tool_env, check=True, capture_output=True)
        return tmp_path / "site/chain.pem"

    return issue
