"""The harness passes its tests with the oldest libraries that pyproject.toml allows."""

import os
import sys
from importlib import metadata

import pytest

from commands import run_tool

pytestmark = pytest.mark.slow

TEST_TOOLS = ("dpkt", "hypothesis", "pytest", "pytest-timeout")


@pytest.fixture(scope="module")
def oldest(repo, build_dir, tmp_path_factory):
    """A build folder with this one's programs, and a Python environment of the oldest libraries."""
    build = tmp_path_factory.mktemp("oldest")
    uv, python = build_dir / "venv/bin/uv", build / "venv/bin/python"
    run_tool(uv, "venv", "--python", sys.executable, build / "venv")
    # On a newer Python, the oldest release that has a wheel for it.
    lowest = ["--resolution", "lowest-direct", "--only-binary", ":all:", "--all-extras"]
    tools = [f"{name}=={metadata.version(name)}" for name in TEST_TOOLS]
    run_tool(
        uv, "pip", "install", "--python", python, *lowest, "-r", repo / "pyproject.toml", *tools
    )
    run_tool(uv, "pip", "install", "--python", python, "--no-deps", "--editable", repo)

    (build / "bin").mkdir()
    (build / "bin/crosstls").symlink_to(build / "venv/bin/crosstls")
    for file in [*build_dir.iterdir(), *build_dir.glob("bin/*")]:
        if not (link := build / file.relative_to(build_dir)).exists():
            link.symlink_to(file)
    return build


@pytest.mark.parametrize(
    "chosen",
    [
        ["tests/harness", "-m", "not slow and not alone"],
        ["tests/harness/cluster", "-k", "loses_no_cell or waits_for_workers"],
    ],
    ids=["quick tier", "cluster"],
)
def test_the_harness_works(oldest, repo, chosen):
    environment = os.environ | {"CROSSTLS_BUILD": str(oldest)}
    options = ["-q", "-p", "no:cacheprovider", "--basetemp", oldest / "tmp"]
    run_tool(
        oldest / "venv/bin/python", "-m", "pytest", *options, *chosen, cwd=repo, env=environment
    )
