import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "embedded/run"))

from microcontrollers import BOARDS, GOALS, Firmware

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


@pytest.fixture(params=GOALS)
def goal(request):
    return request.param


@pytest.fixture(scope="session")
def firmware(board, emulators):
    """A set's build. A variant links `source` of this folder too, and has more flags."""

    def firmware(name, goal="small", source=None, flags=""):
        if source is None:
            return Firmware(board, emulators, name, goal)
        settings = (f"TEST_SOURCES={Path(__file__).with_name(source)}", f"EXTRA={flags}")
        return Firmware(board, emulators, name, goal, f"-{Path(source).stem}", settings)

    return firmware
