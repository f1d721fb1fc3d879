"""The masks, and a t-test on simulated traces that the unmasked code must fail."""

import platform

import pytest

from engines.builds import Build, in_parallel
from engines.exhaustive import usually
from slhdsa.tracing import build_traced

# Traces of each class, in each of the two runs.
MANY, FEW = usually(1000, 10000), 200


def test_masks_are_chacha_and_never_repeat(native):
    native.run("masks")


@pytest.fixture(scope="module")
def widths(backends):
    names = [name for name in backends if "sha" not in name]
    return sorted({*usually(names[:1], names), "portable"})


@pytest.fixture(scope="module")
def leaks(build_dir, widths, tmp_path_factory):
    """Counts the samples that leak, for each part on each back end. PRF_msg has no lanes."""
    if platform.machine() != "x86_64":
        pytest.skip("the probes are for x86-64")
    folder = tmp_path_factory.mktemp("traced")
    build_traced(build_dir, widths, folder)
    cases = [("message", "portable"), *(("chain", name) for name in widths)]

    def leaks(masks, traces):
        def count(case):
            part, backend = case
            report = Build("slhdsa", folder).run(
                "leakage", part, masks, str(traces), backend=backend
            )
            samples, leaking = map(int, report.split())
            print(f"{part} on {backend}, masks {masks}: {leaking} of {samples} samples leak")
            assert samples > 3000
            return leaking

        return in_parallel(count, cases)

    return leaks


@pytest.mark.slow
def test_masked_hashing_passes_the_t_test(leaks):
    assert max(leaks("fresh", MANY)) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("masks", "least"), [("none", 1000), ("stuck", 1000), ("holed", 1)])
def test_it_fails_without_good_masks(leaks, masks, least):
    assert min(leaks(masks, FEW)) >= least
