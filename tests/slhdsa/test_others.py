"""Against OpenSSL's own SLH-DSA, and liboqs's SPHINCS+."""

import pytest

from engines.builds import in_parallel
from engines.exhaustive import usually
from slhdsa.asking import FAST, SETS, SPHINCS

NOT_IN_LIBOQS = 77
SMALL = [name for name in SETS if name.endswith(usually("128s", "s"))]


@pytest.mark.parametrize(
    "names", [FAST, pytest.param(SMALL, marks=pytest.mark.slow)], ids=["fast", "small"]
)
def test_keys_and_deterministic_signatures_equal_openssls(native, names):
    in_parallel(lambda name: native.run("openssl", name), names)


@pytest.mark.parametrize("size", ["f", pytest.param("s", marks=pytest.mark.slow)])
def test_sphincs_passes_both_ways_with_liboqs(native, size):
    if not native.path("liboqs").exists():
        pytest.skip("this build has no liboqs")
    done = native.attempt("liboqs", *(name for name in SPHINCS if f"{size}-simple" in name))
    if done.returncode == NOT_IN_LIBOQS:
        pytest.skip("this liboqs has no SPHINCS+")
    assert done.returncode == 0, done.stderr.decode()
