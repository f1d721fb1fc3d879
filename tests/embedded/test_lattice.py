"""The streaming ML-KEM and ML-DSA: NIST's vectors, bad input, secrets, and their figures."""

import hashlib
import io
import os
import struct
from dataclasses import replace
from pathlib import Path

import footprints
import peers
import pytest
from microcontrollers import tool

from commands import require, run_tool
from embedded.turns import goals_for
from engines.builds import FIXED_ADDRESSES, SANITIZE
from engines.exhaustive import usually
from lattice.asking import DIGEST, INTERNAL, KEMS, KEY, PURE, SIGNATURES
from lattice.test_answers import RARE_PATHS, nists_cases
from lattice.test_bad_input import SETS, edges_of_verifying, flipped, with_field
from lattice.test_evidence import DIVISION

pytestmark = pytest.mark.slow

NAMES = KEMS + SIGNATURES
PROGRAM = Path(__file__).with_name("lattice.c")
MAKEFILE = f"""
include {PROGRAM.parents[2]}/engines/engines.mk
lattice: {PROGRAM} $(ENGINE_OBJECTS)
\t$(CC) $(CFLAGS) $(ENGINE_CPPFLAGS) -Wl,--gc-sections $^ -o $@
"""


def ask(run, folder, requests):
    with (folder / "requests").open("wb") as file:
        for action, _, *fields in requests:
            file.write(action[0].encode())
            for field in [*fields, *[b""] * 5][:5]:
                file.write(struct.pack("<H", len(field)) + field)
    run()
    file, answers = io.BytesIO((folder / "answers").read_bytes()), []
    while status := file.read(1):
        outputs = [file.read(*struct.unpack("<H", file.read(2))) for _ in range(2)]
        assert status == b"\0" or not any(b"".join(outputs)), "an error left an output"
        answers.append(status[0] or [it for it in outputs if it])
    return answers


def expect(run, folder, cases):
    answers = ask(run, folder, [request for request, _ in cases])
    for number, ((request, wanted), answer) in enumerate(zip(cases, answers, strict=True)):
        assert answer == wanted, (number, *request[:2])


def known(repo, name, step):
    """Firmware takes no external μ."""
    cases = [it for it in nists_cases(repo) if it[0][1] == name and DIGEST not in it[0][3:4]]
    assert len({request[0] for request, _ in cases[::step]}) == 3
    return cases[::step]


def bad_for_kem(name, ek, dk, ciphertext):
    s, z, count = dk[: len(ek) - 32], dk[-32:], (len(ek) - 32) * 8 // 12

    def decapsulating(s, ek):
        return "decapsulate", name, s + ek + hashlib.sha3_256(ek).digest() + z, ciphertext

    for index, value in ((0, 3329), (7, 4095), (256, 3329), (count - 1, 3329)):
        past = with_field(ek, index, 12, value)
        yield ("encapsulate", name, past, z), KEY
        yield decapsulating(s, past), KEY
        yield decapsulating(with_field(s, index, 12, value), ek), KEY
    for at in (len(dk) - 65, len(dk) - 64, len(dk) - 33):
        yield ("decapsulate", name, flipped(dk, at), ciphertext), KEY
    for at in (*range(0, len(ciphertext), 80), len(ciphertext) - 1):
        changed = flipped(ciphertext, at)
        yield ("decapsulate", name, dk, changed), [hashlib.shake_256(z + changed).digest(32)]


def bad_for_signing(it, sk):
    yield from edges_of_verifying(it)
    for index in (0, 256 * (it.rows + it.columns) - 1):
        wrong = sk[:128] + with_field(sk[128:], index, (2 * it.eta).bit_length(), 2 * it.eta + 1)
        yield ("sign", it.name, wrong, PURE), KEY


def check(run, folder, repo, name, step):
    cases = known(repo, name, step)
    public, secret = next(answer for request, answer in cases if request[0] == "keygen")
    if name in KEMS:
        [[ciphertext, _]] = ask(run, folder, [("encapsulate", name, public, bytes(32))])
        cases += bad_for_kem(name, public, secret, ciphertext)
    else:
        cases += bad_for_signing(SETS[SIGNATURES.index(name)], secret)
    expect(run, folder, cases)


def on_board(build, folder):
    build = replace(build, settings=(f"TEST_SOURCES={PROGRAM}",))

    def run():
        outcome = build.run("test", folder)
        assert outcome.status == 0, outcome.output

    return run


