from pathlib import Path

import pytest

from commands import run_tool


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Compiles faulty.c, or another file here, with one of its macros."""
    folder = tmp_path_factory.mktemp("libraries")

    def library(habit, name="faulty"):
        path = folder / f"lib{name} {habit}.so"
        if not path.exists():
            source = Path(__file__).with_name(f"{name}.c")
            run_tool("cc", "-shared", "-fPIC", f"-D{habit}", "-o", path, source)
        return path

    return library
