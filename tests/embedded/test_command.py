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


def test_each_example_has_its_rows(embedded, board):
    done = embedded("--goal", "fast")
    assert done.returncode == 0, done.stderr
    titles = re.findall(r"^(\S.*)\n  ours, fast +[\d,]+ +[\d,]+ +\d+\.\d$", done.stdout, re.M)
    assert titles == [example.title for example in EXAMPLES]
    assert ("wolfSSL" in done.stdout) == (board.name == "cortex-m4")
    assert [it for it in BOARDS if it.title in done.stdout] == [board]
    for peer in ("mlkem-native", "mldsa-native"):
        assert re.search(rf"^  ours, fast( +[\d,]+){{6}}\n  {peer}, C", done.stdout, re.M)
    for remark in ("pqm4, fast, in CYCLES", "Instructions are not cycles"):
        assert done.stdout.count(remark) == 2 * (board.name == "cortex-m4")
    assert "emulator" in done.stdout


def test_sets_are_chosen_by_a_part_of_their_names(embedded):
    done = embedded("--goal", "fast", "--sets", "G128FAST")
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^(\S+)(?: +[\d,]+ +\d+\.\d){4}$", done.stdout, re.M) == [
        "CROSSrsdpg128fast"
    ]
    refused = embedded("--sets", "falcon")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "no set's name contains 'falcon'" in refused.stderr
