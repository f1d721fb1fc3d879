"""Secrets steer no branch or address, on any back end. A planted leak must fail each check."""

from dataclasses import replace

import pytest

from conformance import answers
from conformance.subjects import SUBJECTS, each_engine, run
from engines.builds import COMPILERS, LEAK_FOUND, VALGRIND_RUNS, in_parallel
from engines.exhaustive import EXHAUSTIVE, usually

pytestmark = pytest.mark.slow

# These have all the code that the others have. The first is the quickest to emulate.
EMULATED = ("neon", "neon-sha3", "avx512", "avx2-shani")


def check_clean(build, runs):
    """Each run is a back end, a setting of constant_time.c, and some sets."""

    def check(each):
        backend, setting, sets = each
        assert run(build, "constant-time", setting, sets, backend=backend) == [[backend]] * len(
            sets
        )

    in_parallel(check, [each for each in runs if each[2]])


def plan(subject, backends, on_the_first):
    """Where keys run all of a back end's code, the first back end adds the code that all share."""
    keys = subject.settings.get("keys")
    if keys is None:
        return [(backend, "all", subject.quick) for backend in backends]
    runs = [(backend, "key", keys) for backend in backends]
    return runs + [(it, "all", on_the_first) for it in usually(backends[:1], backends)]


def check_leaks_are_found(subject, build, backends, kinds=("key", "output", "shared")):
    """In a set of each kind that the engine has."""
    sets = {subject.facts(name)["kem"]: name for name in reversed(subject.quick)}
    runs = [
        (backend, kind, name)
        for backend in backends
        for kem, name in sets.items()
        for kind in kinds
        if (kind != "shared" or kem)
        and (kind == "key" or backend == backends[0] or "keys" not in subject.settings)
    ]

    def check(each):
        backend, kind, name = each
        arguments = ("constant-time", "key" if kind in ("key", "heap") else "all", name)
        done = build.attempt("conformance", *arguments, backend=backend, LEAK=kind)
        assert done.returncode == LEAK_FOUND, (each, done.stderr.decode())

    in_parallel(check, runs)


def under_valgrind(subject, compiler, level):
    backends = [name for name in subject.backends() if name in VALGRIND_RUNS]
    return subject.builds.under_valgrind(compiler, level, "conformance"), backends


@pytest.mark.parametrize(
    ("subject", "compiler", "level"),
    [
        pytest.param(subject, *pair, id=f"{name}-{''.join(pair)}")
        for pair in COMPILERS
        for name, subject in SUBJECTS.items()
        if EXHAUSTIVE or pair == COMPILERS[0] or subject.facts(subject.quick[0])["arithmetic"]
    ],
)
def test_machine_code_under_valgrind(subject, compiler, level):
    build, backends = under_valgrind(subject, compiler, level)
    options = usually(subject.quick[-1:], subject.quick)
    check_clean(build, [*plan(subject, backends, subject.quick), (backends[0], "options", options)])
    # What a wipe misses depends on the compiler too.
    for backend in backends:
        bare = replace(build, launcher=())
        run(bare, "memory", subject.stack_mode, subject.quick, backend=backend)


@each_engine
def test_valgrind_finds_planted_leaks(subject):
    check_leaks_are_found(subject, *under_valgrind(subject, *COMPILERS[0]))


@each_engine
def test_every_back_end_of_this_cpu_under_memory_sanitizer(subject):
    """Also that no freed memory depends on a secret."""
    build, backends = subject.builds.under_msan("conformance"), subject.backends()
    runs = [(backends[0], "all", subject.shapes), (backends[0], "options", subject.quick)]
    check_clean(build, runs + plan(subject, backends[1:] or backends, subject.quick))
    check_leaks_are_found(
        subject, build, [it for it in backends if it not in VALGRIND_RUNS] or backends
    )
    check_leaks_are_found(subject, build, backends[:1], ["heap"])


@each_engine
def test_emulated_back_ends_under_valgrind(subject):
    build = subject.builds.emulated("conformance")
    bare = replace(build, launcher=())
    backends = [name for name in EMULATED if name in subject.backends(bare)]
    assert backends[:3] == list(EMULATED[:3])
    cases = [answers.made_up(subject, name) for name in subject.quick]
    expected = answers.ask(subject, subject.native, subject.backends()[0], cases)
    for backend in backends:
        some = slice(1 if "keys" in subject.settings and not EXHAUSTIVE else None)
        assert answers.ask(subject, bare, backend, cases[some]) == expected[some], backend
    check_clean(build, plan(subject, backends, usually([], subject.quick[:1])))
    kinds = (
        ["key"] if "keys" in subject.settings else usually(["output"], ["key", "output", "shared"])
    )
    check_leaks_are_found(subject, build, backends, kinds)
