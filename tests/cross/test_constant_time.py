"""Secrets steer no branch or address, on any back end. A planted leak must fail each check."""

import random
from dataclasses import replace

import pytest

from cross.sets import SETS
from engines.builds import LEAK_FOUND, in_parallel

pytestmark = pytest.mark.slow

PROGRAMS = ("constant_time", "leaky")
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
        leaks = ("seed", "response", *(["stream"] if backend == "portable" else []))
        for kind, status in ({"none": 0} | dict.fromkeys(leaks, LEAK_FOUND)).items():
            monkeypatch.setenv("LEAK", kind)
            done = build.attempt("leaky", "CROSSrsdpg128fast", backend=backend)
            assert done.returncode == status, (backend, kind, done.stderr.decode())


@pytest.mark.parametrize("level", ["-O2", "-O3", "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_secrets_steer_no_branch_or_address(engine, backends, compiler, level):
    build = engine.under_valgrind(compiler, level, *PROGRAMS)
    check_clean(build, [it for it in backends if it in VALGRIND_RUNS])


def test_a_leaky_build_fails_that_check(engine, backends, monkeypatch):
    checked = [it for it in backends if it in VALGRIND_RUNS]
    check_leaks_are_found(engine.under_valgrind("gcc", "-O2", *PROGRAMS), checked, monkeypatch)


@pytest.fixture
def emulated(engine):
    return engine.emulated(*PROGRAMS, "sign_records")


def test_emulated_back_ends_pass_under_valgrind(emulated):
    check_clean(emulated, EMULATED, EACH_SHAPE)


def test_a_leaky_emulated_build_fails(emulated, monkeypatch):
    check_leaks_are_found(emulated, EMULATED, monkeypatch)


@pytest.mark.parametrize("backend", EMULATED)
def test_the_emulation_computes_the_same_bytes(emulated, native, backend):
    bare = replace(emulated, launcher=())
    for name in EACH_SHAPE:
        record = random.Random(name).randbytes(5 * SETS[name].seed_bytes) + bytes(2)
        signed = bare.run("sign_records", name, "packed", backend=backend, stdin=record)
        assert signed == native.run("sign_records", name, "packed", stdin=record), name


@pytest.fixture
def under_msan(engine, backends):
    if "avx512" not in backends:
        pytest.skip("this CPU does not run avx512")
    return engine.under_msan(*PROGRAMS)


def test_real_avx512_passes_under_memory_sanitizer(under_msan):
    check_clean(under_msan, ["avx512"])


def test_a_leaky_avx512_build_fails(under_msan, monkeypatch):
    check_leaks_are_found(under_msan, ["avx512"], monkeypatch)
