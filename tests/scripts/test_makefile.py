"""What the make targets hand to the commands that they run."""

import os
import shutil

import pytest

from commands import run_tool


@pytest.fixture
def make(repo, tmp_path):
    """The Makefile among mocks. Its pytest prints its arguments, and asks make for a recipe."""
    shutil.copy(repo / "Makefile", tmp_path)
    mocks = {
        "scripts/prerequisites.sh": "",
        "scripts/build.sh": "",
        "build/venv/bin/pytest": 'echo "pytest: $*"; make --dry-run --no-print-directory paper',
    }
    for name, script in mocks.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    def make(*arguments, **settings):
        environment = {"PATH": os.environ["PATH"], **settings}
        command = ["make", "--silent", *arguments]
        return run_tool(*command, cwd=tmp_path, env=environment)

    return make


@pytest.mark.parametrize("target", ["test", "test-all"])
def test_arguments_reach_pytest_but_no_inner_make(make, target):
    on_the_line = make(target, "ARGS=-k docs", "TESTBED=docker")
    assert on_the_line == make(target, ARGS="-k docs", TESTBED="docker")
    lines = on_the_line.splitlines()
    assert lines[0].endswith(" -k docs")
    assert lines[-1].split() == ["build/bin/crosstls", "run", "paper"]


def test_only_the_quick_tier_leaves_tests_out(make):
    assert " -m not slow" in make("test")
    assert " -m " not in make("test-all")
