"""Constant time, memory bounds, sanitizers and the fuzzer."""

import os
import platform

import pytest

from cross.builds import KECCAK_ONLY, Build, in_parallel, require, run_tool
from cross.sets import SETS

LEAK_FOUND = 42
VALGRIND = ("valgrind", "--quiet", f"--error-exitcode={LEAK_FOUND}")
# Older sanitizer runtimes crash at random under the address randomisation of newer kernels.
FIXED_ADDRESSES = ("setarch", platform.machine(), "-R")
SANITIZE = "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"


@pytest.fixture
def under_valgrind(compile_variant):
    def build(compiler, level):
        require("valgrind")
        flags = f"{level} -DCT_CHECK_VALGRIND"
        targets = ("cross-test-constant_time", "cross-test-leaky")
        return Build(compile_variant(f"{compiler}{level}", compiler, flags, *targets), VALGRIND)

    return build


@pytest.mark.slow
@pytest.mark.parametrize("level", ["-O2", "-O3", "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_secrets_steer_no_branch_or_address(under_valgrind, backends, compiler, level):
    build = under_valgrind(compiler, level)
    checked = [name for name in backends if name not in KECCAK_ONLY]
    used = in_parallel(lambda name: build.run("constant_time", backend=name), checked)
    assert [name.decode().strip() for name in used] == checked


@pytest.mark.slow
def test_a_leaky_build_fails_that_check(under_valgrind, backends):
    for backend in set(backends) - set(KECCAK_ONLY):
        done = under_valgrind("gcc", "-O2").attempt("leaky", "CROSSrsdpg128fast", backend=backend)
        assert done.returncode == LEAK_FOUND
        assert b"__wrap_cthash_batch_flush" in done.stderr


def test_the_stack_is_small_and_left_clean(native, backend):
    assert int(native.run("stack", backend=backend)) <= 32 * 1024


def test_the_heap_is_bounded_wiped_and_may_run_out(native, backend):
    assert int(native.run("memory", backend=backend)) <= 1024 * 1024


@pytest.mark.slow
def test_sanitizers_find_nothing(compile_variant, backend):
    programs = ("kernels", "bad_input", "batches", "options", "threads", "tampering")
    targets = (f"cross-test-{program}" for program in programs)
    build = Build(compile_variant("sanitized", "gcc", SANITIZE, *targets))
    runs = [(program,) for program in programs[:-1]]
    runs += [("tampering", name, "9973") for name in SETS]
    in_parallel(lambda arguments: build.run(*arguments, backend=backend), runs)


@pytest.mark.slow
def test_thread_sanitizer_finds_nothing(compile_variant, backends):
    programs = ("threads", "prepared")
    targets = (f"cross-test-{program}" for program in programs)
    folder = compile_variant("threads", "gcc", "-O1 -fsanitize=thread", *targets)
    build = Build(folder, FIXED_ADDRESSES)
    for backend in backends:
        build.run("threads", "CROSSrsdpg128fast", "CROSSrsdp128balanced", backend=backend)
    build.run("prepared")


@pytest.mark.slow
@pytest.mark.timeout(0)
def test_the_fuzzer_finds_nothing(compile_variant, tmp_path):
    """A fixed short run. FUZZ_SECONDS=600 makes it a long one, from a fresh seed."""
    flags = f"{SANITIZE} -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp"
    fuzzer = compile_variant("fuzzer", "clang", flags, "cross-fuzz") / "bin/cross-fuzz"
    for index, params in enumerate(SETS.values()):
        bodies = {0: bytes(params.pk_bytes), 3: bytes(params.sk_bytes), 1: bytes(params.sig_bytes)}
        for action, body in (bodies | {2: bytes(8)}).items():
            (tmp_path / f"{index}-{action}").write_bytes(bytes([index, action]) + body)
    seconds = os.environ.get("FUZZ_SECONDS")
    limits = [f"-max_total_time={seconds}"] if seconds else ["-runs=1000", "-seed=1"]
    run_tool(*FIXED_ADDRESSES, fuzzer, *limits, ".", cwd=tmp_path)
