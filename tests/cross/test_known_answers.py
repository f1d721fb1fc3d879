"""The official vectors, and liboqs as a second witness."""

import pytest

from cross.known_answers import WHOLE_BUDGET, encode, official, questions, split
from cross.sets import SETS
from engines.builds import in_parallel
from engines.exhaustive import EXHAUSTIVE

PATHS = ("prepared", "batched", "threaded")


def check_all_sets(build, backend, path="packed", numbers=range(100)):
    def passes(name):
        stdin = questions(SETS[name], numbers)
        output = build.run("sign_records", name, path, backend=backend, stdin=stdin)
        return split(SETS[name], output) == [official(name)[number] for number in numbers]

    assert len(SETS) == 18
    assert dict(zip(SETS, in_parallel(passes, SETS), strict=True)) == dict.fromkeys(SETS, True)


def test_known_answers(native, backend):
    check_all_sets(native, backend)


@pytest.mark.slow
def test_known_answers_with_only_the_keccak_in_avx512(native, backends):
    if "avx2-avx512" not in backends:
        pytest.skip("this CPU does not run avx2-avx512")
    check_all_sets(native, "avx2-avx512")


@pytest.mark.parametrize("path", PATHS)
def test_known_answers_on_every_path(native, path):
    check_all_sets(native, "", path)


@pytest.mark.slow
@pytest.mark.parametrize("path", PATHS)
def test_known_answers_on_every_path_of_the_slower_back_ends(native, backends, path):
    for backend in backends[1:]:
        check_all_sets(native, backend, path)


def test_known_answers_of_the_streams(native):
    check_all_sets(native, "", "streamed", (0, 99))


@pytest.mark.slow
def test_more_known_answers_of_the_streams(native):
    check_all_sets(native, "", "streamed", range(100 if EXHAUSTIVE else 20))


# Three records are a full batch of NEON's two lanes, and one that is left over.
FEW = {
    "packed": (0, 99),
    "prepared": (1,),
    "threaded": (2,),
    "batched": (3, 4, 5),
    "streamed": (6,),
}


@pytest.mark.slow
@pytest.mark.parametrize("path", FEW)
def test_known_answers_on_other_cpus(foreign, path):
    check_all_sets(*foreign, path, range(100) if EXHAUSTIVE else FEW[path])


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
