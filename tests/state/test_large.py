"""A message that the provider reads for itself, in pieces."""

import hashlib
import os

import pytest

from state.keys import Key

LIMIT = 64 << 20
SLOW = pytest.mark.slow


def sign(key, build_dir, size):
    """A message of that size, and its line of the log."""
    message, program = key.openssl.folder / "message", build_dir / "bin/cross-keys"
    message.write_bytes(b"start")
    os.truncate(message, size)
    done = key.openssl.execute(program, "sign", "key", message, "--out", "signature")
    assert done.returncode == 0, done.stderr
    key.openssl("pkeyutl -verify -inkey key -in message -sigfile signature")
    return message.read_bytes(), key.events()[-1]


def test_the_log_has_the_sha256_of_a_message_up_to_the_limit(plain, build_dir):
    key = Key.generate(plain)
    for size in (1, 65536, 200_001, LIMIT):
        message, line = sign(key, build_dir, size)
        assert line["sha256"] == hashlib.sha256(message).hexdigest()


@pytest.mark.parametrize(
    ("algorithm", "parameters", "function", "length"),
    [
        ("HSS", "H5/W4,H5/W2", "sha256", 32),
        pytest.param("HSS", "SHAKE256-192:H5/W4", "shake256", 24, marks=SLOW),
        pytest.param("XMSSMT", "SHA2_20/4_192", "sha256", 24, marks=SLOW),
        pytest.param("XMSSMT", "SHA2_20/4_512", "sha512", 64, marks=SLOW),
        pytest.param("XMSSMT", "SHAKE_20/4_256", "shake128", 32, marks=SLOW),
    ],
)
def test_the_log_has_the_signed_hash_of_a_longer_one_with_its_salt(
    plain, build_dir, algorithm, parameters, function, length
):
    key = Key.generate(plain, algorithm=algorithm, parameters=parameters)
    message, line = sign(key, build_dir, LIMIT + 1)
    salted = hashlib.new(function.replace("shake", "shake_"), bytes.fromhex(line["salt"]) + message)
    digest = salted.digest(length) if "shake" in function else salted.digest()[:length]
    assert line[f"salted-{function}"] == digest.hex() and "sha256" not in line
