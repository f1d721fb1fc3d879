"""Every way to hash, on every instruction set, against Python's hashlib."""

import hashlib
import platform
import random
import re
import struct
from pathlib import Path

import pytest

from commands import run_tool

# The rate and the suffix byte.
FUNCTIONS = {
    "shake_128": (168, 0x1F),
    "shake_256": (136, 0x1F),
    "sha3_256": (136, 0x06),
    "sha3_512": (72, 0x06),
}


@pytest.fixture(scope="module")
def digests(build_dir):
    def run(*arguments, stdin=b""):
        command = [build_dir / "bin/hash-test-digests", *map(str, arguments)]
        return run_tool(*command, input=stdin, text=False)

    return run


def request(rng, way, function, length):
    """Random sizes around one length: the bytes to send, and those that must come back."""
    fixed = hashlib.new(function).digest_size
    count = rng.randrange(20 if way != "sponge" else 3)
    if way in ("batch", "carry"):
        step, shared, output = 0, 8 * rng.randint(0, length // 8), 8 * rng.randint(1, 50)
    else:
        step, shared, output = rng.choice([0, 1, 8, 61]), rng.randrange(200), rng.randrange(400)
    messages = [bytearray(rng.randbytes(length + i * step)) for i in range(count)]
    sent = struct.pack("<5H", count, length, step, shared, fixed or output) + b"".join(messages)
    if way in ("batch", "carry"):
        common = slice(length // 8 * 8 - shared, length // 8 * 8)
        for message in messages:
            message[common] = messages[0][common]
    if way == "carry" and messages:
        messages[0] *= 4
    states = (hashlib.new(function, message) for message in messages)
    return sent, b"".join(each.digest() if fixed else each.digest(output) for each in states)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("way", ["sponge", "many", "batch", "carry"])
def test_every_length_up_to_three_blocks(digests, way, function):
    rng, (rate, suffix) = random.Random(way + function), FUNCTIONS[function]
    pairs = [request(rng, way, function, length) for length in range(3 * rate + 9)]
    sent, expected = (b"".join(side) for side in zip(*pairs, strict=True))
    names = digests().decode().split()
    assert names[-1] == "portable"
    for name in names:
        assert digests(name, way, rate, suffix, stdin=sent) == expected, name


def test_the_cpu_check_agrees_with_the_kernel(digests):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    avx2 = {"avx2", "bmi1", "bmi2", "popcnt"}
    needs = {
        "x86_64": {"avx2-avx512": avx2 | {"avx512f", "avx512vl"}, "avx2": avx2},
        "aarch64": {"neon-sha3": {"sha3"}, "neon": set()},
    }.get(platform.machine(), {})
    expected = [name for name, features in needs.items() if features <= flags]
    assert digests().decode().split() == [*expected, "portable"]


def test_it_knows_no_scheme(repo):
    files = [path for path in (repo / "engines/core").rglob("*") if path.is_file()]
    assert files
    assert [
        path for path in files if re.search(r"\b(cross_|slhdsa_|stateful_)", path.read_text())
    ] == []
