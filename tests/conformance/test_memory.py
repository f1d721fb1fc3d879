"""Memory may run out and keeps no secret, and the sanitizers find nothing."""

import pytest

from commands import run_tool
from conformance.subjects import each_engine, run
from engines.builds import FIXED_ADDRESSES, SANITIZE, in_parallel
from engines.exhaustive import exhaustive_only, usually

pytestmark = each_engine


def test_memory_is_bounded_wiped_and_may_run_out(subject):
    stacks, heaps = zip(*subject.on_every_backend("memory", subject.stack_mode), strict=True)
    assert 0 < max(map(int, stacks)) <= subject.settings.get("stack_bytes", 64 << 10)
    assert 0 < max(map(int, heaps)) <= subject.settings.get("heap_bytes", 1 << 20)


@pytest.mark.parametrize("where", ["stack", "heap", "derived"])
def test_a_planted_secret_is_found(subject, where):
    done = subject.native.attempt("conformance", "memory", f"plant-{where}", subject.quick[0])
    assert done.returncode != 0 and b"step 0 left a secret" in done.stderr
    assert (b"bytes differ" in done.stderr) == (where == "derived")


@pytest.mark.slow
def test_sanitizers_find_nothing(subject):
    build = subject.builds.sanitized("conformance")
    cheap = "quick" not in subject.settings
    subject.on_every_backend("fuzz", usually(100 if cheap else 20, 1000), build)
    runs = [("tampering", 9973, name) for name in subject.shapes]
    runs += [("contract", "-", name) for name in usually(subject.quick[:1], subject.quick)]
    runs += [("contract", "-", subject.quick[-1])] if cheap else []
    runs += [("threads", "-", subject.quick[0])]
    in_parallel(lambda each: run(build, *each[:2], each[2:]), runs)


@pytest.mark.slow
def test_thread_sanitizer_finds_nothing(subject):
    build = subject.builds.thread_sanitized("conformance")
    cheap = "quick" not in subject.settings
    sets = usually(subject.quick if cheap else subject.quick[:1], subject.quick)
    for backend in subject.backends(build):
        assert len(run(build, "threads", "-", sets, backend=backend)) == len(sets)


@pytest.mark.slow
@exhaustive_only
def test_a_guided_fuzz_finds_nothing(subject, tmp_path):
    """Two minutes of libFuzzer for each engine, from a fresh seed."""
    flags = f"{SANITIZE} -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp"
    fuzzer = subject.builds.variant("fuzzer", "clang", flags, "fuzzer").path("fuzzer")
    runs = [(backend, name) for backend in subject.backends() for name in subject.quick]
    limits = (f"-max_total_time={-(-120 // len(runs))}", "-max_len=256")
    for backend, name in runs:
        settings = (f"CROSSTLS_BACKEND={backend}", f"FUZZED_SET={name}")
        command = ("env", *settings, *FIXED_ADDRESSES, fuzzer, *limits)
        assert "\nDone " in run_tool(*command, cwd=tmp_path, merged=True)
