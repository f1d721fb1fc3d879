"""What `make embedded` prints."""

import re

import pytest
from microcontrollers import BOARDS
from secure_boot import EXAMPLES

from commands import try_tool

pytestmark = pytest.mark.slow


@pytest.fixture
def embedded(repo, board, emulators):
    def embedded(*arguments):
        command = [repo / "scripts/embedded.sh", "--board", board.name, *arguments]
        return try_tool(*command)

    return embedded


def test_each_example_has_a_row(embedded, board):
    done = embedded()
    assert done.returncode == 0, done.stderr
    rows = [line for line in done.stdout.splitlines() if "started  rejected" in line]
    assert [row.split("  ")[0] for row in rows] == [example.title for example in EXAMPLES]
    assert [it for it in BOARDS if it.title in done.stdout] == [board]
    assert "emulator" in done.stdout


def test_sets_are_chosen_by_a_part_of_their_names(embedded):
    done = embedded("--sets", "G128FAST")
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^(\S+)(?: +[\d,]+ +\d+\.\d){5}$", done.stdout, re.M) == [
        "CROSSrsdpg128fast"
    ]
    refused = embedded("--sets", "falcon")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "no set's name contains 'falcon'" in refused.stderr
