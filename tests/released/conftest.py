import shutil
import subprocess

import pytest

from released.files import RELEASE


@pytest.fixture
def run(tool_env, tmp_path):
    """Runs a command in the test's folder, requires an exit status, and gives the output."""

    def run(*command, status=0, **variables):
        done = subprocess.run(
            list(map(str, command)),
            cwd=tmp_path,
            env=tool_env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout if status == 0 else done.stdout + done.stderr

    return run


@pytest.fixture
def copy_of(tmp_path):
    return lambda name: shutil.copytree(RELEASE / name, tmp_path / name)
