"""Version 1 of the key and the state stays as docs/formats.md describes it."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import pytest

from provider.support import der
from state import formats
from state.formats import Record, Secret
from state.keys import CAPACITY, PARAMETERS, Key

KNOWN_ANSWERS = json.loads(Path(__file__).with_name("known_answers.json").read_text())


def secret_of(case, state):
    parts = (bytes.fromhex(case[name]) for name in ("seed", "public_key"))
    return Secret(case["parameters"].encode(), *parts, state)


def test_the_model_is_version_1():
    secret = secret_of(KNOWN_ANSWERS[0], b"/ca/root.state")
    record = Record(secret.id(), b"i" * 16, 5, 32, 7, 0x1000002, b"p" * 16, b"device:/x", b"/ca/s")
    digest = hashlib.sha256(secret.encode() + record.encode()).hexdigest()
    assert digest == "ababeb351d830db3d8ace8925433b67e1421c9e8053a58d730a17b59b4add22e"


def test_what_the_provider_writes(plain):
    key = Key.generate(plain)
    key.sign(3)
    bare = formats.bare_private(key.path)
    secret = Secret.parse(bare)
    assert secret.encode() == bare
    assert (secret.parameters, secret.state) == (PARAMETERS.encode(), bytes(key.state))
    state = key.state.read_bytes()
    expected = Record(secret.id(), Record.parse(state).id, 3, CAPACITY, home=bytes(key.state))
    assert state == replace(expected, log=bytes(key.log)).encode() * 2
    assert key.state.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("case", KNOWN_ANSWERS, ids=lambda case: case["algorithm"])
def test_files_from_the_model_give_the_known_signature(plain, case):
    key, index = Key(plain, "key"), case["index"]
    secret = secret_of(case, bytes(key.state))
    key.path.write_text(formats.private_pem(case["algorithm"], secret.encode()))
    record = Record(secret.id(), bytes(16), index, index + 1, home=secret.state)
    key.state.write_bytes(record.encode() * 2)
    (plain.folder / "message").write_bytes(bytes.fromhex(case["message"]))
    assert "Key is valid" in plain("pkey -in key -check -noout")
    plain("pkeyutl -sign -inkey key -in message -out signature")
    signature = (plain.folder / "signature").read_bytes()
    assert hashlib.sha256(signature).hexdigest() == case["signature_sha256"]
    assert not key.range()


def test_a_later_state_is_refused_and_left_alone(plain):
    key = Key.generate(plain)
    later = replace(Record.parse(key.state.read_bytes()), version=2).encode() * 2
    key.state.write_bytes(later)
    assert "has version 2, and this provider reads version 1" in key.refusal()
    assert "has version 2" in plain.refuses(key.action("repair"))
    assert key.state.read_bytes() == later


def test_bad_keys_are_refused(each_build):
    key = Key.generate(each_build)
    bare = formats.bare_private(key.path)
    secret = Secret.parse(bare)
    cases = [
        (replace(secret, version=2).encode(), "has version 2"),
        (bytes(64), "is not in this provider's format"),
        (bare[:10], "is not in this provider's format"),
        (bare + b"\0", "is damaged"),
        *((bare[:end], "is damaged") for end in (20, 45, len(bare) - 1)),
        *((bare[:at] + bytes([bare[at] ^ 1]) + bare[at:][1:], "is damaged") for at in (20, 60, -1)),
        (replace(secret, seed=b"short").encode(), "do not fit"),
        (replace(secret, parameters=b"H6/W2").encode(), "do not fit"),
        (replace(secret, state=b"key.state").encode(), "do not fit"),
    ]
    for content, reason in cases:
        key.path.write_text(formats.private_pem("HSS", content))
        assert reason in each_build.refuses("pkey -in key -noout")


def test_a_key_with_other_lower_trees_or_another_seed_does_not_sign(plain):
    """Either would make a leaf of the top tree sign a second public key."""
    key = Key.generate(plain)
    secret = Secret.parse(formats.bare_private(key.path))
    for change in ({"parameters": b"H5/W2,H5/W4,H5/W2"}, {"seed": secret.seed[::-1]}):
        key.path.write_text(formats.private_pem("HSS", replace(secret, **change).encode()))
        assert "belongs to another key" in key.refusal()
    assert "does not match its public key" in plain.refuses("pkey -in key -check -noout")


def test_a_signature_that_does_not_verify_is_withheld(plain):
    key = Key.generate(plain)
    secret = Secret.parse(formats.bare_private(key.path))
    secret = replace(secret, public=secret.public[:-4] + b"root")
    key.path.write_text(formats.private_pem("HSS", secret.encode()))
    key.state.write_bytes(Record(secret.id(), bytes(16), 0, 9, home=secret.state).encode() * 2)
    assert "does not verify" in key.refusal()


def test_public_keys(each_build):
    path, public = each_build.folder / "public", bytes.fromhex(KNOWN_ANSWERS[0]["public_key"])
    path.write_text(formats.public_pem("HSS", public))
    clean = formats.unpem(path)
    path.write_text(formats.public_pem("HSS", der(4, public)))
    each_build("pkey -pubin -in public -out unwrapped")
    assert formats.unpem(each_build.folder / "unwrapped") == clean
    wrapped = [der(4), der(4, public) + b"\0", b"\4", der(4, der(4, public))]
    for bad in (public[:-1], public + b"\0", bytes(52), *wrapped):
        path.write_text(formats.public_pem("HSS", bad))
        assert "HSS: " in each_build.refuses("pkey -pubin -in public -noout")
