"""Bad input is refused, and touches no memory that it should not."""

import pytest

from engines.exhaustive import EXHAUSTIVE
from stateful import cases
from stateful.library import RefusedError
from stateful.model import HSS, XMSS, XMSSMT, LmsTree, be, named


def test_damaged_signatures_keys_caches_and_arguments(native):
    native.run("bad_input", "1" if EXHAUSTIVE else "37")


@pytest.mark.slow
def test_the_same_under_sanitizers(engine, libstateful):
    build = engine.sanitized("bad_input", "kernels", "schedule")
    build.run("bad_input", "499")
    build.run("schedule", "threads")
    for backend in libstateful.backends():
        cases.check_kernels(build, backend)
    if EXHAUSTIVE:
        build.run("schedule", "pace")


def is_known(libstateful, scheme, head):
    with pytest.raises(RefusedError, match=r"^KEY_(TYPE|LENGTH)$") as refusal:
        libstateful.inspect(scheme, head + bytes(200))
    return str(refusal.value) == "KEY_LENGTH"


def test_only_the_assigned_type_codes_are_known(libstateful):
    codes = [*range(70), 257, 2**31 + 5, 2**32 - 1]
    for scheme, count in ((XMSS, 21), (XMSSMT, 56)):
        known = [code for code in codes if is_known(libstateful, scheme, be(code))]
        assert known == list(range(1, count + 1))
    levels = [code for code in codes if is_known(libstateful, HSS, be(code) + be(5) + be(1))]
    assert levels == list(range(1, 9))
    pairs = {
        (a, b) for a in codes for b in codes if is_known(libstateful, HSS, be(1) + be(a) + be(b))
    }
    assert pairs == {
        (5 + 5 * row + h, 1 + 4 * row + w) for row in range(4) for h in range(5) for w in range(4)
    }


def test_an_index_past_the_last_is_refused_though_its_hashes_agree(libstateful):
    params = named("XMSSMT-SHA2_20/4_256")
    key, signature = params.sign(bytes(96), 2**20 + 9, b"", sparse=True)
    assert libstateful.verify(XMSSMT, key, signature, b"") == "SIGNATURE"

    tree = LmsTree("SHA256", 5, 1, bytes(32), bytes(16), only=32 + 9)
    key = be(1) + tree.type + tree.ots_type + tree.name + tree.node(5, 1)
    assert libstateful.verify(HSS, key, be(0) + tree.sign(32 + 9, b""), b"") == "SIGNATURE"


@pytest.mark.parametrize(
    ("hash_name", "ots_type", "verdict"),
    [
        ("SHA256", 1, "OK"),
        ("SHAKE256", 9, "SIGNATURE"),
        ("SHA256", 9, "SIGNATURE"),
        ("SHA256", 0, "SIGNATURE"),
    ],
)
def test_a_well_signed_lower_key_needs_the_same_hash(libstateful, hash_name, ots_type, verdict):
    top = LmsTree("SHA256", 5, 1, bytes(32), bytes(16), only=0)
    lower = LmsTree(hash_name, 5, 1, b"s" * 32, b"i" * 16, only=0)
    lower.ots_type = be(ots_type)
    signature = be(1) + top.sign(0, lower.public_key()) + lower.public_key() + lower.sign(0, b"")
    assert libstateful.verify(HSS, be(2) + top.public_key(), signature, b"") == verdict


def test_an_unknown_back_end_in_the_environment_is_refused(native):
    done = native.attempt("bad_input", "1", STATEFUL_BACKEND="mmx")
    assert done.returncode != 0
    assert b"stateful_signer_new" in done.stderr
