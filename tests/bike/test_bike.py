"""What the conformance suite cannot know: liboqs's answers, the decoder's limit, and bad keys."""

import hashlib

import pytest

from bike.answers import ANSWERS, RANDOMNESS, SEED
from conformance.subjects import SUBJECTS
from crosstls import kems
from engines.exhaustive import usually

BIKE = SUBJECTS["bike"]
NOT_IN_LIBOQS = 77
each_set = pytest.mark.parametrize("name", ANSWERS)


def divided(dividend, divisor, r):
    """The quotient modulo x^r - 1, by Euclid's algorithm."""
    a, b, over_a, over_b = divisor, 1 << r | 1, dividend, 0
    while a != 1:
        shift = a.bit_length() - b.bit_length()
        if shift < 0:
            a, b, over_a, over_b, shift = b, a, over_b, over_a, -shift
        a, over_a = a ^ b << shift, over_a ^ over_b << shift
    return over_a % (1 << r) ^ over_a >> r


@each_set
def test_known_answers_and_noise_at_the_decoders_limit(name):
    answer = ANSWERS[name]
    element = (answer.r + 7) // 8
    key_bytes = 8 * answer.d + 3 * element + 32
    for backend in BIKE.backends():

        def exchange(change=0, backend=backend):
            given = SEED + RANDOMNESS + change.to_bytes(element, "little")
            out = BIKE.native.run("exchange", name, backend, stdin=given)
            return out[:key_bytes], out[key_bytes:-32], out[-32:-24].hex()

        key, ciphertext, secret = exchange()
        digests = [hashlib.sha256(each).hexdigest()[:16] for each in (key, ciphertext)]
        assert [*digests, secret] == [answer.secret_key, answer.ciphertext, answer.secret]
        h0 = int.from_bytes(key[8 * answer.d :][:element], "little")
        for weight, expected in answer.noisy.items():
            noise = sum(1 << j * j % answer.r for j in range(weight))
            assert exchange(divided(noise, h0, answer.r))[2] == expected


@each_set
def test_keys_ciphertexts_and_secrets_equal_liboqss(name):
    if not BIKE.native.path("liboqs").exists():
        pytest.skip("this build has no liboqs")
    done = BIKE.native.attempt("liboqs", name, str(usually(4, 500)))
    if done.returncode == NOT_IN_LIBOQS:
        pytest.skip("this liboqs has no BIKE")
    assert done.returncode == 0, done.stderr.decode()


def flipped(data, byte, bit=0):
    return data[:byte] + bytes([data[byte] ^ 1 << bit]) + data[byte + 1 :]


@each_set
def test_unused_bits_and_a_key_whose_parts_disagree_are_refused(name):
    answer = ANSWERS[name]
    element, lists = (answer.r + 7) // 8, 8 * answer.d
    key = kems.PrivateKey.from_seed_bytes(name, SEED)
    for part in 0, lists // 2, lists, lists + element, lists + 2 * element:
        with pytest.raises(ValueError, match="key"):
            kems.PrivateKey.from_private_bytes(name, flipped(key.private_bytes_raw(), part))
    public = key.public_key()
    with pytest.raises(ValueError, match="key"):
        kems.PublicKey.from_public_bytes(name, flipped(public.public_bytes_raw(), element - 1, 7))
    with pytest.raises(ValueError, match="ciphertext"):
        key.decapsulate(flipped(public.encapsulate()[1], element - 1, 7))
