"""The cache, and each kernel alone, keep their secrets too. tests/conformance plants leaks in these
same builds."""

import pytest

from engines.builds import COMPILERS, VALGRIND_RUNS, in_parallel
from engines.exhaustive import EXHAUSTIVE, usually
from stateful import cases

PROGRAMS = ("constant_time", "kernels")
# The width of a digit changes only the count of steps.
KERNELS = [name for name in cases.KERNELS if name.endswith("W2") or name.startswith("XMSS")]


def check_constant_time(build, backends):
    in_parallel(lambda backend: cases.check_kernels(build, backend, KERNELS), backends)
    sets = usually(cases.SMALL_HSS[:1], (*cases.SMALL_HSS, cases.SMALL_XMSS))
    assert build.run("constant_time", *sets, backend=backends[0]).decode().strip() == backends[0]


@pytest.mark.slow
@pytest.mark.parametrize(("compiler", "level"), usually(COMPILERS[:1], COMPILERS))
def test_secrets_steer_nothing_under_valgrind(engine, libstateful, compiler, level):
    backends = [it for it in libstateful.backends() if it in VALGRIND_RUNS]
    check_constant_time(engine.under_valgrind(compiler, level, *PROGRAMS), backends)


@pytest.mark.slow
def test_secrets_steer_nothing_under_memory_sanitizer(engine, libstateful):
    check_constant_time(engine.under_msan(*PROGRAMS), libstateful.backends())


@pytest.mark.slow
def test_secrets_steer_nothing_in_emulated_arm_code(engine):
    """neon-sha3 has the SHA-256 of neon-sha2."""
    backends = usually(["neon-sha3"], ["neon", "neon-sha2", "neon-sha3"])
    kernels = usually([name for name in KERNELS if name.endswith("192")], KERNELS)
    build = engine.emulated("kernels")
    in_parallel(lambda backend: cases.check_kernels(build, backend, kernels), backends)


def test_the_stack_keeps_no_secret_and_stays_within_the_manuals_sizes(native, backend, libstateful):
    sets = [*cases.SMALL_HSS]
    if backend == libstateful.backends()[0] or EXHAUSTIVE:
        sets += [cases.SMALL_XMSS, "XMSSMT-SHAKE_20/4_256"]
    signing, verifying, streaming = map(int, native.run("stack", *sets, backend=backend).split())
    assert signing <= 60 * 1024
    assert verifying <= 40 * 1024
    assert streaming <= 2 * 1024
