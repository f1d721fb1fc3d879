"""The official vectors, and liboqs as a second witness."""

import ctypes
import functools
import hashlib
import io

import pytest
from crosstls.toolchain import locate

from cross.sets import SETS
from engines.builds import in_parallel

PATHS = ("prepared", "batched", "threaded")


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


def response_digest(build, backend, path, params):
    records = requests(params.seed_bytes)
    stdin = b"".join(
        key + randomness + len(message).to_bytes(2, "little") + message
        for _, message, key, randomness in records
    )
    answers = io.BytesIO(build.run("sign_records", params.name, path, backend=backend, stdin=stdin))
    digest = hashlib.sha512(b"# CROSS\n\n")
    for count, (seed, message, secret_key, _) in enumerate(records):
        public_key = answers.read(params.pk_bytes)
        signed = message + answers.read(params.sig_bytes)
        fields = {"count": count, "seed": seed, "mlen": len(message), "msg": message}
        fields |= {"pk": public_key, "sk": secret_key, "smlen": len(signed), "sm": signed}
        for name, value in fields.items():
            text = value.hex().upper() if isinstance(value, bytes) else value
            digest.update(f"{name} = {text}\n".encode())
        digest.update(b"\n")
    return digest.hexdigest()


def check_all_sets(build, backend, path="packed"):
    digests = in_parallel(functools.partial(response_digest, build, backend, path), SETS.values())
    assert len(digests) == 18
    assert dict(zip(SETS, digests, strict=True)) == {
        name: params.kat_sha512 for name, params in SETS.items()
    }


def test_known_answers(native, backend):
    check_all_sets(native, backend)


@pytest.mark.slow
def test_known_answers_with_only_the_keccak_in_avx512(native, backends):
    if "avx2-avx512" not in backends:
        pytest.skip("this CPU does not run avx2-avx512")
    check_all_sets(native, "avx2-avx512")


@pytest.mark.parametrize("path", PATHS)
def test_known_answers_on_every_path(native, path):
    check_all_sets(native, "", path)


@pytest.mark.slow
@pytest.mark.parametrize("path", PATHS)
def test_known_answers_on_every_path_of_the_slower_back_ends(native, backends, path):
    for backend in set(backends[1:]) - {"avx2-avx512"}:
        check_all_sets(native, backend, path)


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_known_answers_on_other_cpus(foreign):
    check_all_sets(*foreign)


def test_signatures_pass_to_and_from_liboqs(native, backend):
    assert sorted(native.run("exchange", backend=backend).decode().split()) == sorted(SETS)


def test_the_table_of_sets_is_the_reference_one(repo, shared):
    ours = (repo / "tests/cross/parameters.csv").read_text()
    assert ours.splitlines() == (shared / "cross/params.csv").read_text().splitlines()
