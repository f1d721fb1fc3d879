from pathlib import Path

import pytest

from commands import run_tool


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Compiles faulty.c with one of its macros."""
    folder = tmp_path_factory.mktemp("libraries")

    def library(habit):
        path = folder / f"lib {habit}.so"
        if not path.exists():
            source = Path(__file__).with_name("faulty.c")
            run_tool("cc", "-shared", "-fPIC", f"-D{habit}", "-o", path, source)
        return path

    return library
