"""SHA-2 and HMAC on every back end against Python's, and the lanes against those."""

import hashlib
import hmac
import platform
import random
from pathlib import Path

from commands import run_tool


def run(build_dir, *arguments, stdin=b""):
    command = [build_dir / "bin/hash-test-backends", *arguments]
    return run_tool(*command, input=stdin, text=False)


def test_every_length_and_every_count_of_lanes(build_dir):
    data = random.Random(2).randbytes(400)
    expected = b"".join(
        hashlib.new(function, data[:length]).digest()
        + hmac.digest(data[: length % 65], data[:length], function)
        for length in range(len(data) + 1)
        for function in ("sha256", "sha512")
    )
    names = run(build_dir).decode().split()
    assert names[-1] == "portable"
    for name in names:
        assert run(build_dir, name, stdin=data) == expected, name


def test_the_choice_agrees_with_the_kernel(build_dir):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    avx2 = {"avx2", "bmi1", "bmi2", "popcnt"}
    avx512 = avx2 | {"avx512f", "avx512vl"}
    needs = {
        "x86_64": {
            "avx512-shani": avx512 | {"sha_ni"},
            "avx512": avx512,
            "avx2-shani": avx2 | {"sha_ni"},
            "avx2": avx2,
            "shani": {"sha_ni", "sse4_1"},
        },
        "aarch64": {"neon-sha3": {"sha2", "sha512", "sha3"}, "neon-sha2": {"sha2"}, "neon": set()},
    }.get(platform.machine(), {})
    expected = [name for name, features in needs.items() if features <= flags]
    assert run(build_dir).decode().split() == [*expected, "portable"]
