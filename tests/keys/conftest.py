"""cross-keys in a folder of its own, with logs of its own, plain and under the sanitizers."""

import pytest

from keys.tool import Tool
from provider.conftest import (  # noqa: F401
    base,
    builder,
    built,
    fixed_addresses,
    plain,
    sanitized_base,
)
from state.conftest import tpm  # noqa: F401


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def _tool(setup, folder):
    logs = folder.parent / "logs"
    configured = setup.at(folder).configured("", folder.parent / "provider.cnf")
    return Tool(configured.changed(XDG_STATE_HOME=str(logs)), logs)


@pytest.fixture
def keys(base, folder):  # noqa: F811
    return _tool(base, folder)


@pytest.fixture(scope="session")
def sanitized(sanitized_base, builder):  # noqa: F811
    with builder.folder("asan") as build:
        done = sanitized_base.execute("cmake", "--build", build, "--target", "cross-keys")
    assert done.returncode == 0, done.stdout
    return sanitized_base


@pytest.fixture(params=["base", pytest.param("sanitized", marks=pytest.mark.slow)])
def checked(request, folder):
    return _tool(request.getfixturevalue(request.param), folder)
