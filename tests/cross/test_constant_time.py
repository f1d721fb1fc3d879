"""Secrets steer no branch or address, on any back end. A planted leak must fail each check."""

import random
from pathlib import Path

import pytest

from cross.builds import FIXED_ADDRESSES, Build, in_parallel, require
from cross.sets import SETS

pytestmark = pytest.mark.slow

LEAK_FOUND = 42
VALGRIND = ("valgrind", "--quiet", f"--error-exitcode={LEAK_FOUND}")
MSAN = ("env", f"MSAN_OPTIONS=poison_in_malloc=0:exitcode={LEAK_FOUND}", *FIXED_ADDRESSES)
TARGETS = ("cross-test-constant_time", "cross-test-leaky")
# Valgrind hides the CPU features that the other back ends need.
VALGRIND_RUNS = ("avx2", "neon", "portable")
EMULATED = ("avx512", "neon", "neon-sha3")
# The vector code is compiled once for each shape, which three sets share.
EACH_SHAPE = [name for name in SETS if name.endswith("balanced" if "rsdpg128" in name else "fast")]


def check_clean(build, backends, sets=()):
    used = in_parallel(lambda name: build.run("constant_time", *sets, backend=name), backends)
    assert [name.decode().strip() for name in used] == list(backends)


def check_leaks_are_found(build, backends, monkeypatch):
    for backend in backends:
        for kind, status in (("none", 0), ("seed", LEAK_FOUND), ("response", LEAK_FOUND)):
            monkeypatch.setenv("LEAK", kind)
            done = build.attempt("leaky", "CROSSrsdpg128fast", backend=backend)
            assert done.returncode == status, (backend, kind, done.stderr.decode())


@pytest.fixture
def under_valgrind(compile_variant):
    def build(compiler, level):
        require("valgrind")
        flags = f"{level} -DCT_CHECK_VALGRIND"
        return Build(compile_variant(f"{compiler}{level}", compiler, flags, *TARGETS), VALGRIND)

    return build


@pytest.mark.parametrize("level", ["-O2", "-O3", "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_secrets_steer_no_branch_or_address(under_valgrind, backends, compiler, level):
    check_clean(under_valgrind(compiler, level), [it for it in backends if it in VALGRIND_RUNS])


def test_a_leaky_build_fails_that_check(under_valgrind, backends, monkeypatch):
    checked = [it for it in backends if it in VALGRIND_RUNS]
    check_leaks_are_found(under_valgrind("gcc", "-O2"), checked, monkeypatch)


@pytest.fixture
def emulated(compile_variant, backends):
    """AVX-512 and NEON, compiled through SIMDe to instructions that Valgrind runs."""
    require("valgrind")
    if "avx2" not in backends or not Path("/usr/include/simde").is_dir():
        pytest.skip("emulation needs AVX2 and libsimde-dev")
    targets = (*TARGETS, "cross-test-sign_records")
    flags = "-O1 -DCT_CHECK_VALGRIND"
    return compile_variant("simde", "gcc", flags, *targets, options=("-DINTRINSICS=simde",))


def test_emulated_back_ends_pass_under_valgrind(emulated):
    check_clean(Build(emulated, VALGRIND), EMULATED, EACH_SHAPE)


def test_a_leaky_emulated_build_fails(emulated, monkeypatch):
    check_leaks_are_found(Build(emulated, VALGRIND), EMULATED, monkeypatch)


@pytest.mark.parametrize("backend", EMULATED)
def test_the_emulation_computes_the_same_bytes(emulated, native, backend):
    for name in EACH_SHAPE:
        record = random.Random(name).randbytes(5 * SETS[name].seed_bytes) + bytes(2)
        signed = Build(emulated).run("sign_records", name, "packed", backend=backend, stdin=record)
        assert signed == native.run("sign_records", name, "packed", stdin=record), name


@pytest.fixture
def under_msan(compile_variant, backends):
    if "avx512" not in backends:
        pytest.skip("this CPU does not run avx512")
    # Only secrets are poisoned: not fresh stack here, nor fresh heap in MSAN above.
    flags = "-O2 -DCT_CHECK_MSAN -fsanitize=memory -mllvm -msan-poison-stack=0"
    flags += " -Wno-unused-command-line-argument"
    folder = compile_variant("msan", "clang", flags, *TARGETS, options=("-DINTRINSICS=msan",))
    return Build(folder, MSAN)


def test_real_avx512_passes_under_memory_sanitizer(under_msan):
    check_clean(under_msan, ["avx512"])


def test_a_leaky_avx512_build_fails(under_msan, monkeypatch):
    check_leaks_are_found(under_msan, ["avx512"], monkeypatch)
