"""The records of the official response files, and the format in which programs answer them."""

import ctypes
import functools
import hashlib

from cross.sets import SETS
from crosstls.system.toolchain import locate
from engines.builds import Engine

# A message, secret key and randomness of CROSSrsdp256fast, one of whose rounds rejects so many
# candidates that it reads a fourth block.
WHOLE_BUDGET = (b"0", bytes(64), (209).to_bytes(96))


class Drbg:
    """NIST's AES-256 CTR_DRBG, without a derivation function."""

    def __init__(self, seed):
        self.libcrypto = ctypes.CDLL(locate().build / "openssl/lib/libcrypto.so")
        self.key, self.counter = bytes(32), 0
        self.update(seed)

    def blocks(self, count):
        schedule, block = ctypes.create_string_buffer(512), ctypes.create_string_buffer(16)
        self.libcrypto.AES_set_encrypt_key(self.key, 256, schedule)
        for _ in range(count):
            self.counter = (self.counter + 1) % 2**128
            self.libcrypto.AES_encrypt(self.counter.to_bytes(16), block, schedule)
            yield block.raw

    def update(self, data):
        state = bytes(a ^ b for a, b in zip(b"".join(self.blocks(3)), data, strict=True))
        self.key, self.counter = state[:32], int.from_bytes(state[32:])

    def draw(self, length):
        drawn = b"".join(self.blocks(-(-length // 16)))[:length]
        self.update(bytes(48))
        return drawn


@functools.cache
def requests(seed_bytes):
    """The seed, message, secret key and signing randomness of the 100 records."""
    outer, records = Drbg(bytes(range(48))), []
    for count in range(100):
        seed, message = outer.draw(48), outer.draw(33 * (count + 1))
        inner = Drbg(seed)
        secret_key = inner.draw(2 * seed_bytes)
        randomness = inner.draw(seed_bytes) + inner.draw(2 * seed_bytes)
        records.append((seed, message, secret_key, randomness))
    return records


def encode(message, secret_key, randomness):
    return secret_key + randomness + len(message).to_bytes(2, "little") + message


def questions(params, numbers=range(100)):
    return b"".join(encode(*requests(params.seed_bytes)[number][1:]) for number in numbers)


def split(params, output):
    """The public key and the signature of each record, joined."""
    size = params.pk_bytes + params.sig_bytes
    return [output[start : start + size] for start in range(0, len(output), size)]


def response_digest(params, answers):
    digest = hashlib.sha512(b"# CROSS\n\n")
    for count, (record, answer) in enumerate(
        zip(requests(params.seed_bytes), answers, strict=True)
    ):
        seed, message, secret_key, _ = record
        public_key, signed = answer[: params.pk_bytes], message + answer[params.pk_bytes :]
        fields = {"count": count, "seed": seed, "mlen": len(message), "msg": message}
        fields |= {"pk": public_key, "sk": secret_key, "smlen": len(signed), "sm": signed}
        for name, value in fields.items():
            text = value.hex().upper() if isinstance(value, bytes) else value
            digest.update(f"{name} = {text}\n".encode())
        digest.update(b"\n")
    return digest.hexdigest()


@functools.cache
def official(name):
    """The 100 answers. Only their digest is published, so this host computes them and checks it."""
    params = SETS[name]
    output = Engine("cross").native().run("sign_records", name, "batched", stdin=questions(params))
    answers = split(params, output)
    assert response_digest(params, answers) == params.kat_sha512, name
    return answers
