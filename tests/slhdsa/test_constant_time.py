"""Streams keep their secrets too. tests/conformance plants leaks in these same builds."""

import pytest

from engines.builds import COMPILERS, VALGRIND_RUNS
from engines.exhaustive import exhaustive_only, usually

pytestmark = pytest.mark.slow


def check_clean(build, backends):
    for backend in usually(backends[:1], backends):
        used = build.run("constant_time", "SLH-DSA-SHA2-128f", backend=backend)
        assert used.decode().strip() == backend


@pytest.mark.parametrize(("compiler", "level"), usually(COMPILERS[:1], COMPILERS))
def test_machine_code_under_valgrind(engine, backends, compiler, level):
    build = engine.under_valgrind(compiler, level, "constant_time")
    check_clean(build, [name for name in backends if name in VALGRIND_RUNS])


def test_real_instructions_under_memory_sanitizer(engine, backends):
    check_clean(engine.under_msan("constant_time"), backends)


@exhaustive_only
def test_emulated_neon_under_valgrind(engine):
    check_clean(engine.emulated("constant_time"), ["neon"])
