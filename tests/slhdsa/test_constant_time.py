"""Secrets steer no branch or address, on any back end. A planted leak must fail each check."""

from dataclasses import replace

import pytest

from engines.builds import LEAK_FOUND, in_parallel
from engines.exhaustive import exhaustive_only, usually
from slhdsa.asking import SETS, ask, backends_of

pytestmark = pytest.mark.slow

PROGRAMS = ("constant_time", "leaky")
SHA256, SHAKE = "SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f"
# A set is run-time data, but for SHA-256's chain, which is compiled for each n. So making these
# keys runs every function of a back end. Signing adds the code that all of them share.
KEYS = [("key", name) for name in (SHA256, "SLH-DSA-SHA2-192f", "SLH-DSA-SHA2-256f", SHAKE)]
SIGNATURES = [("sign", SHA256), ("stream", SHA256), ("masked", SHAKE)]


def check_clean(build, backends, work):
    words = [word for pair in work for word in pair]
    used = in_parallel(lambda name: build.run("constant_time", *words, backend=name), backends)
    assert [name.decode().strip() for name in used] == list(backends)


def check_leaks_are_found(build, backends, monkeypatch, kinds=("chain", "node")):
    for kind in kinds:
        monkeypatch.setenv("LEAK", kind)
        for backend in backends:
            for pair in KEYS:
                done = build.attempt("leaky", *pair, backend=backend)
                status = 0 if kind == "none" else LEAK_FOUND
                assert done.returncode == status, (backend, kind, pair, done.stderr.decode())


@pytest.fixture
def valgrind_runs(backends):
    """Valgrind hides the CPU features that the other back ends need."""
    return [name for name in backends if name in ("avx2", "neon", "portable")]


@pytest.mark.parametrize("level", usually(["-O3"], ["-O2", "-O3", "-Os"]))
@pytest.mark.parametrize("compiler", usually(["gcc"], ["gcc", "clang"]))
def test_secrets_steer_no_branch_or_address(engine, valgrind_runs, compiler, level):
    build = engine.under_valgrind(compiler, level, *PROGRAMS)
    check_clean(build, valgrind_runs[:1], KEYS + SIGNATURES)
    check_clean(build, valgrind_runs[1:], KEYS + usually([], SIGNATURES))


def test_a_leaky_build_fails_that_check(engine, valgrind_runs, monkeypatch):
    build = engine.under_valgrind("gcc", "-O3", *PROGRAMS)
    check_leaks_are_found(build, usually(valgrind_runs[:1], valgrind_runs), monkeypatch, ["node"])


def test_real_instructions_pass_under_memory_sanitizer(engine, backends, monkeypatch):
    build = engine.under_msan(*PROGRAMS)
    check_clean(build, backends, [*KEYS, ("sign", SHA256)])
    others = [("sign", name) for name in usually(SETS[:1], SETS)]
    check_clean(build, backends[:1], SIGNATURES[1:] + others)
    check_leaks_are_found(build, backends, monkeypatch, ("none", "chain", "node"))


@exhaustive_only
def test_emulated_back_ends_pass_under_valgrind(engine, native, monkeypatch):
    build = engine.emulated(*PROGRAMS, "requests")
    bare = replace(build, launcher=())
    emulated = [name for name in backends_of(bare) if name not in ("avx2", "portable")]
    assert {"avx512-shani", "neon-sha3"} <= set(emulated)
    lines = [f"keygen {name} {'5a' * (3 * int(name[-4:-1]) // 8)}" for _, name in KEYS]
    for backend in emulated:
        assert ask(bare, lines, backend) == ask(native, lines), backend
    # These four have all the code that the others have.
    checked = ["avx512", "avx2-shani", "neon-sha3", "neon"]
    check_clean(build, checked, KEYS)
    check_clean(build, ["neon"], SIGNATURES[::2])
    check_leaks_are_found(build, checked, monkeypatch, ["node"])
