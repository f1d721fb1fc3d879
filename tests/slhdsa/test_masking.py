"""The masks, and a t-test on simulated traces that the unmasked code must fail."""

import pytest

from slhdsa.asking import EXHAUSTIVE, usually

TRACES = str(usually(8, 64))


def test_masks_are_chacha_and_never_repeat(native):
    native.run("masks")


def leaking_samples(native, backend, part, masks, traces):
    if not native.path("leakage").exists():
        pytest.skip("the tracer is for x86-64 Linux")
    samples, leaking = map(int, native.run("leakage", part, masks, traces, backend=backend).split())
    assert samples > 1000
    return leaking


@pytest.mark.slow
@pytest.mark.parametrize("part", usually(["chain"], ["chain", "message"]))
def test_masked_hashing_passes_the_t_test_that_unmasked_fails(native, backends, part):
    widths = [name for name in backends if "sha" not in name]
    # PRF_msg has the same masked code on every back end.
    for backend in widths if EXHAUSTIVE and part == "chain" else widths[:1]:
        assert leaking_samples(native, backend, part, "none", "8") > 100
        assert leaking_samples(native, backend, part, "fresh", TRACES) == 0


@pytest.mark.slow
@pytest.mark.skipif(not EXHAUSTIVE, reason="set SLHDSA_EXHAUSTIVE=1")
def test_masks_that_never_change_fail_it_too(native):
    assert leaking_samples(native, "", "chain", "stuck", "8") > 100
