"""Counts the engine's instructions. Run this file to record the counts of the current build."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from crosstls.system.toolchain import locate

RECORD = Path(__file__).with_name("instructions.json")
FORMAT = 1
BACKENDS = ("avx512", "avx2", "portable")
# Valgrind runs no AVX-512, so that is counted in single steps. They are slow: one set stands for
# each of the two problems.
STEPPED = {"avx512": ("CROSSrsdp128fast", "CROSSrsdpg128fast")}
TOLERANCE = 0.02
NO_SUCH_BACKEND = 77
CALLGRIND = (
    *("valgrind", "--tool=callgrind", "--toggle-collect=counted", "--dump-after=counted"),
    "--callgrind-out-file=counts",
)

# Valgrind shows every AVX2 machine as the same CPU, so libc picks the same routines on each.
# It counts each byte of a `rep` instruction, so libc is told to use none.
TUNABLES = ":".join(f"glibc.cpu.x86_rep_{op}_threshold=0x7fffffff" for op in ("movsb", "stosb"))


def identity():
    """The CPU family, compiler and flags of the build."""
    return (locate().build / "tests/bench/identity.txt").read_text()


def recorded():
    """The counts by build identity, back end, and "SET OPERATION"."""
    record = json.loads(RECORD.read_text())
    assert record["format"] == FORMAT
    return record["builds"]


def count(backend, *sets, waste=0, brief=False):
    """The instructions of each operation, or None if the back end does not run here."""
    settings = {"CROSS_BACKEND": backend, "GLIBC_TUNABLES": TUNABLES, "WORKLOAD_WASTE": str(waste)}
    settings |= {"WORKLOAD_BRIEF": "1"} if brief else {}
    command = [locate().build / "bin/bench-test-workload", *(sets or STEPPED.get(backend, ()))]
    if backend in STEPPED:
        settings["WORKLOAD_STEP"] = "1"
    else:
        command = [*CALLGRIND, *command]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
        )
        if done.returncode == NO_SUCH_BACKEND:
            return None
        assert done.returncode == 0, done.stderr
        rows = (line.split(",") for line in done.stdout.splitlines())
        return {
            name: int(steps) if backend in STEPPED else _total(Path(folder, f"counts.{n}"))
            for n, (name, steps) in enumerate(rows, 1)
        }


def _total(dump):
    return int(re.search(r"(?m)^totals: (\d+)", dump.read_text())[1])


def beyond_tolerance(counts, limits):
    """The operations that take too many instructions, and by how much."""
    ratios = {name: counts[name] / limits[name] for name in counts}
    return {name: f"{ratio - 1:+.1%}" for name, ratio in ratios.items() if ratio > 1 + TOLERANCE}


if __name__ == "__main__":
    counts = {backend: found for backend in BACKENDS if (found := count(backend))}
    builds = recorded() | {identity(): counts}
    RECORD.write_text(json.dumps({"format": FORMAT, "builds": builds}, indent=1) + "\n")
    print(f"recorded {', '.join(counts)} for {identity()} in {RECORD}")
