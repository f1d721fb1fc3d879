"""Schemes that are a shared library with NIST's signature API."""

import ctypes.util
from pathlib import Path

import pytest

from crosstls.base.errors import ProbeError
from crosstls.measure.catalog.libraries import examine
from crosstls.results.store import difference
from harness.plans import BRIEF, NO_DELAY, measured, received, results_of, schedule_of

PATIENT = 120


def plan(*chains, **libraries):
    lines = (f"schemes.{name}.library = '{path}'\n" for name, path in libraries.items())
    return f"algorithms = {list(chains)}\n{''.join(lines)}"


@pytest.mark.parametrize(
    ("habit", "signature"), [("PLAIN", 48), ("MESSAGE_FIRST", 48), ("MESSAGE_INSIDE", 55)]
)
def test_sizes_are_learnt_even_from_a_key_that_ends_in_zero(library, habit, signature):
    found = examine(library(habit), PATIENT)
    assert (found.public_key, found.secret_key, found.signature) == (40, 40, signature)


@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        ("NO_OPEN", "it does not export crypto_sign_open$"),
        ("UNRESOLVED", "it does not load: .*undefined symbol: missing_helper"),
        ("REJECTS_ALL", "its signature does not verify"),
        ("ACCEPTS_ALL", "accepts a changed message"),
        ("MESSAGE_HIDDEN", "does not hold the message"),
        ("TALKATIVE", "it prints to standard output"),
        ("CRASH_IN_KEYPAIR", "it crashed in crypto_sign_keypair: Segmentation fault"),
        ("FRAME_MIB=1500", "crypto_sign_keypair overflows a stack of 1 GiB"),
        ("FRAME_MIB=5000", "crypto_sign_keypair overflows a stack of 1 GiB"),
    ],
)
def test_a_fault_is_named(library, habit, cause):
    with pytest.raises(ProbeError, match=cause):
        examine(library(habit), PATIENT)


def test_a_file_that_is_no_library_is_named():
    with pytest.raises(ProbeError, match="invalid ELF header"):
        examine(Path(__file__), PATIENT)


@pytest.mark.slow
def test_a_hang_is_named(library):
    with pytest.raises(ProbeError, match="it hangs in crypto_sign,"):
        examine(library("HANG_IN_SIGN"), 3)


def test_libraries_make_real_handshakes(namespaces, build_dir, library):
    libraries = {
        "lamport": build_dir / "examples/liblamport.so",
        "inside": library("MESSAGE_INSIDE"),
        "first": library("MESSAGE_FIRST"),
    }
    example, _, _ = measured(plan("lamport", "lamport/inside/inside", "first", **libraries))
    assert 0 < received(example) - (3 * 8192 + 2 * 16_384) < 2500


def test_a_library_runs_its_own_functions_on_a_large_stack(namespaces, library):
    habits = {"names": "OWN_NAMES", "frames": "FRAME_MIB=200", "generator": "OWN_GENERATOR"}
    libraries = {name: library(habit) for name, habit in habits.items()}
    results = outcomes(BRIEF + NO_DELAY + "clients = 3\n" + plan(*libraries, **libraries))
    assert {name: each.reason for name, each in results.items()} == dict.fromkeys(habits, "")


@pytest.mark.slow
def test_libsodium_is_such_a_library(namespaces):
    if not (name := ctypes.util.find_library("sodium")):
        pytest.skip("libsodium is not installed")
    path = next(Path("/usr/lib").glob(f"**/{name}"))
    ours, sodium = measured(plan("ed25519", "sodium", sodium=path))
    assert received(sodium) == pytest.approx(received(ours), abs=60)


def outcomes(text):
    schedule = schedule_of(text)
    return {each.cell.leaf: each for each in (*schedule.skipped, *results_of(schedule))}


def test_a_broken_library_fails_its_own_cells_only(namespaces, library):
    libraries = {"early": library("REJECTS_ALL"), "late": library("CRASH_IN_HANDSHAKE")}
    results = outcomes(BRIEF + NO_DELAY + plan("ed25519", *libraries, **libraries))
    statuses = {name: each.status for name, each in results.items()}
    assert statuses == {"early": "failed", "late": "failed", "Ed25519": "ok"}
    assert "its signature does not verify" in results["early"].reason
    assert "the server died" in results["late"].reason


@pytest.mark.slow
@pytest.mark.alone
def test_a_library_that_hangs_later_fails_its_own_cells_only(namespaces, library):
    libraries = {"ca": library("HANG_IN_CERTIFICATE"), "peer": library("HANG_IN_HANDSHAKE")}
    brief = BRIEF.replace("timeout = 200", "timeout = 2")
    results = outcomes(brief + NO_DELAY + plan("ed25519", *libraries, **libraries))
    assert results["Ed25519"].status == "ok"
    assert "the library of ca hangs" in results["ca"].reason
    assert "the client timed out: one step of a handshake" in results["peer"].reason


def test_a_run_does_not_resume_with_another_library(library, tmp_path):
    def run_of(habit):
        (tmp_path / "lib.so").write_bytes(library(habit).read_bytes())
        return schedule_of(plan("mine", mine=tmp_path / "lib.so")).run

    first = run_of("PLAIN")
    assert first.algorithms["mine"].plugin == "library"
    assert "libraries" in difference(first, run_of("MESSAGE_FIRST"))
