"""What verification must refuse."""

import functools
import itertools
import random

import numpy as np
import pytest

from cross.library import OK, SIGNATURE, Scheme
from cross.model import Signer, pack
from cross.sets import BOTH_FIELDS, EACH_SHAPE, SETS
from engines.builds import in_parallel
from engines.exhaustive import usually

SOME = [*EACH_SHAPE, *BOTH_FIELDS, "CROSSrsdp256small"]


def check_tampering(build, backend, strides, *mode):
    def rejected(name):
        return int(build.run("tampering", name, str(strides[name]), *mode, backend=backend))

    for name, count in zip(strides, in_parallel(rejected, strides), strict=True):
        assert count > SETS[name].sig_bytes // strides[name]


def test_changed_padding_and_spare_bits_are_rejected(native, backend):
    check_tampering(native, backend, dict.fromkeys(usually(SOME, SETS), 99999))


def test_a_stream_rejects_a_changed_byte(native):
    check_tampering(native, "", dict.fromkeys(usually(SOME, SETS), 9973), "streamed")


@pytest.mark.slow
def test_a_stream_rejects_any_changed_entry(native):
    """No entry of a signature has fewer than 16 bytes."""
    closely = usually(BOTH_FIELDS, [name for name in SETS if "128" in name])
    strides = dict.fromkeys(usually(SOME, SETS), 997) | dict.fromkeys(closely, 15)
    check_tampering(native, "", strides, "streamed")


@pytest.mark.slow
def test_changed_padding_is_rejected_on_other_cpus(foreign):
    check_tampering(*foreign, dict.fromkeys(BOTH_FIELDS, 99999))


def test_bad_lengths_arguments_and_keys_are_refused(native, backend):
    native.run("bad_input", backend=backend)


@pytest.mark.slow
def test_bad_lengths_arguments_and_keys_are_refused_on_other_cpus(foreign):
    build, backend = foreign
    build.run("bad_input", backend=backend)


def with_spare_bit(vector, bits):
    packed = pack(vector, bits)
    spare = len(vector) * bits % 8 != 0
    return packed[:-1] + bytes([packed[-1] | spare << 7])


def with_modulus_for_zero(vector, bits):
    return pack(np.where(vector == 0, {3: 7, 7: 127, 9: 509}[bits], vector), bits)


@functools.cache
def dishonest_signature(name, field, encode):
    """One whose hashes are all consistent, so that only the check of the encoding can refuse it."""
    params, rng = SETS[name], random.Random(name)
    signer = Signer(params, rng.randbytes(2 * params.seed_bytes))
    changed = []

    def spy(vector, bits):
        changed.append(encode(vector, bits) != pack(vector, bits))
        return encode(vector, bits)

    for _ in itertools.repeat(None, 500):
        randomness = rng.randbytes(3 * params.seed_bytes)
        signature, answered = signer.sign(b"message", randomness, **{field: spy})
        if answered and (changed[-1] or encode is pack):
            return signature, b"message", signer.public_key
    raise AssertionError("the dishonest round was never opened")


@pytest.mark.parametrize("name", ["CROSSrsdp128fast", "CROSSrsdpg128fast"])
@pytest.mark.parametrize("field", ["pack_y", "pack_v"])
@pytest.mark.parametrize(
    ("encode", "status"),
    [(pack, OK), (with_spare_bit, SIGNATURE), (with_modulus_for_zero, SIGNATURE)],
)
def test_only_canonical_responses_verify(libcross_on, backend, name, field, encode, status):
    scheme = Scheme(libcross_on(backend), name)
    assert scheme.verify(*dishonest_signature(name, field, encode)) == status
    assert scheme.verify_streamed(*dishonest_signature(name, field, encode)) == status


@functools.cache
def largest_covers(leaves):
    """Entry a is the largest cover of a subtree that has a answered leaves."""
    if leaves == 1:
        return np.array([1, 0])
    split = 1 << (leaves - 1).bit_length() - 1
    left, right = largest_covers(split), largest_covers(leaves - split)
    best = np.zeros(leaves + 1, int)
    for answered, cover in enumerate(left):
        window = best[answered : answered + len(right)]
        np.maximum(window, cover + right, out=window)
    best[0] = 1
    return best


@pytest.mark.parametrize("name", [name for name in SETS if not name.endswith("fast")])
def test_no_challenge_has_a_cover_longer_than_the_signature_holds(name):
    params = SETS[name]
    assert largest_covers(params.t)[params.t - params.w] <= params.tree_nodes
