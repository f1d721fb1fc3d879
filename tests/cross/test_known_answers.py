"""The official vectors on each of cross.h's paths, and liboqs as a second witness."""

import pytest

from cross.known_answers import WHOLE_BUDGET, encode, official, questions, split
from cross.sets import BOTH_FIELDS, EACH_SHAPE, SETS
from engines.builds import in_parallel
from engines.exhaustive import usually

# Three records are a full batch of NEON's two lanes, and one that is left over.
FEW = {
    "packed": (0, 99),
    "prepared": (1,),
    "threaded": (2,),
    "batched": (3, 4, 5),
    "streamed": (6, 7),
}


def check_sets(build, backend, path, numbers, sets):
    def passes(name):
        stdin = questions(SETS[name], numbers)
        output = build.run("sign_records", name, path, backend=backend, stdin=stdin)
        return split(SETS[name], output) == [official(name)[number] for number in numbers]

    assert in_parallel(passes, sets) == [True] * len(sets), (backend, path)


def test_all_100_answers_of_every_set():
    assert [len(answers) for answers in in_parallel(official, SETS)] == [100] * 18


@pytest.mark.parametrize("path", FEW)
def test_known_answers_on_every_path(native, backends, path):
    check_sets(native, backends[0], path, usually(FEW[path], range(100)), SETS)
    # Eleven records fill the widest lanes once, and leave some over.
    for backend in backends[:1] if path == "streamed" else backends:
        numbers = usually(FEW[path] if path == "streamed" else range(11), range(100))
        check_sets(native, backend, path, numbers, usually(EACH_SHAPE, SETS))


@pytest.mark.slow
@pytest.mark.parametrize("path", FEW)
def test_known_answers_on_other_cpus(foreign, path):
    sets = usually(EACH_SHAPE if path == "streamed" else BOTH_FIELDS, SETS)
    check_sets(*foreign, path, usually(FEW[path], range(100)), sets)


@pytest.mark.slow
def test_a_round_that_needs_its_whole_budget_on_other_cpus(foreign, native):
    build, backend = foreign
    arguments, stdin = ("sign_records", "CROSSrsdp256fast", "packed"), encode(*WHOLE_BUDGET)
    assert build.run(*arguments, backend=backend, stdin=stdin) == native.run(
        *arguments, stdin=stdin
    )


def test_signatures_pass_to_and_from_liboqs(native, backend):
    assert sorted(native.run("exchange", backend=backend).decode().split()) == sorted(SETS)


def test_the_table_of_sets_is_the_reference_one(repo, shared):
    ours = (repo / "tests/cross/parameters.csv").read_text()
    assert ours.splitlines() == (shared / "cross/params.csv").read_text().splitlines()
