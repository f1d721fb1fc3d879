"""BIKE on both boards: its known answer, its costs, and its secrets."""

import footprints
import pytest

from bike.answers import ANSWERS, RANDOMNESS, SEED
from embedded.test_secrets import SPILL_ALLOWANCE, secrets
from embedded.turns import goals_for
from engines.exhaustive import usually

pytestmark = pytest.mark.slow

MOST_RAM = 32_000
# Millions, for BIKE-L1 in the fast build.
MOST_INSTRUCTIONS = {
    "cortex-m4": {"keygen": 20, "encapsulate": 2.8, "decapsulate": 46},
    "rv32": {"keygen": 33, "encapsulate": 4.1, "decapsulate": 62},
}


@pytest.mark.parametrize("name", usually(["BIKE-L1"], list(ANSWERS)))
def test_the_known_answer_and_its_costs(firmware, board, goal, name):
    made = footprints.on_board(firmware(name, goal), {"seed": SEED, "randomness": RANDOMNESS})
    assert made.files["shared_secret"][:8].hex() == ANSWERS[name].secret
    print(board.name, goal, made.costs)
    if name == "BIKE-L1":
        assert max(cost.ram for cost in made.costs.values()) <= MOST_RAM
    if (name, goal) == ("BIKE-L1", "fast"):
        for task, millions in MOST_INSTRUCTIONS[board.name].items():
            assert made.costs[task].instructions <= millions * 1e6, task


def test_secrets_change_no_count_and_leave_nothing_in_ram(firmware, board):
    for goal in goals_for(board, 0):
        built = firmware("BIKE-L1", goal)
        one, other = (footprints.on_board(built, secrets(it)) for it in (b"1", b"2"))
        assert one.files["shared_secret"] != other.files["shared_secret"]
        assert len(one.costs) == 3
        for task, cost in one.costs.items():
            assert cost.instructions == other.costs[task].instructions, task
            pairs = zip(one.files[task], other.files[task], strict=True)
            assert sum(a != b for a, b in pairs) <= SPILL_ALLOWANCE, task
