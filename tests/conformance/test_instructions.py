"""A slower engine fails here, without a timed test."""

import warnings

import pytest

from commands import require
from conformance import instructions
from conformance.subjects import SUBJECTS, each_engine
from engines.exhaustive import EXHAUSTIVE

pytestmark = pytest.mark.slow


@each_engine
def test_the_engine_does_no_more_work_than_recorded(subject):
    require("valgrind")
    renew = f"`build/venv/bin/python tests/conformance/record.py {subject.name}`"
    builds = instructions.load(subject)
    assert builds, f"{renew} records the counts"
    if instructions.identity() not in builds:
        pytest.skip(f"no counts for {instructions.identity()}; {renew} records them")
    recorded = builds[instructions.identity()]
    for backend in recorded.keys() & instructions.countable(subject):
        stepped = backend == instructions.STEPPED
        limits = {
            name: operations
            for name, operations in recorded[backend].items()
            if EXHAUSTIVE or stepped or name in subject.shapes
        }
        if stepped and not EXHAUSTIVE:
            limits = instructions.cheapest(limits, instructions.USUAL_STEPS, 1)
        assert stepped or limits.keys() >= set(subject.settings.get("quick", subject.shapes)), renew
        counts = instructions.count(subject, backend, limits)
        assert all(counts[name].keys() == limits[name].keys() for name in limits)
        slower = instructions.beyond_tolerance(counts, limits)
        assert not slower, f"on {backend}; if the extra work is meant, run {renew}"
        if instructions.beyond_tolerance(limits, counts):
            warnings.warn(
                f"{backend} does less work than recorded; {renew} keeps it so", stacklevel=1
            )


@pytest.mark.parametrize("backend", ["portable", instructions.STEPPED])
def test_planted_work_fails_the_guard_and_a_second_run_does_not(backend):
    require("valgrind")
    subject = next(iter(SUBJECTS.values()))
    if backend not in subject.backends():
        pytest.skip(f"this CPU does not run {backend}")

    def count(waste=0):
        return {"it": instructions.count_set(subject, backend, subject.quick[0], ["keygen"], waste)}

    limits = count()
    assert count() == limits
    # A step of the planted loop takes at least three instructions.
    assert "it keygen" in instructions.beyond_tolerance(
        count(limits["it"]["keygen"] // 100), limits
    )
