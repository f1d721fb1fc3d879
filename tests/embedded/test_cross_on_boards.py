"""CROSS on both boards: known answers, RAM, and what signing leaves behind."""

import footprints
import pytest
from microcontrollers import Firmware, FirmwareError

from cross.known_answers import official, questions, split
from cross.sets import SETS
from embedded.residue import check_nothing_is_left
from engines.exhaustive import EXHAUSTIVE

pytestmark = pytest.mark.slow

FRAME_BYTES = 32  # by which two callers of one function may differ


@pytest.fixture(scope="module")
def firmware(board, emulators):
    return footprints.build(board, emulators, list(SETS))


@pytest.mark.parametrize("name", SETS)
def test_known_answers_and_ram(firmware, name):
    params = SETS[name]
    numbers = range(100) if EXHAUSTIVE else [99 * list(SETS).index(name) // 17]
    footprint = footprints.ask(firmware, name, questions(params, numbers))
    assert split(params, footprint.answers) == [official(name)[n] for n in numbers]

    ram = {task: cost.ram for task, cost in footprint.costs.items()}
    assert ram["verify"] <= (12_000 if params.category == 1 else 32_000)
    assert ram["verify-expanded"] <= 12_000
    assert max(ram["keygen"], ram["sign"]) <= 32_000
    assert ram["sign-faster"] <= 96_000
    # The meter sees the two regions whose sizes the specification gives.
    commitments, matrix = params.t * 2 * params.seed_bytes, params.k * (params.n - params.k)
    assert abs(ram["sign-faster"] - ram["sign"] - commitments) <= FRAME_BYTES
    assert ram["verify"] - ram["verify-expanded"] >= matrix - FRAME_BYTES


@pytest.mark.parametrize("name", ["CROSSrsdp256fast", "CROSSrsdpg256fast", "CROSSrsdpg128balanced"])
def test_secrets_leave_nothing_in_ram(firmware, name):
    check_nothing_is_left(firmware, name)


def test_a_set_that_the_build_leaves_out_is_refused(board, emulators):
    one_shape = Firmware.build(board, emulators, ["measure-cross"], shape="rsdp128")
    with pytest.raises(FirmwareError, match="this build leaves the parameter set out"):
        footprints.measure(one_shape, "CROSSrsdpg128fast")
