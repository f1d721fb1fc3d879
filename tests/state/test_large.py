"""A message that the provider reads for itself, in pieces."""

import hashlib
import random

import pytest

from state.keys import Key

# Around where the log's hash moves to its thread, and the edges of that thread's slots.
MIB = 1 << 20
SIZES = [0, 65536, 4 * MIB - 1, 4 * MIB, 4 * MIB + 1, 5 * MIB, 9 * MIB + 12345]


@pytest.mark.parametrize(
    ("algorithm", "parameters", "sizes"),
    [("HSS", "H5/W4,H5/W2", SIZES), ("XMSSMT", "SHAKE256_20/4_192", SIZES[-1:])],
)
def test_the_signature_and_the_logs_digest_are_those_of_the_whole(
    plain, build_dir, algorithm, parameters, sizes
):
    key = Key.generate(plain, algorithm=algorithm, parameters=parameters)
    message, program = plain.folder / "message", build_dir / "bin/cross-keys"
    content = random.Random(1).randbytes(max(sizes))
    for size in sizes:
        message.write_bytes(content[:size])
        assert plain.execute(program, "sign", "key", message, "--out", "signature").returncode == 0
        assert key.events()[-1]["sha256"] == hashlib.sha256(content[:size]).hexdigest()
        if size:  # pkeyutl takes no empty file
            plain("pkeyutl -verify -inkey key -in message -sigfile signature")
    assert plain.execute(program, "verify", "key", message, "signature").returncode == 0
    message.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    assert plain.execute(program, "verify", "key", message, "signature").returncode == 1
