"""Memory bounds, sanitizers and the fuzzer."""

import os

import pytest

from commands import run_tool
from cross.sets import SETS
from engines.builds import FIXED_ADDRESSES, SANITIZE, in_parallel


def test_the_stack_is_small_and_left_clean(native, backend):
    assert int(native.run("stack", backend=backend)) <= 32 * 1024


def test_the_heap_is_bounded_wiped_and_may_run_out(native, backend):
    assert int(native.run("memory", backend=backend)) <= 1024 * 1024


@pytest.mark.slow
def test_sanitizers_find_nothing(engine, backend):
    programs = ("kernels", "bad_input", "batches", "options", "threads")
    build = engine.sanitized(*programs, "tampering")
    runs = [(program,) for program in programs]
    runs += [("tampering", name, "9973") for name in SETS]
    in_parallel(lambda arguments: build.run(*arguments, backend=backend), runs)


@pytest.mark.slow
def test_sanitizers_find_nothing_in_the_streams(engine):
    build = engine.sanitized("streams", "tampering")
    runs = [("streams", name) for name in SETS]
    runs += [("tampering", name, "9973", "streamed") for name in SETS if "128" in name]
    in_parallel(lambda arguments: build.run(*arguments), runs)


@pytest.mark.slow
def test_thread_sanitizer_finds_nothing(engine, backends):
    build = engine.thread_sanitized("threads", "prepared")
    for backend in backends:
        build.run("threads", "CROSSrsdpg128fast", "CROSSrsdp128balanced", backend=backend)
    build.run("prepared")


@pytest.mark.slow
@pytest.mark.timeout(0)
def test_the_fuzzer_finds_nothing(engine, tmp_path):
    """A fixed short run. FUZZ_SECONDS=600 makes it a long one, from a fresh seed."""
    flags = f"{SANITIZE} -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp"
    fuzzer = engine.variant("fuzzer", "clang", flags, "fuzz").path("fuzz")
    for index, params in enumerate(SETS.values()):
        bodies = {0: bytes(params.pk_bytes), 3: bytes(params.sk_bytes), 1: bytes(params.sig_bytes)}
        for action, body in (bodies | {2: bytes(8), 5: bytes(8)}).items():
            (tmp_path / f"{index}-{action}").write_bytes(bytes([index, action]) + body)
    seconds = os.environ.get("FUZZ_SECONDS")
    limits = [f"-max_total_time={seconds}"] if seconds else ["-runs=1000", "-seed=1"]
    run_tool(*FIXED_ADDRESSES, fuzzer, *limits, ".", cwd=tmp_path)
