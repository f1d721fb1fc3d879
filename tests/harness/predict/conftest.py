"""What the tests of `crosstls predict` share."""

import csv

import pytest

from commands import run_tool


@pytest.fixture
def table(tmp_path):
    def table(name):
        with (tmp_path / name).open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return table


@pytest.fixture
def crosstls(tool_env, tmp_path):
    def crosstls(*arguments, status=0):
        return run_tool(
            "crosstls", *arguments, env=tool_env, cwd=tmp_path, status=status, merged=True
        )

    return crosstls


@pytest.fixture
def issue(repo, tool_env, tmp_path):
    def issue(chain):
        command = ["bash", repo / "certs/issue.sh", "--profile", "webpki", chain, tmp_path / "site"]
        run_tool(*command, env=tool_env)
        return tmp_path / "site/chain.pem"

    return issue
