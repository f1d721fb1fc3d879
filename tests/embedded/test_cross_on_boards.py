"""CROSS on both boards: known answers, RAM, and what signing leaves behind."""

import functools

import footprints
import pytest

from cross.known_answers import ALL_RECORDS, official, questions, split
from cross.sets import SETS
from engines.builds import in_parallel, run_tool

pytestmark = pytest.mark.slow

# Less than one seed. A register that is saved to keep the stack aligned may hold anything.
SPILL_ALLOWANCE = 15
FRAME_BYTES = 32  # by which two callers of one function may differ


@pytest.fixture(scope="module")
def firmware(board, emulators):
    return footprints.build(board, emulators, list(SETS))


@pytest.fixture(scope="module")
def measured(firmware):
    """Each set's footprint, and the numbers of the official records that it answered."""

    def ask(index, params):
        numbers = range(100) if ALL_RECORDS else [99 * index // 17]
        return footprints.ask(firmware, params.name, questions(params, numbers)), numbers

    answered = in_parallel(lambda pair: ask(*pair), enumerate(SETS.values()))
    return dict(zip(SETS, answered, strict=True))


@pytest.mark.timeout(0)
def test_known_answers_and_ram(measured):
    for name, (footprint, numbers) in measured.items():
        params = SETS[name]
        assert split(params, footprint.answers) == [official(name)[n] for n in numbers], name

        ram = {task: cost.ram for task, cost in footprint.costs.items()}
        assert ram["verify"] <= (12_000 if params.category == 1 else 32_000), name
        assert ram["verify-expanded"] <= 12_000, name
        assert max(ram["keygen"], ram["sign"]) <= 32_000, name
        assert ram["sign-faster"] <= 96_000, name
        # The meter sees the two regions whose sizes the specification gives.
        commitments, matrix = params.t * 2 * params.seed_bytes, params.k * (params.n - params.k)
        assert abs(ram["sign-faster"] - ram["sign"] - commitments) <= FRAME_BYTES, name
        assert ram["verify"] - ram["verify-expanded"] >= matrix - FRAME_BYTES, name


@pytest.mark.parametrize("name", ["CROSSrsdp256fast", "CROSSrsdpg256fast", "CROSSrsdpg128balanced"])
def test_secrets_leave_nothing_in_ram(firmware, name):
    one, other = in_parallel(functools.partial(footprints.measure, firmware, name), [b"1", b"2"])

    def differences(task):
        return sum(a != b for a, b in zip(one.residues[task], other.residues[task], strict=True))

    for task in ("keygen", "sign", "sign-faster"):
        assert differences(task) <= SPILL_ALLOWANCE, task
    # Verifying wipes nothing, which shows that the comparison can tell.
    assert differences("verify") > 1000


def test_the_library_needs_only_string_functions(firmware):
    def symbols(kind):
        archive = firmware.folder / "libcross/libcross.a"
        return set(run_tool(f"{firmware.board.tools}nm", kind, "--just-symbols", archive).split())

    needed = symbols("--undefined-only") - symbols("--defined-only")
    of_libgcc = {name for name in needed if name.startswith("__")}
    strings = {"memchr", "memcmp", "memcpy", "memset", "strlen", "strspn"}
    assert {"memcpy"} <= needed - of_libgcc <= strings
