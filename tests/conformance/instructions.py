"""Instruction counts, in tests/instructions.json of an engine's folder."""

import json
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from conformance.subjects import run
from crosstls.system.toolchain import locate
from engines.builds import VALGRIND_RUNS, in_parallel

FORMAT = 1
TOLERANCE = 0.02
OPERATIONS = ("keygen", "sign", "verify", "encapsulate", "decapsulate")
# Valgrind runs no AVX-512, so that is counted in single steps. They are slow, so an engine's
# cheapest operations stand for all, up to this many instructions on another back end.
STEPPED, STEP_BUDGET = "avx512", 4_000_000
USUAL_STEPS = 1_000_000  # of those, unless the run is exhaustive
CALLGRIND = ("valgrind", "--tool=callgrind", "--toggle-collect=counted", "--dump-after=counted")
# Valgrind shows every AVX2 machine as the same CPU, so libc picks the same routines on each.
# It counts each byte of a `rep` instruction, so libc is told to use none.
TUNABLES = ":".join(f"glibc.cpu.x86_rep_{op}_threshold=0x7fffffff" for op in ("movsb", "stosb"))


def identity():
    """The CPU family, compiler and flags of the build."""
    return (locate().build / "tests/conformance/identity.txt").read_text()


def countable(subject):
    """Keccak takes another way on Intel's AVX-512, and the record is of AMD's."""
    is_amd = "AuthenticAMD" in Path("/proc/cpuinfo").read_text()
    return {name for name in subject.backends() if is_amd or name != STEPPED}


def load(subject):
    """The counts by build identity, back end, set and operation."""
    file = subject.data / "instructions.json"
    stored = json.loads(file.read_text()) if file.exists() else {"format": FORMAT, "builds": {}}
    assert stored["format"] == FORMAT
    return stored["builds"]


def count_set(subject, backend, name, operations, waste=0):
    settings = {"backend": backend, "GLIBC_TUNABLES": TUNABLES, "WORKLOAD_WASTE": str(waste)}
    arguments = ("workload", ",".join(operations), [name])
    if backend == STEPPED:
        lines = run(subject.native, *arguments, WORKLOAD_STEP="1", **settings)
        return {operation: int(steps) for _, operation, steps in lines}
    with tempfile.TemporaryDirectory() as folder:
        launcher = (*CALLGRIND, f"--callgrind-out-file={folder}/counts")
        lines = run(replace(subject.native, launcher=launcher), *arguments, **settings)
        dumps = (Path(folder, f"counts.{n + 1}").read_text() for n in range(len(lines)))
        totals = (int(re.search(r"(?m)^totals: (\d+)", dump)[1]) for dump in dumps)
        return {line[1]: total for line, total in zip(lines, totals, strict=True)}


def count(subject, backend, wanted):
    """`wanted` has the operations of each set."""
    counts = in_parallel(lambda name: count_set(subject, backend, name, wanted[name]), wanted)
    return dict(zip(wanted, counts, strict=True))


def beyond_tolerance(counts, limits):
    """The operations that take too many instructions, and by how much."""
    ratios = {
        f"{name} {operation}": found / limits[name][operation]
        for name in counts.keys() & limits.keys()
        for operation, found in counts[name].items()
    }
    return {name: f"{ratio - 1:+.1%}" for name, ratio in ratios.items() if ratio > 1 + TOLERANCE}


def cheapest(counts, budget=STEP_BUDGET, sets=2):
    """Takes each kind of operation in turn, so that the budget does not all go to keys."""
    chosen, left = {}, budget
    ranked = [
        (rank, cost, name, operation)
        for operation in OPERATIONS
        for rank, (cost, name) in enumerate(
            sorted((own[operation], name) for name, own in counts.items() if operation in own)
        )
    ]
    for rank, cost, name, operation in sorted(ranked):
        if (cost <= left and rank < sets) or not chosen:
            chosen.setdefault(name, {})[operation] = cost
            left -= cost
    return chosen


def record(subject):
    first, *others = (name for name in subject.backends() if name in VALGRIND_RUNS)
    sets = subject.every_quick_set()
    counts = {first: count(subject, first, dict.fromkeys(sets, OPERATIONS))}
    for backend in others:
        quick = subject.settings.get("quick", sets)
        counts[backend] = count(subject, backend, dict.fromkeys(quick, OPERATIONS))
    if STEPPED in countable(subject):
        counts[STEPPED] = count(subject, STEPPED, cheapest(counts[first]))
    builds = load(subject)
    builds[identity()] = builds.get(identity(), {}) | counts
    text = json.dumps({"format": FORMAT, "builds": builds}, indent=1)
    one_line_a_set = re.sub(r"\n {5}|\n {4}(?=})", " ", text)
    (subject.data / "instructions.json").write_text(one_line_a_set + "\n")