def on_host(folder, name, goal, flags, *wrapper):
    (folder / "Makefile").write_text(MAKEFILE)
    settings = (f"ENGINE_SET={name}", f"ENGINE_GOAL={goal}", f"CFLAGS={flags}")
    run_tool("make", *settings, cwd=folder, env={"PATH": os.environ["PATH"]})
    return lambda: run_tool(*wrapper, "./lattice", cwd=folder)


@pytest.mark.parametrize("name", NAMES)
def test_known_answers_and_bad_input(firmware, board, repo, name, tmp_path):
    for goal in goals_for(board, NAMES.index(name)):
        build = firmware(name, goal)
        check(on_board(build, tmp_path), tmp_path, repo, name, usually(9, 1))
        listing = tool(
            f"{board.tools}objdump", "-dr", build.program("measure").with_name("front.o")
        )
        assert b"mul" in listing
        assert not DIVISION.search(listing.decode())
        assert not any(it in listing for it in (b"\trem", b"divmod", b"idiv"))


def some_builds(*usual):
    return usually(usual, [(name, goal) for name in NAMES for goal in ("small", "fast")])


@pytest.mark.parametrize(
    ("name", "goal"), some_builds(("ML-KEM-1024", "small"), ("ML-DSA-87", "small"))
)
def test_under_the_sanitizers(repo, name, goal, tmp_path):
    run = on_host(tmp_path, name, goal, SANITIZE, *FIXED_ADDRESSES)
    check(run, tmp_path, repo, name, usually(9, 1))


@pytest.mark.parametrize(
    ("name", "goal"), some_builds(("ML-KEM-512", "fast"), ("ML-DSA-44", "small"))
)
def test_no_secret_steers_a_branch_or_an_address(repo, name, goal, tmp_path):
    require("valgrind")
    run = on_host(tmp_path, name, goal, "-DCT_CHECK_VALGRIND", "valgrind", "--error-exitcode=1")
    expect(run, tmp_path, known(repo, name, 9))


@pytest.mark.parametrize(("seed", "message", "digest"), RARE_PATHS)
def test_rare_paths_of_signing(firmware, board, seed, message, digest, tmp_path):
    for goal in goals_for(board, 0):
        run = on_board(firmware("ML-DSA-44", goal), tmp_path)
        [[_, secret]] = ask(run, tmp_path, [("keygen", "", bytes.fromhex(seed))])
        request = ("sign", "", secret, INTERNAL, b"", bytes.fromhex(message))
        [[signature]] = ask(run, tmp_path, [request])
        assert hashlib.sha256(signature).hexdigest().startswith(digest)


# RAM and thousands of instructions of each operation, a few per cent above what gcc 12.2 gives.
MOST = {
    ("ML-KEM-768", "cortex-m4", "small"): [(2920, 830), (2940, 1015), (2930, 1220)],
    ("ML-KEM-768", "cortex-m4", "fast"): [(5300, 530), (5300, 570), (5300, 715)],
    ("ML-KEM-768", "rv32", "small"): [(2990, 1045), (2990, 1240), (2990, 1490)],
    ("ML-KEM-768", "rv32", "fast"): [(5400, 720), (5400, 770), (5400, 965)],
    ("ML-DSA-44", "cortex-m4", "small"): [(3560, 1730), (8130, 15730), (3040, 2620)],
    ("ML-DSA-44", "cortex-m4", "fast"): [(8300, 1270), (46600, 4320), (8750, 1235)],
    ("ML-DSA-44", "rv32", "small"): [(3620, 2180), (8200, 20500), (3160, 3430)],
    ("ML-DSA-44", "rv32", "fast"): [(8360, 1700), (46700, 5570), (8820, 1645)],
}
LEAD = {"cortex-m4": 1.4, "rv32": 1.2}


@pytest.mark.parametrize("name", peers.PQM4)
def test_the_published_figures_hold(firmware, board, name, goal):
    found = footprints.measure(firmware(name, goal))
    for task in found.costs.keys() if name in KEMS else ["verify"]:
        assert goal == "fast" or 2000 < len(found.files[task]) <= 3000, "the stack"
    costs = found.costs.values()
    _, *theirs = peers.LATTICE[name, board.name][0]
    for cost, most, (_, count) in zip(costs, MOST[name, board.name, goal], theirs, strict=True):
        assert cost.ram <= most[0]
        assert cost.instructions <= most[1] * 1000
        assert goal == "small" or cost.instructions * LEAD[board.name] <= count * 1000
