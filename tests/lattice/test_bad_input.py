"""What the standards refuse, and the edges that NIST's vectors miss."""

import hashlib
from dataclasses import dataclass

import pytest

from lattice.asking import (
    CONTEXT_LENGTH,
    INTERNAL,
    KEMS,
    KEY,
    KEY_LENGTH,
    LENGTH,
    PURE,
    SIGNATURE,
    SIGNATURES,
    ask,
    expect,
    key_pair,
)

Q = 8380417


def with_field(data, index, bits, value):
    number = int.from_bytes(data, "little") & ~((1 << bits) - 1 << index * bits)
    return (number | value << index * bits).to_bytes(len(data), "little")


def flipped(data, at):
    return with_field(data, at, 8, data[at] ^ 1)


def pack(values, bits):
    number = sum(value << bits * i for i, value in enumerate(values))
    return number.to_bytes(len(values) * bits // 8, "little")


@pytest.mark.parametrize("name", KEMS)
def test_malformed_kem_keys_are_refused(native, backends, name):
    ek, dk = key_pair(native, name)
    s, z, count = dk[: len(ek) - 32], dk[-32:], (len(ek) - 32) * 8 // 12

    def joined(s, ek):
        return s + ek + hashlib.sha3_256(ek).digest() + z

    cases = [(("check", name, dk), [])]
    for index in (*range(33), 255, 256, count - 1):
        for value in (3329, 4095):
            past = with_field(ek, index, 12, value)
            cases.append((("encapsulate", name, past, z), KEY))
            cases.append((("decapsulate", name, joined(s, past), b""), KEY))
            cases.append(
                (("decapsulate", name, joined(with_field(s, index, 12, value), ek), b""), KEY)
            )
    for at in (len(dk) - 65, *range(len(dk) - 64, len(dk) - 32)):
        cases.append((("decapsulate", name, flipped(dk, at), b""), KEY))
    # A wrong s loads, as far as the length of the ciphertext, and fails only the trial.
    wrong = joined(with_field(s, 0, 12, 3328), ek)
    cases += [(("decapsulate", name, wrong, b""), LENGTH), (("check", name, wrong), KEY)]
    cases += [(("encapsulate", name, it, z), KEY_LENGTH) for it in (ek[:-1], ek + b"\0", b"")]
    cases += [(("check", name, it), KEY_LENGTH) for it in (dk[:-1], dk + b"\0")]
    expect(native, backends, cases)


@pytest.mark.parametrize("name", KEMS)
def test_a_change_anywhere_in_a_ciphertext_gives_the_rejection_secret(native, backends, name):
    ek, dk = key_pair(native, name)
    [[ciphertext, secret]] = ask(native, [("encapsulate", name, ek, bytes(32))])
    cases = [(("decapsulate", name, dk, ciphertext), [secret])]
    for at in (*range(0, len(ciphertext), 7), len(ciphertext) - 1):
        changed = flipped(ciphertext, at)
        rejection = hashlib.shake_256(dk[-32:] + changed).digest(32)
        cases.append((("decapsulate", name, dk, changed), [rejection]))
    cases += [
        (("decapsulate", name, dk, it), LENGTH) for it in (ciphertext[:-1], ciphertext + b"0")
    ]
    expect(native, backends, cases)


@dataclass(frozen=True)
class Set:
    name: str
    rows: int
    columns: int
    eta: int
    beta: int
    mask_bits: int
    steps: int
    omega: int
    challenge_bytes: int

    def first_column(self):
        """The matrix of an all-zero key, transformed back."""
        for row in range(self.rows):
            stream = hashlib.shake_128(bytes(33) + bytes([row])).digest(900)
            words = (int.from_bytes(stream[i : i + 3], "little") % 2**23 for i in range(0, 900, 3))
            f, m = [word for word in words if word < Q][:256], 255
            for half in (1, 2, 4, 8, 16, 32, 64, 128):
                for start in range(0, 256, 2 * half):
                    w, m = pow(1753, int(f"{m:08b}"[::-1], 2), Q), m - 1
                    for j in range(start, start + half):
                        f[j], f[j + half] = f[j] + f[j + half], w * (f[j + half] - f[j]) % Q
            yield [it * 8347681 % Q for it in f]

    def verifying(self, hinted, encoded=None, z=0):
        """With t1 = 0, anyone can sign with any hints, and with a constant z in the first entry."""
        gamma1, gamma2 = 1 << self.mask_bits - 1, (Q - 1) // self.steps // 2
        w1 = []
        for row, entry in enumerate(self.first_column()):
            for place, value in enumerate(entry):
                r = value * z % Q
                high = (r + gamma2 - 1) // (2 * gamma2)
                low = r - high * 2 * gamma2 - (high == self.steps)
                w1.append((high + ((row, place) in hinted) * (1 if low > 0 else -1)) % self.steps)
        key = bytes(32 + 320 * self.rows)
        mu = hashlib.shake_256(hashlib.shake_256(key).digest(64)).digest(64)
        committed = mu + pack(w1, (self.steps - 1).bit_length())
        signature = hashlib.shake_256(committed).digest(self.challenge_bytes)
        signature += pack([gamma1 - z] + [gamma1] * (256 * self.columns - 1), self.mask_bits)
        places, ends = encoded or (
            [place for _, place in hinted],
            [sum(row <= i for row, _ in hinted) for i in range(self.rows)],
        )
        signature += bytes(places).ljust(self.omega, b"\0") + bytes(ends)
        return "verify", self.name, key, INTERNAL, b"", b"", signature


SETS = (
    Set(SIGNATURES[0], 4, 4, 2, 78, 18, 44, 80, 32),
    Set(SIGNATURES[1], 6, 5, 4, 196, 20, 16, 55, 48),
    Set(SIGNATURES[2], 8, 7, 2, 120, 20, 16, 75, 64),
)


def edges_of_verifying(it):
    bound, last = (1 << it.mask_bits - 1) - it.beta, it.rows - 1
    two, most = [(0, 3), (0, 9)], [(last, place) for place in range(it.omega)]
    valid = [
        it.verifying([]),
        it.verifying(two),  # at r0 = 0
        it.verifying(most, z=bound - 1),
        it.verifying([(0, 255), (1, 0)], z=1 - bound),
    ]
    invalid = [
        it.verifying([], z=bound),
        it.verifying([], z=-bound),
        it.verifying(two, ([9, 3], [2] * it.rows)),
        it.verifying(two, ([3, 9, 1], [2] * it.rows)),
        it.verifying([], ([0] * (it.omega - 1) + [1], [0] * it.rows)),
        it.verifying(two, ([3, 9], [2] * last + [0])),
        it.verifying([(0, 0)], ([0], [1] * last + [0])),
        it.verifying([], ([0, 0], [2] * it.rows)),
        it.verifying([(0, 3)], ([3, 3], [2] * it.rows)),
        it.verifying(most, (range(it.omega), [0] * last + [it.omega + 1])),
        it.verifying([], ([], [255] * it.rows)),
    ]
    return [(r, []) for r in valid] + [(r, SIGNATURE) for r in invalid]


@pytest.mark.parametrize("it", SETS, ids=SIGNATURES)
def test_only_one_encoding_of_hints_and_only_a_short_z_verify(native, backends, it):
    expect(native, backends, edges_of_verifying(it))


@pytest.mark.parametrize("it", SETS, ids=SIGNATURES)
def test_malformed_signing_keys_and_lengths_are_refused(native, backends, it):
    pk, sk = key_pair(native, it.name)
    [[signature]] = ask(native, [("sign", it.name, sk, PURE, bytes(255), b"text")])
    bits, count = (2 * it.eta).bit_length(), 256 * (it.rows + it.columns)
    wrong = [flipped(sk, at) for at in (0, 64, 127, 128 + count * bits // 8, len(sk) - 1)]
    wrong += [sk[:128] + with_field(sk[128:], i, bits, 2 * it.eta + 1) for i in (0, count - 1)]
    cases = [(("check", it.name, key), KEY) for key in wrong]
    cases += [(("check", it.name, sk), []), (("check", it.name, sk[:-1]), KEY_LENGTH)]
    cases += [
        (("verify", it.name, key, PURE, bytes(context), b"text", given), answer)
        for key, context, given, answer in (
            (pk, 255, signature, []),
            (pk, 254, signature, SIGNATURE),
            (pk, 256, signature, CONTEXT_LENGTH),
            (pk, 255, signature[:-1], LENGTH),
            (pk, 255, signature + b"\0", LENGTH),
            (pk, 255, flipped(signature, it.challenge_bytes - 1), SIGNATURE),
            (pk + b"\0", 255, signature, KEY_LENGTH),
        )
    ]
    expect(native, backends, cases)
