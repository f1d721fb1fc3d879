import functools
import os

import pytest

from accelerator import software
from accelerator.core import Core
from commands import require

# `make hardware` names its sets here.
CHOSEN = os.environ.get("HARDWARE_SETS", "").split()


@pytest.fixture(scope="session", autouse=True)
def tools():
    require("verilator", "yosys", "g++")


@functools.cache
def _core(name):
    return Core(software.named(name))


@pytest.fixture(params=CHOSEN or software.USUAL)
def core(request):
    return _core(request.param)
