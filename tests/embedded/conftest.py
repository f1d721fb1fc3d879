import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "embedded/run"))

from microcontrollers import BOARDS

from commands import require, run_tool


@pytest.fixture(scope="session")
def emulators(dependency):
    return dependency("emulators.sh")


@pytest.fixture(scope="session", params=BOARDS, ids=lambda board: board.name)
def board(request):
    compiler = f"{request.param.tools}gcc"
    require(compiler)
    if not Path(run_tool(compiler, "-print-file-name=picolibc.specs").strip()).is_absolute():
        pytest.skip(f"picolibc is not installed for {compiler}")
    return request.param
