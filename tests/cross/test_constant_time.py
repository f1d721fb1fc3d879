"""Prepared signing, batches and streams keep their secrets too. A planted leak must be found."""

import pytest

from cross.sets import BOTH_FIELDS, EACH_SHAPE, SETS
from engines.builds import COMPILERS, LEAK_FOUND, VALGRIND_RUNS, in_parallel
from engines.exhaustive import usually

pytestmark = pytest.mark.slow

PROGRAMS = ("constant_time", "leaky")


def check_clean(build, backends, sets):
    used = in_parallel(lambda name: build.run("constant_time", *sets, backend=name), backends)
    assert [name.decode().strip() for name in used] == list(backends)


def check_leaks_are_found(build, backends):
    runs = [(backend, kind) for backend in backends for kind in ("seed", "response")]
    runs += [(backends[0], "none")] + [("portable", "stream")] * ("portable" in backends)

    def status(run):
        return build.attempt("leaky", BOTH_FIELDS[0], backend=run[0], LEAK=run[1]).returncode

    assert in_parallel(status, runs) == [LEAK_FOUND * (kind != "none") for _, kind in runs]


@pytest.mark.parametrize(("compiler", "level"), COMPILERS)
def test_machine_code_under_valgrind(engine, backends, compiler, level):
    checked = [it for it in backends if it in VALGRIND_RUNS]
    if (compiler, level) == COMPILERS[0]:
        build = engine.under_valgrind(compiler, level, *PROGRAMS)
        check_clean(build, checked, usually({*EACH_SHAPE, *BOTH_FIELDS}, SETS))
        check_leaks_are_found(build, checked)
    else:
        build = engine.under_valgrind(compiler, level, "constant_time")
        check_clean(build, checked, usually(BOTH_FIELDS, SETS))


def test_emulated_back_ends_under_valgrind(engine):
    build, emulated = engine.emulated(*PROGRAMS), ("avx512", "neon", "neon-sha3")
    check_clean(build, emulated, usually(BOTH_FIELDS[:1], EACH_SHAPE))
    check_leaks_are_found(build, usually(emulated[:2], emulated))


def test_real_avx512_under_memory_sanitizer(engine, backends):
    if "avx512" not in backends:
        pytest.skip("this CPU does not run avx512")
    build = engine.under_msan(*PROGRAMS)
    check_clean(build, ["avx512"], SETS)
    check_leaks_are_found(build, ["avx512"])
