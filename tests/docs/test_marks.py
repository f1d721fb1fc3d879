"""A test that a `tested by` mark names passes only if it runs the block."""

import os
import sys

from commands import try_tool

PAGE = "".join(
    f"<!-- tested by: test_it.py::test_{name} -->\n```sh\necho 8443\necho two\n```\n"
    for name in ("runs", "adapts", "only_reads", "runs_a_part", "runs_something_else")
)
CONFTEST = """
from pathlib import Path
from docs import pages
pages.PAGES = {"page.md": Path("page.md").resolve()}
"""
TESTS = """
import subprocess
from docs import marks, pages

BLOCK = next(pages.blocks("page.md")).text

def run(script): subprocess.run(["sh", "-ec", script], check=True)

def test_runs(): run(f"cd .\\n{BLOCK}")
def test_adapts(): run(marks.adapted(BLOCK, {"8443": 1}))
def test_only_reads(): assert marks.adapted(BLOCK, {"8443": 2})
def test_runs_a_part(): run(BLOCK.splitlines()[0])
def test_runs_something_else(): run(BLOCK.replace("two", "three"))
def test_is_not_named(): pass
"""


def test_only_running_the_block_satisfies_its_mark(repo, tmp_path):
    for name, text in {"page.md": PAGE, "conftest.py": CONFTEST, "test_it.py": TESTS}.items():
        (tmp_path / name).write_text(text)
    settings = {"PYTHONPATH": str(repo / "tests"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "docs.marks", "-rf", "--rootdir=."]
    done = try_tool(*command, cwd=tmp_path, env=os.environ | settings)
    assert "3 failed, 3 passed" in done.stdout, done.stdout + done.stderr
    for name in ("only_reads", "runs_a_part", "runs_something_else"):
        assert f"FAILED test_it.py::test_{name} " in done.stdout


def test_the_suite_loads_the_plug_in(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("docs.marks")
