"""The bytes are right: by published vectors, by a plain model, and on every back end."""

import json

import pytest

from engines.builds import FOREIGN_HASHING
from engines.exhaustive import EXHAUSTIVE
from stateful import cases
from stateful.model import HSS, LMS_HASHES, LMS_SETS, XMSS_SETS, named


def tallest_tree(params):
    if params.scheme == HSS:
        return max(height for height, _ in params.levels)
    return params.height // params.layers


@pytest.mark.parametrize("file", ["rfc8554", "rfc9858", "xmss"])
def test_the_published_signatures_verify(libstateful, shared, file):
    vectors = json.loads((shared / f"stateful/vectors/{file}.json").read_text())
    assert vectors
    for vector in vectors:
        scheme = named(vector["name"]).scheme if file == "xmss" else HSS
        key, signature, message = (
            bytes.fromhex(vector[part]) for part in ("public_key", "signature", "message")
        )
        assert libstateful.verify(scheme, key, signature, message) == "OK", vector["name"]
        assert libstateful.verify(scheme, key, signature, message + b".") == "SIGNATURE"


@pytest.mark.parametrize(
    "sets",
    [
        pytest.param(LMS_SETS, id="lms"),
        pytest.param([it for it in XMSS_SETS if it.layers <= 2], id="xmss"),
        pytest.param([it for it in XMSS_SETS if it.layers > 2], id="deep", marks=pytest.mark.slow),
    ],
)
def test_every_set_verifies_the_models_signature_and_has_its_sizes(libstateful, sets):
    for params in sets:
        seed, message = cases.inputs_for(params)
        key, signature = params.sign(seed, 2**params.height * 5 // 7, message, sparse=True)
        assert libstateful.verify(params.scheme, key, signature, message) == "OK", params.name

        parsed = libstateful.parse(params.scheme, params.name)
        info = libstateful.inspect(params.scheme, key)
        assert parsed.name.decode() == info.name.decode() == params.name
        assert parsed.signature_bytes == info.max_signature_bytes == len(signature)
        assert (parsed.public_key_bytes, parsed.seed_bytes) == (len(key), len(seed))
        assert parsed.signatures == 2**params.height


def test_the_longest_hss_signature_is_as_long_as_its_key_allows(libstateful):
    params = named(",".join(["H25/W1"] * 8))
    key, signature = params.sign(bytes(48), 2**200 - 1, b"", sparse=True)
    assert libstateful.verify(HSS, key, signature, b"") == "OK"
    assert libstateful.inspect(HSS, key).max_signature_bytes == len(signature) == 74988


@pytest.mark.parametrize("hash_name", LMS_HASHES)
def test_hss_signs_as_the_model_does(libstateful, hash_name):
    params, indexes = named(f"{hash_name}:H5/W1,H5/W2,H5/W1"), [1023, 1024, 1025]
    seed, message = cases.inputs_for(params)
    key, signatures = libstateful.sign(params, seed, indexes, message)
    assert [(key, it) for it in signatures] == [params.sign(seed, i, message) for i in indexes]


def test_xmss_signs_as_the_model_does_far_into_a_key(libstateful):
    params, index = named("XMSSMT-SHA2_20/4_192"), 0xB5A3D
    seed, message = cases.inputs_for(params)
    key, (signature,) = libstateful.sign(params, seed, [index], message)
    assert (key, signature) == params.sign(seed, index, message)


def affordable(params):
    """The sets that are left out differ from these only in their heights."""
    if EXHAUSTIVE:
        return tallest_tree(params) <= (15 if params.scheme == HSS else 10) or params.name in (
            "XMSS-SHA2_16_256",
            "SHA256-192:H20/W1",
        )
    return params.height == 5 or (params.height, tallest_tree(params)) == (20, 5)


@pytest.mark.parametrize("sets", [LMS_SETS, XMSS_SETS], ids=["lms", "xmss"])
def test_each_set_signs_at_its_last_index(libstateful, sets):
    for params in filter(affordable, sets):
        seed, message = cases.inputs_for(params)
        key, (signature,) = libstateful.sign(params, seed, [2**params.height - 1], message)
        assert libstateful.verify(params.scheme, key, signature, message) == "OK", params.name


def test_the_kernels_of_every_back_end_agree_with_the_model(native, backend):
    cases.check_kernels(native, backend)


@pytest.mark.slow
@pytest.mark.parametrize("foreign", FOREIGN_HASHING)
def test_arm_and_big_endian_cpus_agree_too(engine, foreign):
    cases.check_kernels(engine.foreign(foreign, "kernels"), foreign)
