"""The whole core, through its ports, while every port stalls at random."""

import random
from types import SimpleNamespace

import pytest

from accelerator import slides
from accelerator.core import Command, Status
from cross import test_rejection as rejection
from cross.known_answers import official, requests
from cross.model import pack
from cross.sets import SETS
from engines.exhaustive import EXHAUSTIVE
from hardware.conftest import CHOSEN

pytestmark = pytest.mark.slow

STALLS = 30
# The dishonest signer knows only flat trees. The three sets of a code decode with the same logic.
FLAT = [name for name in CHOSEN or SETS if name.endswith("fast" if CHOSEN else "128fast")]


@pytest.fixture
def signed(core):
    rng, params = random.Random(core.software.name), SETS[core.software.name]
    secret_key, randomness = rng.randbytes(params.sk_bytes), rng.randbytes(3 * params.seed_bytes)
    message = rng.randbytes(130)
    return SimpleNamespace(
        params=params,
        secret_key=secret_key,
        randomness=randomness,
        public_key=core.software.public_key(secret_key),
        message=message,
        signature=core.software.sign(secret_key, message, randomness),
    )


def verify(core, signed, **changes):
    fields = SimpleNamespace(**vars(signed) | changes)
    packets = (fields.public_key, fields.message, fields.signature)
    result = core.run(Command.VERIFY, *packets, stalls=STALLS)
    assert result.packets == []
    return result.status


def flipped(data, offset, bit):
    return data[:offset] + bytes([data[offset] ^ 1 << bit]) + data[offset + 1 :]


def test_known_answers(core):
    name = core.software.name
    records, answers = requests(SETS[name].seed_bytes), official(name)
    for number in range(100) if EXHAUSTIVE else (0, 1, 2, 50, 99):
        _, message, secret_key, randomness = records[number]
        keys = core.run(Command.GENERATE, randomness=secret_key, stalls=STALLS)
        signing = core.run(Command.SIGN, secret_key, message, randomness=randomness, stalls=STALLS)
        (public_key, same), (signature,) = keys.packets, signing.packets
        assert (keys.status, signing.status, same) == (Status.OK, Status.OK, secret_key)
        assert public_key + signature == answers[number], number
        verdict = core.run(Command.VERIFY, public_key, message, signature, stalls=STALLS)
        assert verdict.status == Status.OK, number


@pytest.mark.parametrize(("length", "stalls"), [(0, 0), (8, 95), (166, 60), (100_000, 5)])
def test_a_message_of_any_length_at_any_pace(core, signed, length, stalls):
    message = random.Random(length).randbytes(length)
    signature = core.software.sign(signed.secret_key, message, signed.randomness)
    packets = (signed.secret_key, message)
    result = core.run(Command.SIGN, *packets, randomness=signed.randomness, stalls=stalls)
    assert (result.status, result.packets) == (Status.OK, [signature])
    result = core.run(Command.VERIFY, signed.public_key, message, signature, stalls=stalls)
    assert result.status == Status.OK


def test_a_change_in_any_field_is_rejected(core, signed):
    params, rng = signed.params, random.Random(1)
    size = params.seed_bytes
    lengths = [2 * size] * 3 + [params.tree_nodes * size, params.tree_nodes * 2 * size]
    lengths.append((params.t - params.w) * 2 * size)
    lengths.append(params.sig_bytes - sum(lengths))
    start = 0
    for length in lengths:
        # With trees, the last bytes of the path and the proof are padding.
        for offset in (start, start + rng.randrange(length), start + length - 1):
            changed = flipped(signed.signature, offset, rng.randrange(8))
            assert verify(core, signed, signature=changed) == Status.SIGNATURE, offset
        start += length
    for fill in (b"\0", b"\xff"):
        assert verify(core, signed, signature=fill * params.sig_bytes) == Status.SIGNATURE
    assert verify(core, signed, message=signed.message + b"\0") == Status.SIGNATURE
    assert verify(core, signed, public_key=flipped(signed.public_key, 0, 0)) == Status.SIGNATURE
    assert verify(core, signed) == Status.OK


def test_wrong_lengths_are_named_and_the_next_command_works(core, signed):
    def wrong(data):
        return b"", data[:-8], data[:-1], data + b"\0", data + bytes(64)

    for signature in wrong(signed.signature):
        assert verify(core, signed, signature=signature) == Status.SIGNATURE_LENGTH
    for public_key in wrong(signed.public_key):
        assert verify(core, signed, public_key=public_key) == Status.KEY_LENGTH
    for secret_key in wrong(signed.secret_key):
        for message in (b"", signed.message):
            result = core.run(Command.SIGN, secret_key, message, randomness=signed.randomness)
            assert (result.status, result.packets) == (Status.KEY_LENGTH, [])
    assert core.run(3).status == Status.OPERATION
    assert verify(core, signed) == Status.OK


def test_a_public_key_must_be_canonical(core, signed):
    params, key = signed.params, signed.public_key
    start = params.sk_bytes
    unreduced = key[:start] + b"\xff\xff" + key[start + 2 :]
    assert verify(core, signed, public_key=unreduced) == Status.KEY_ENCODING
    assert (params.n - params.k) * params.p.bit_length() % 8 != 0
    assert verify(core, signed, public_key=flipped(key, len(key) - 1, 7)) == Status.KEY_ENCODING


@pytest.mark.parametrize("core", FLAT, indirect=True)
@pytest.mark.parametrize("field", ["pack_y", "pack_v"])
def test_a_response_must_be_canonical_even_if_the_hashes_agree(core, field):
    params = SETS[core.software.name]
    length, q = (params.n, params.p) if field == "pack_y" else (params.m or params.n, params.z)
    encodings = {pack: Status.OK, rejection.with_modulus_for_zero: Status.SIGNATURE}
    if length * q.bit_length() % 8:
        encodings[rejection.with_spare_bit] = Status.SIGNATURE
    for encode, status in encodings.items():
        signature, message, key = rejection.dishonest_signature(params.name, field, encode)
        assert core.run(Command.VERIFY, key, message, signature, stalls=STALLS).status == status


def test_it_needs_fewer_cycles_than_the_slides(core, signed):
    theirs = slides.load()[core.software.name].cycles
    packets = (signed.secret_key, signed.message)
    assert core.run(Command.SIGN, *packets, randomness=signed.randomness).cycles < theirs.sign
    packets = (signed.public_key, signed.message, signed.signature)
    assert core.run(Command.VERIFY, *packets).cycles < theirs.verify
