"""Fixtures that every folder of tests shares."""

import fcntl
import functools
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from commands import try_tool
from crosstls.system import testbed
from crosstls.system.toolchain import locate
from docs import pages

pytest_plugins = ["docs.marks"]

UNAVAILABLE = 3  # the exit status of a script whose dependency this host cannot get
SLOW_TIMEOUT_S = 1800

# It halves the cost of every report. The tests of the figures' formats unset it.
os.environ["CROSSTLS_NO_PDF"] = "1"


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow") and not item.get_closest_marker("timeout"):
            item.add_marker(pytest.mark.timeout(SLOW_TIMEOUT_S))


def pytest_configure(config):
    """The records of the tests' stateful keys stay out of the user's own state directory."""
    states = tempfile.TemporaryDirectory(prefix="crosstls-test-state-")
    config.add_cleanup(states.cleanup)
    os.environ["XDG_STATE_HOME"] = states.name


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    """Parallel workers share a lock, which a test marked `alone` takes for itself."""
    if not hasattr(item.config, "workerinput"):
        return (yield)
    folder = Path(item.config.option.basetemp).parent
    with (folder / "machine.lock").open("w") as machine:
        # Whoever waits holds the turnstile, so that a stream of other tests cannot starve it.
        with (folder / "turnstile.lock").open("w") as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            fcntl.flock(
                machine, fcntl.LOCK_EX if item.get_closest_marker("alone") else fcntl.LOCK_SH
            )
        try:
            return (yield)
        finally:
            fcntl.flock(machine, fcntl.LOCK_UN)  # A fixture's forked child may still have the file.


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
def dependency(repo):
    """A function that gives the folder which a script in scripts/ prepares, or skips the test."""

    @functools.cache
    def dependency(script, *arguments):
        command = [repo / "scripts" / script, *arguments]
        done = try_tool(*command)
        if done.returncode == UNAVAILABLE:
            pytest.skip(done.stderr.strip())
        assert done.returncode == 0, done.stderr
        return Path(done.stdout.strip())

    return dependency


@pytest.fixture(scope="session")
def stock_prefix(dependency):
    """A prefix whose bin/ has openssl, curl, nginx and python3 on an unpatched OpenSSL 3.5."""
    return dependency("stock.sh")


@pytest.fixture(scope="session")
def newer_openssl(dependency):
    """A function that gives the prefix of an unpatched OpenSSL of a series, such as "4.0"."""
    return functools.partial(dependency, "openssl-newer.sh")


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
