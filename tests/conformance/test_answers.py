"""Every back end gives the right bytes, on this CPU and on emulated ones."""

import pytest

from conformance import answers
from conformance.subjects import each_engine, run
from engines.builds import FOREIGN_HASHING
from engines.exhaustive import usually

pytestmark = each_engine


def cases_of(subject, names):
    return [case for case in answers.load(subject) if case["set"] in names]


def test_every_set_has_its_known_answer(subject):
    missing = set(subject.every_set()) - {
        it["set"] for it in answers.load(subject) if "output" in it
    }
    assert not missing, f"run `build/venv/bin/python tests/conformance/record.py {subject.name}`"
    cases = [case for case in answers.load(subject) if usually(not case.get("exhaustive"), True)]
    answers.check(subject, subject.native, subject.backends()[0], cases)


def test_the_other_back_ends_give_them_too(subject):
    for backend in subject.backends()[1:]:
        answers.check(subject, subject.native, backend, cases_of(subject, subject.shapes))


def test_a_wrong_answer_is_noticed(subject):
    case = next(it for it in cases_of(subject, subject.quick) if "output" in it)
    with pytest.raises(AssertionError, match=case["source"][:5]):
        answers.check(subject, subject.native, "portable", [case | {"output": "0" * 64}])


def test_back_ends_agree_on_seeded_inputs(subject):
    count = usually(2, 10) if "quick" in subject.settings else usually(12, 100)
    cases = [answers.made_up(subject, name, n + 1) for name in subject.quick for n in range(count)]
    first, *others = (answers.ask(subject, subject.native, it, cases) for it in subject.backends())
    assert len({found["output"] for found in first}) == len(cases)
    assert all(found == first for found in others)


@pytest.mark.slow
@pytest.mark.parametrize("backend", FOREIGN_HASHING, ids=lambda it: it.replace("portable", "s390x"))
def test_arm_and_big_endian_cpus(subject, backend):
    build = subject.builds.foreign(backend, "conformance")
    if backend not in subject.backends(build):
        assert backend == "neon-sha2" and subject.facts(subject.quick[0])["arithmetic"]
        return
    keys = [it for it in cases_of(subject, subject.shapes) if "output" not in it]
    answers.check(
        subject, build, backend, keys + cases_of(subject, usually(subject.quick, subject.shapes))
    )
    run(
        build,
        "tampering",
        usually(1999, 251),
        usually(subject.quick[:1], subject.quick),
        backend=backend,
    )
    if usually(backend == "portable" and "quick" not in subject.settings, True):
        run(build, "contract", "-", subject.quick[:1], backend=backend)
