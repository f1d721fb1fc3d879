"""The boards' Keccak and SHA-256: equal to their C twins, within their counts, and replaceable."""

import footprints
import pytest

pytestmark = pytest.mark.slow

MOST = {
    "cortex-m4": {"keccak": 9200, "sha256": 1950},
    "rv32": {"keccak": 12800, "sha256": 3700},
}


def twin_flags(repo):
    return f"-I{repo}/engines/core/include -DENGINE_FAST=0"


def test_the_assembly_equals_its_twin(firmware, board, goal, repo, tmp_path):
    outcome = firmware("HSS", goal, "hashes.c", twin_flags(repo)).run("test", tmp_path)
    assert outcome.status == 0, outcome.output
    counts = {name: cost.instructions for name, cost in outcome.costs().items()}
    assert counts["keccak"] <= MOST[board.name]["keccak"]
    assert goal == "small" or counts["sha256"] <= MOST[board.name]["sha256"]


def test_a_chips_own_sha256_takes_the_place_of_ours(firmware, repo):
    hooked = firmware("HSS-H5/W1", "small", "hook.c", twin_flags(repo))
    blocks = int.from_bytes(footprints.measure(hooked).files["blocks"], "little")
    # The ends of 265 chains alone fill 133 blocks, and about half of the chains take a step.
    assert 200 < blocks < 350
