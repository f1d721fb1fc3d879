"""Fixtures that every folder of tests shares."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from crosstls import testbed
from crosstls.toolchain import locate
from docs import pages

NO_STOCK_OPENSSL = 3  # the exit status of scripts/stock.sh


@pytest.fixture(scope="session")
def repo():
    return locate().source


@pytest.fixture(scope="session")
def build_dir():
    return locate().build


@pytest.fixture(scope="session")
def tool_env(build_dir):
    """The environment after `. build/env.sh`, plus cmake and ninja. Copy it before changing it."""
    environment = locate().environment()
    environment["PATH"] = f"{build_dir / 'venv/bin'}{os.pathsep}{environment['PATH']}"
    return environment


@pytest.fixture(scope="session")
def namespaces():
    try:
        testbed.select("namespaces")
    except testbed.TestbedError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def shared(repo):
    folder = repo.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def stock_prefix(repo):
    """A prefix whose bin/ has openssl, curl, nginx and python3 on an unpatched OpenSSL 3.5."""
    done = subprocess.run([repo / "scripts/stock.sh"], capture_output=True, text=True, check=False)
    if done.returncode == NO_STOCK_OPENSSL:
        pytest.skip(done.stderr.strip())
    assert done.returncode == 0, done.stderr
    return repo / done.stdout.strip()


@pytest.fixture(scope="session")
def manual():
    """A function that gives the code blocks under one heading of a page, such as install.md."""

    def manual(page, heading):
        return [block.text for block in pages.blocks(page) if block.heading == heading]

    return manual


@pytest.fixture
def checkout(repo, tmp_path):
    """A copy of the checkout, without builds and without runs other than the reference."""

    def left_out(folder, names):
        if Path(folder) == repo / "results":
            return set(names) - {"reference"}
        made = shutil.ignore_patterns(".git", ".*_cache", "build", "build-*", "dist", ".venv")
        return made(folder, names) if Path(folder) == repo else ()

    return shutil.copytree(repo, tmp_path / "checkout", ignore=left_out)
