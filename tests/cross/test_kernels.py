import pytest

from cross.builds import KECCAK_ONLY


def test_kernels_match_their_twins(native, backends):
    checked = native.run("kernels").decode().split()
    assert checked == [name for name in backends if name not in KECCAK_ONLY]


@pytest.mark.slow
def test_kernels_match_their_twins_on_other_cpus(foreign):
    build, backend = foreign
    checked = build.run("kernels").decode().split()
    assert checked == (["portable"] if backend == "portable" else ["neon", "portable"])
