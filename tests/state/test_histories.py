"""Whatever one user does with a key's files on one machine, no index repeats and no key is lost."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from crosstls.system.toolchain import locate
from engines.exhaustive import usually
from state.disks import on_a_small_disk

BATCH = 100


def live(openssl, first, end, *flaw):
    script = Path(__file__).with_name("histories.py")
    command = shlex.join(map(str, [sys.executable, script, locate().build, first, end, *flaw]))
    return json.loads(on_a_small_disk(openssl, f"cd disk; {command}", "4m").stdout)


def test_a_few_histories(plain):
    assert not live(plain, 0, 10)["faults"]


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, usually(300, 1000), BATCH))
def test_many_histories(plain, first):
    result = live(plain, first, first + BATCH)
    assert not result["faults"]
    for command in ("sign", "split", "relocate"):
        for outcome in ("done", "refused", "killed", "no space"):
            assert f"{command} {outcome}" in result["tally"]
    print(result["tally"])


@pytest.mark.slow
@pytest.mark.parametrize(("flaw", "harm"), [("forgetful", "repeated"), ("reckless", "lost")])
def test_the_same_histories_show_harm_without_a_guard(plain, flaw, harm):
    assert any(harm in story[0] for story in live(plain, 0, 20, flaw)["faults"].values())
