"""On both CPUs' own code, secrets change no count of instructions, and do not stay in RAM."""

import hashlib

import footprints
import pytest

from embedded.turns import goals_for
from engines.exhaustive import usually

pytestmark = pytest.mark.slow

# One for each field and hash.
SETS = ["CROSSrsdp128fast", "CROSSrsdpg128fast", "SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f"]
MORE = ["CROSSrsdp256fast", "CROSSrsdpg256fast", "CROSSrsdpg128balanced", "SLH-DSA-SHA2-192f"]
LATTICE = ["ML-KEM-768", "ML-DSA-44"]
MORE_LATTICE = ["ML-KEM-512", "ML-KEM-1024", "ML-DSA-65", "ML-DSA-87"]
REPLAY = "-DCT_CHECK_REPLAY -Wl,--wrap=engine_keccak_permute,--wrap=engine_sha256_blocks"
# Less than one seed. A register that is saved to keep the stack aligned may hold anything.
SPILL_ALLOWANCE = 15


def secrets(label):
    drawn = hashlib.shake_128(label).digest(256)
    return {"seed": drawn[:128], "randomness": drawn[128:], "message": b"text", "hedged": b"\1"}


def counts_of_two_keys(firmware, **more):
    """The second run is told that it declassified what the first did. Its results are then wrong,
    so neither verifies them. With a KEM, only the first accepts its ciphertext."""
    files = more | {"unchecked": b"\1"}
    one = footprints.on_board(firmware, secrets(b"1") | files)
    other = footprints.on_board(firmware, secrets(b"2") | files | {"tape": one.files["tape"]})
    assert one.files["tape"] == other.files["tape"] != b""
    result = "signature" if "sign" in one.costs else "shared_secret"
    assert one.files[result] != other.files[result]
    return [{task: cost.instructions for task, cost in it.costs.items()} for it in (one, other)]


@pytest.mark.parametrize(("turn", "name"), list(enumerate(usually(SETS, SETS + MORE))))
def test_the_count_of_instructions_tells_nothing(firmware, board, turn, name):
    for goal in goals_for(board, turn):
        one, other = counts_of_two_keys(firmware(name, goal, "replay.c", REPLAY))
        assert one.keys() == {"keygen", "sign"}
        assert one == other


@pytest.mark.parametrize(
    ("turn", "name"), list(enumerate(usually(LATTICE, LATTICE + MORE_LATTICE)))
)
def test_nor_does_it_for_lattices(firmware, board, turn, name):
    for goal in goals_for(board, turn):
        build = firmware(name, goal, "replay.c", REPLAY)
        one, other = counts_of_two_keys(build)
        assert one.keys() in ({"keygen", "sign"}, {"keygen", "encapsulate", "decapsulate"})
        assert one == other
        one, other = counts_of_two_keys(build, leak=b"\1")
        assert one != other


@pytest.mark.parametrize("turn", [1, 2], ids=["keccak", "sha256"])
def test_a_planted_leak_is_found(firmware, board, turn):
    leaky = firmware(SETS[turn], goals_for(board, turn)[0], "replay.c", REPLAY)
    one, other = counts_of_two_keys(leaky, leak=b"\1")
    assert one["sign"] != other["sign"]


def check_nothing_is_left(firmware):
    one, other = (footprints.on_board(firmware, secrets(it)) for it in (b"1", b"2"))
    assert one.costs.keys() >= {"keygen", "sign", "verify"} or "decapsulate" in one.costs
    for task in one.costs:
        pairs = zip(one.files[task], other.files[task], strict=False)
        differences = sum(a != b for a, b in pairs)
        if task.startswith("verify"):
            # Verifying wipes nothing, which shows that the comparison can tell.
            assert differences > 150, task
        else:
            assert len(one.files[task]) == len(other.files[task])
            assert differences <= SPILL_ALLOWANCE, task


@pytest.mark.parametrize(
    ("turn", "name"), list(enumerate(MORE + SETS[2:] + LATTICE + usually([], MORE_LATTICE)))
)
def test_secrets_leave_nothing_in_ram(firmware, board, turn, name):
    for goal in goals_for(board, turn):
        check_nothing_is_left(firmware(name, goal))
