"""Other providers and engines."""

import pytest

from crosstls.base.errors import CrosstlsError
from harness.plans import BRIEF, CROSS, NO_DELAY, measured, received, results_of, schedule_of

NOVEL = "NovelScheme128xx"
CROSS_SIGNATURE = 11_980  # Of CROSSrsdpg128fast.


@pytest.fixture
def stranger(tmp_path, build_dir):
    """A module with a scheme that the harness has never heard of, and an ML-DSA-44 of its own.

    It is ours, with two algorithms renamed. Its ML-DSA-44 is really a set of CROSS.
    """
    old_name, old_oid = b"CROSSrsdpg128fast", b"1.3.6.1.4.1.62245.2.1.11.2.2"
    name, oid = b"ML-DSA-44", b"2.16.840.1.101.3.4.3.17"
    code = (build_dir / "modules/cross.so").read_bytes()
    for old, new in [
        (b"CROSSrsdp128fast\0", NOVEL.encode()),
        (b"cross-rsdp-128-fast\0", NOVEL.encode()),
        (old_name + b"\0", name),
        (old_oid + b"\0", oid),
    ]:
        assert old in code
        code = code.replace(old, new.ljust(len(old), b"\0"))
    module = tmp_path / 'a "module" $HOME #1.so'
    module.write_bytes(code)
    return module


@pytest.mark.usefixtures("namespaces")
def test_a_module_brings_its_algorithms_and_its_own_code_for_known_ones(stranger):
    schedule = schedule_of(
        f'{BRIEF}{NO_DELAY}algorithms = ["novel*", "mldsa44"]\n'
        f"stacks.openssl = {{}}\nstacks.other.cross.module = '{stranger}'"
    )
    (skipped,) = schedule.skipped
    assert skipped.reason == f"no provider of stack openssl offers {NOVEL}"
    assert schedule.run.algorithms[NOVEL].signature_bytes == 18_432
    sizes = {(each.cell.stack, each.cell.leaf): received(each) for each in results_of(schedule)}
    assert sizes["other", NOVEL] > 3 * 18_432
    assert sizes["other", "ML-DSA-44"] > 3 * CROSS_SIGNATURE
    assert sizes["openssl", "ML-DSA-44"] < CROSS_SIGNATURE


@pytest.mark.usefixtures("namespaces")
def test_two_engines_run_side_by_side():
    ours, theirs = measured(
        f'algorithms = "{CROSS}"\nstacks.ours.cross = {{}}\nstacks.theirs.cross.engine = "liboqs"'
    )
    assert "engine=native" in ours.software.providers["cross"]
    assert theirs.software.backend == "liboqs"
    assert received(ours) == pytest.approx(received(theirs), abs=10)


@pytest.mark.parametrize(
    ("provider", "cause"),
    [
        ("absent = {}", r"cannot load the provider absent: .*absent\.so.*No such file"),
        ('absent.module = "absent.so"', r"absent\.so, is not a file"),
        (f"text.module = '{__file__}'", "cannot load the provider text: .*invalid ELF header"),
        ('cross.engine = "steam"', "cross refused its settings .*choose native or liboqs"),
        ('cross.engin = "liboqs"', "provider cross has no setting engin; did you mean engine"),
    ],
)
def test_a_provider_that_does_not_load_stops_the_run(provider, cause):
    with pytest.raises(CrosstlsError, match=cause):
        schedule_of(f'algorithms = "mldsa44"\nstacks.mine.{provider}')
