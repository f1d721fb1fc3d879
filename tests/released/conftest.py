import shutil

import pytest

from commands import try_tool
from released.files import RELEASE


@pytest.fixture
def run(tool_env, tmp_path):
    """Runs a command in the test's folder, requires an exit status, and gives the output."""

    def run(*command, status=0, **variables):
        done = try_tool(*command, cwd=tmp_path, env=tool_env | variables)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout if status == 0 else done.stdout + done.stderr

    return run


@pytest.fixture
def copy_of(tmp_path):
    return lambda name: shutil.copytree(RELEASE / name, tmp_path / name)
