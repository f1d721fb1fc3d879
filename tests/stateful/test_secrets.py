"""Secrets steer no branch or address, and are not left behind. A planted leak fails each check."""

import pytest

from engines.builds import LEAK_FOUND
from engines.exhaustive import EXHAUSTIVE, exhaustive_only
from stateful import cases

PROGRAMS = ("constant_time", "leaky", "kernels")
# Valgrind hides the CPU features that the other back ends need.
VALGRIND_RUNS = ("avx2", "neon", "portable")
# The width of a digit changes only the count of steps.
KERNELS = [name for name in cases.KERNELS if name.endswith("W2") or name.startswith("XMSS")]


def check_constant_time(build, backends, monkeypatch):
    for backend in backends:
        cases.check_kernels(build, backend, KERNELS)
    sets = (*cases.SMALL_HSS, cases.SMALL_XMSS)
    assert build.run("constant_time", *sets, backend=backends[0]).decode().strip() == backends[0]

    for name in ("H5/W1", *([cases.SMALL_XMSS] if EXHAUSTIVE else [])):
        build.run("leaky", name, backend=backends[0])
        with monkeypatch.context() as patch:
            patch.setenv("LEAK", "")
            assert build.attempt("leaky", name, backend=backends[0]).returncode == LEAK_FOUND


@pytest.mark.slow
@pytest.mark.parametrize(
    ("compiler", "level"),
    [
        ("gcc", "-O2"),
        pytest.param("gcc", "-O3", marks=exhaustive_only),
        pytest.param("gcc", "-Os", marks=exhaustive_only),
        pytest.param("clang", "-O2", marks=exhaustive_only),
    ],
)
def test_secrets_steer_nothing_under_valgrind(engine, libstateful, compiler, level, monkeypatch):
    backends = [it for it in libstateful.backends() if it in VALGRIND_RUNS]
    check_constant_time(engine.under_valgrind(compiler, level, *PROGRAMS), backends, monkeypatch)


@pytest.mark.slow
@exhaustive_only
def test_secrets_steer_nothing_under_memory_sanitizer(engine, libstateful, monkeypatch):
    check_constant_time(engine.under_msan(*PROGRAMS), libstateful.backends(), monkeypatch)


@pytest.mark.slow
@exhaustive_only
def test_secrets_steer_nothing_in_emulated_arm_code(engine, monkeypatch):
    backends = ["neon", "neon-sha2", "neon-sha3"]
    check_constant_time(engine.emulated(*PROGRAMS), backends, monkeypatch)


def test_the_stack_keeps_no_secret_and_stays_within_the_manuals_sizes(native, backend):
    sets = [*cases.SMALL_HSS]
    if backend.startswith("avx512") or EXHAUSTIVE:
        sets += [cases.SMALL_XMSS, "XMSSMT-SHAKE_20/4_256"]
    signing, verifying, streaming = map(int, native.run("stack", *sets, backend=backend).split())
    assert signing <= 60 * 1024
    assert verifying <= 40 * 1024
    assert streaming <= 2 * 1024
