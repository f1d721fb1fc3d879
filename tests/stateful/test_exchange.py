"""Other implementations accept our signatures, and we accept theirs."""

import pyhsslms
import pytest

from engines.exhaustive import exhaustive_only
from stateful import cases
from stateful.model import HSS, LMS_HASHES, XMSS_SETS, be, named

UNAVAILABLE = 3
# liboqs has XMSS^MT for these two hashes only.
MULTI_TREE = ("XMSSMT-SHA2_20/4_256", "XMSSMT-SHAKE_20/4_256")
LIBOQS_SETS = [
    *(f"LMS_SHA256_H5_W{width}" for width in (1, 2, 4, 8)),
    *MULTI_TREE,
    pytest.param("LMS_SHA256_H5_W8_H5_W8", marks=pytest.mark.slow),
    pytest.param("XMSS-SHA2_10_192", marks=pytest.mark.slow),
    *(
        pytest.param(name, marks=exhaustive_only)
        for name in (
            "LMS_SHA256_H10_W4_H5_W8",
            "XMSSMT-SHA2_60/12_256",
            *(it.name for it in XMSS_SETS if it.height == 10 and it.name != "XMSS-SHA2_10_192"),
        )
    ),
]


@pytest.mark.parametrize("name", LIBOQS_SETS)
def test_signatures_pass_both_ways_with_liboqs(native, name):
    if not native.path("exchange").exists():
        pytest.skip("built without liboqs")
    done = native.attempt("exchange", name)
    if done.returncode == UNAVAILABLE:
        pytest.skip("this liboqs makes no stateful signatures")
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("hash_name", LMS_HASHES)
def test_pyhsslms_verifies_our_signatures(libstateful, hash_name):
    for levels in ("H5/W8", "H10/W1,H5/W2,H5/W4"):
        params = named(f"{hash_name}:{levels}")
        seed, message = cases.inputs_for(params)
        key, signatures = libstateful.sign(params, seed, [0, 2**params.height - 1], message)
        theirs = pyhsslms.HssPublicKey.deserialize(key)
        for signature in signatures:
            assert theirs.verify(message, signature)
            assert not theirs.verify(message + b".", signature)


@pytest.mark.parametrize("row", range(len(LMS_HASHES)))
def test_we_verify_the_signatures_of_pyhsslms(libstateful, row):
    key = pyhsslms.HssPrivateKey(levels=2, lms_type=be(5 + 5 * row), lmots_type=be(1 + 4 * row))
    assert libstateful.verify(HSS, key.publicKey().serialize(), key.sign(b"hi"), b"hi") == "OK"
