import pytest

# These add a Keccak to another back end's kernels.
KECCAK_ONLY = ("avx2-avx512", "neon-sha3")


def test_kernels_match_their_twins(native, backends):
    checked = native.run("kernels").decode().split()
    assert checked == [*(name for name in backends if name not in KECCAK_ONLY), "small"]


@pytest.mark.slow
def test_kernels_match_their_twins_on_other_cpus(foreign):
    build, backend = foreign
    checked = build.run("kernels").decode().split()
    assert checked == [*([] if backend == "portable" else ["neon"]), "portable", "small"]
