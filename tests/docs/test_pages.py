"""The manual's commands run, its plans load, and its links lead somewhere.

A page's sh, python and toml blocks run in order, in one shell, in a copy of the checkout.
A comment on the line above a block changes that:

    <!-- file: NAME -->              the block is saved under that name, for later blocks
    <!-- tested by: PATH::TEST -->   that test runs it, which marks.py checks
    <!-- not run: REASON -->
    <!-- printed: in part -->        each of its lines is in what the page's commands print
"""

import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from commands import require, run_tool
from docs import pages

SHORTENED = Path(__file__).with_name("shortened.sh")
PATIENCE_S = 900


def command_for(block):
    text = shlex.quote(block.text)
    if block.mark == "file":
        return f"printf %s {text} >{shlex.quote(block.value)}"
    if block.mark:
        return None
    return {
        "sh": block.text,
        "python": f"python -c {text}",
        "toml": f"printf %s {text} >shown.toml; crosstls run shown.toml --dry-run",
    }.get(block.language)


def script_of(page):
    return "\n".join(filter(None, map(command_for, pages.blocks(page))))


@pytest.fixture
def shell(checkout, build_dir, tool_env, tmp_path):
    (checkout / "build").symlink_to(build_dir)
    environment = {name: value for name, value in tool_env.items() if not name.startswith("MAKE")}

    def shell(script):
        """The exit status and the output. Whatever still runs at the end is killed."""
        with (tmp_path / "output").open("w+", errors="replace") as output:
            process = subprocess.Popen(
                ["bash", "-c", f'source "$0"\n{script}', SHORTENED],
                cwd=checkout,
                env=environment | {"HOME": str(tmp_path)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                status = process.wait(PATIENCE_S)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            return status, output.read()

    return shell


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[] if page == "README.md" else [pytest.mark.slow])
        for page in pages.PAGES
        if script_of(page)
    ],
)
def test_the_commands_run(page, shell, request):
    script = script_of(page)
    if any(measures in script for measures in ("crosstls run", "make bench-tls", "make paper")):
        request.getfixturevalue("namespaces")
    if "crosstls bench nginx" in script:
        request.getfixturevalue("stock_prefix")
    if "pkg-config" in script:
        require("pkg-config")
    status, output = shell(script)
    assert status == 0, output
    for block in pages.blocks(page):
        if block.mark == "printed":
            assert set(block.text.splitlines()) <= set(output.splitlines()), output


@pytest.mark.slow
@pytest.mark.usefixtures("namespaces")
def test_the_readmes_measurement(manual, tool_env, tmp_path):
    def outline(table):
        """The headings, and each row's name and standing. The figures vary."""
        lines = (re.split(r"\s\d", line)[0].split() for line in table.splitlines())
        return {tuple(word for word in line if word != "Flag") for line in lines if len(line) > 1}

    command, shown = manual("README.md", "Measure")
    briefly = f"{command.strip()} --seconds 0.2 --batches 2"
    printed = run_tool("bash", "-ec", briefly, env=tool_env | {"COLUMNS": "110"}, cwd=tmp_path)
    assert outline(shown) <= outline(printed)
    assert (tmp_path / "mine/report.html").is_file()


@pytest.mark.slow
def test_the_comparisons_with_the_authors(shell, shared, manual):
    (commands,) = manual("results.md", "Agreement with the authors' data")
    status, output = shell(f"cp {shlex.quote(str(shared))}/paper/tls-*.csv .\n{commands}")
    assert status == 0, output


@pytest.mark.parametrize(
    ("command", "complaint"),
    [("make bench-tsl", "No rule"), ("make paper ARGS=--secnods=1", "--secnods")],
)
def test_shortening_hides_no_mistake(shell, command, complaint):
    status, output = shell(f"{command}\ntrue")
    assert status != 0
    assert complaint in output


def test_a_client_waits_for_the_server_above_it(shell):
    server = (
        "import socket, time; time.sleep(0.5); s = socket.socket(); s.bind(('127.0.0.1', 0)); "
        "print(s.getsockname()[1], flush=True); s.listen(); time.sleep(600)"
    )
    status, output = shell(f'python -c "{server}" >port &\n: <"/dev/tcp/127.0.0.1/$(<port)"')
    assert status == 0, output


@pytest.mark.parametrize("page", pages.PAGES)
def test_marks_and_links_lead_somewhere(page, repo):
    for block in pages.blocks(page):
        assert block.mark in (None, "file", "tested by", "not run", "printed")
        if block.mark == "tested by":
            file, _, test = block.value.partition("::")
            assert f"\ndef {test}(" in (repo / file).read_text(), block.value
    for link in pages.links(page):
        name, _, anchor = link.partition("#")
        target = pages.PAGES[page].parent / name if name else pages.PAGES[page]
        assert target.exists(), link
        assert not anchor or anchor in pages.anchors(target), link
