"""A slower engine fails here, without a timed test."""

import shutil
import warnings

import pytest

from bench import instructions

RENEW = "build/venv/bin/python tests/bench/instructions.py"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("valgrind"), reason="counting instructions needs valgrind"),
]


@pytest.mark.parametrize("backend", instructions.BACKENDS)
def test_the_engine_does_no_more_work_than_recorded(backend):
    limits = instructions.recorded().get(instructions.identity(), {}).get(backend)
    if limits is None:
        pytest.skip(f"no {backend} counts for {instructions.identity()}; `{RENEW}` records them")
    counts = instructions.count(backend)
    if counts is None:
        pytest.skip(f"this CPU does not run {backend}")
    assert counts.keys() == limits.keys()
    slower = instructions.beyond_tolerance(counts, limits)
    assert not slower, f"if the extra work is meant, run `{RENEW}`"
    if instructions.beyond_tolerance(limits, counts):
        warnings.warn(
            f"{backend} does less work than recorded; `{RENEW}` keeps it so", stacklevel=1
        )


@pytest.mark.parametrize("backend", ["portable", *instructions.STEPPED])
def test_planted_work_fails_the_guard_and_a_second_run_does_not(backend):
    name = "CROSSrsdpg128fast"
    limits = instructions.count(backend, name, brief=True)
    if limits is None:
        pytest.skip(f"this CPU does not run {backend}")
    assert instructions.count(backend, name, brief=True) == limits
    # A step of the planted loop takes at least three instructions.
    counts = instructions.count(backend, name, brief=True, waste=limits[f"{name} keygen"] // 100)
    assert f"{name} keygen" in instructions.beyond_tolerance(counts, limits)
