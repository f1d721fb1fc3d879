"""`crosstls.signatures`, as a program uses it."""

import array
import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from commands import run_tool
from cross.sets import SETS
from crosstls.signatures import (
    InvalidSignature,
    PrivateKey,
    PublicKey,
    UnsupportedAlgorithm,
    schemes,
)

NAME = "CROSSrsdp128fast"


@pytest.fixture(scope="module")
def key(build_dir):
    return PrivateKey.generate(NAME)


@pytest.mark.parametrize("params", SETS.values(), ids=lambda params: params.name)
def test_every_set_signs_and_verifies(build_dir, params):
    key = PrivateKey.generate(params.name)
    signature = key.sign(b"data")
    assert len(signature) == key.scheme.signature_bytes == params.sig_bytes
    public = PublicKey.from_public_bytes(key.scheme, key.public_key().public_bytes_raw())
    public.verify(signature, b"data")
    with pytest.raises(InvalidSignature):
        public.verify(signature, b"date")


def test_the_schemes_are_those_of_every_engine_that_signs_without_a_state():
    names = [each.name for each in schemes()]
    assert sorted(names[:18]) == sorted(SETS)
    assert [name[:7] for name in names if name[0] in "Ss"] == ["SLH-DSA"] * 12 + ["sphincs"] * 12
    assert not [name for name in names if name.startswith(("HSS", "XMSS", "ML-KEM"))]


def test_given_randomness_gives_the_same_signature(key):
    coins = bytes(key.scheme.randomness_bytes)
    assert len({key.sign(b"data", hazardous_randomness=coins) for _ in range(2)}) == 1
    with pytest.raises(ValueError, match="48 bytes, not 47"):
        key.sign(b"data", hazardous_randomness=coins[1:])


def test_keys_and_signatures_are_fresh(key):
    assert PrivateKey.generate(NAME).public_key() != key.public_key()
    assert key.sign(b"data")[:32] != key.sign(b"data")[:32]


def test_raw_bytes_give_the_same_key(key):
    again = PrivateKey.from_private_bytes(
        " cross-rsdp-128-FAST", bytearray(key.private_bytes_raw())
    )
    assert {again.public_key()} == {key.public_key()}
    # The three sets of one shape have the same keys.
    other = PublicKey.from_public_bytes("CROSSrsdp128small", key.public_key().public_bytes_raw())
    assert other != key.public_key()


@pytest.mark.parametrize("data", [b"", b"\0a", bytearray(b"ab"), memoryview(array.array("I", [7]))])
def test_any_contiguous_bytes_are_signed_whole(key, data):
    key.public_key().verify(bytearray(key.sign(data)), bytes(data))


def test_damaged_signatures_are_invalid(key):
    good = key.sign(b"data")
    for bad in (b"", good[:-1], good + b"\0", bytes([good[0] ^ 1]) + good[1:]):
        with pytest.raises(InvalidSignature):
            key.public_key().verify(bad, b"data")


def test_bad_arguments_name_their_cause(key):
    with pytest.raises(UnsupportedAlgorithm, match="CROSSrsdp128fats"):
        PrivateKey.generate("CROSSrsdp128fats")
    with pytest.raises(ValueError, match="32 bytes, not 31"):
        PrivateKey.from_private_bytes(NAME, bytes(31))
    with pytest.raises(ValueError, match="canonical"):
        PublicKey.from_public_bytes(NAME, b"\xff" * key.scheme.public_key_bytes)
    for wrong in ("text", None, 32):
        with pytest.raises(TypeError):
            key.sign(wrong)
        with pytest.raises(TypeError):
            PrivateKey.from_private_bytes(NAME, wrong)
        with pytest.raises(TypeError):
            key.public_key().verify(wrong, b"data")


def test_a_secret_leaves_only_on_request(key):
    assert repr(key) == f"<PrivateKey {NAME}>"
    assert copy.copy(key) is copy.deepcopy(key) is key
    with pytest.raises(TypeError, match="raw bytes"):
        pickle.dumps(key)


def test_a_scheme_is_copied_and_sent_to_another_process():
    assert copy.deepcopy(schemes()) == [copy.copy(each) for each in schemes()] == schemes()
    script = """
import pickle, sys
from crosstls.signatures import PrivateKey
for scheme in pickle.load(sys.stdin.buffer):
    print(len(PrivateKey.generate(scheme).sign(b"")))
"""
    sent = [schemes()[0], schemes()[-1]]
    printed = run_tool(sys.executable, "-c", script, input=pickle.dumps(sent), text=False)
    assert list(map(int, printed.split())) == [each.signature_bytes for each in sent]


def test_threads_share_a_key(key):
    messages = [bytes([n]) for n in range(32)]
    with ThreadPoolExecutor(4) as pool:
        signatures = list(pool.map(key.sign, messages))
        list(pool.map(key.public_key().verify, signatures, messages))
    assert len({each[:32] for each in signatures}) == len(messages)


@pytest.mark.parametrize("operation", ["sign", "verify"])
def test_other_threads_run_meanwhile(key, operation):
    """With a switch interval of an hour, only a call that releases the GIL lets `other` end."""
    signature, public = key.sign(b"data"), key.public_key()
    call = {"sign": lambda: key.sign(b"data"), "verify": lambda: public.verify(signature, b"data")}
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(3600)
    try:
        other.start()
        go.set()
        for _ in range(10_000):
            call[operation]()
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()
