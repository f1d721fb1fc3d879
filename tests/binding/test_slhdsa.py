"""SLH-DSA and SPHINCS+ in `crosstls.signatures`, with OpenSSL's own code as the oracle."""

import hashlib

import pytest

from commands import run_tool
from crosstls.signatures import InvalidSignature, PrivateKey, PublicKey, schemes

NAME = "SLH-DSA-SHA2-128f"
# hashlib's name, another that people write, and the last arc of the OID (FIPS 205, 10.2.2).
PREHASHES = [
    ("sha256", "SHA2-256", 1),
    ("sha384", "SHA-384", 2),
    ("sha512", "SHA512", 3),
    ("sha224", "SHA2-224", 4),
    ("sha512_224", "SHA-512/224", 5),
    ("sha512_256", "SHA2-512/256", 6),
    ("sha3_224", "SHA3-224", 7),
    ("sha3_256", "SHA3-256", 8),
    ("sha3_384", "SHA3-384", 9),
    ("sha3_512", "SHA3-512", 10),
    ("shake_128", "SHAKE128", 11),
    ("shake_256", "SHAKE-256", 12),
]


@pytest.fixture(scope="module")
def key(build_dir):
    return PrivateKey.generate(NAME)


@pytest.fixture(scope="module")
def theirs(key, tool_env, tmp_path_factory):
    """A function that signs with the same key in the default provider, deterministically."""
    folder = tmp_path_factory.mktemp("openssl")

    def openssl(*words, data=None):
        command = ["openssl", *words]
        environment = tool_env | {"OPENSSL_CONF": "/dev/null"}
        return run_tool(*command, cwd=folder, env=environment, input=data, text=False)

    seed = key.private_bytes_raw()[:48].hex()
    openssl("genpkey", "-algorithm", NAME, "-pkeyopt", f"hexseed:{seed}", "-out", "key.pem")

    def theirs(data, option):
        (folder / "data").write_bytes(data)
        options = ["-pkeyopt", "deterministic:1", "-pkeyopt", option]
        return openssl("pkeyutl", "-sign", "-rawin", "-inkey", "key.pem", "-in", "data", *options)

    return theirs


def test_every_set_signs_and_verifies(build_dir):
    for scheme in (each for each in schemes() if each.engine == "slhdsa"):
        key = PrivateKey.generate(scheme)
        signature = key.sign(b"")
        assert len(signature) == scheme.signature_bytes
        public = PublicKey.from_public_bytes(scheme.name, key.public_key().public_bytes_raw())
        public.verify(signature, b"")
        for bad in ((signature, b"\0"), (signature[:-1], b""), (signature + b"\0", b"")):
            with pytest.raises(InvalidSignature):
                public.verify(*bad)


def test_signing_is_hedged_unless_told_otherwise(key):
    assert key.sign(b"data") != key.sign(b"data")
    again = PrivateKey.from_private_bytes("slh_dsa_sha2_128f", key.private_bytes_raw())
    assert again.sign(b"data", deterministic=True) == key.sign(b"data", deterministic=True)


def test_a_context_is_signed_as_openssl_does(key, theirs):
    context = bytes(range(255))
    signature = key.sign(b"data", bytearray(context), deterministic=True)
    assert signature == theirs(b"data", f"hexcontext-string:{context.hex()}")
    key.public_key().verify(signature, b"data", context)
    with pytest.raises(InvalidSignature):
        key.public_key().verify(signature, b"data")


@pytest.mark.parametrize(("function", "spelling", "arc"), PREHASHES)
def test_a_digest_is_signed_under_its_functions_oid(key, theirs, function, spelling, arc):
    length = {"shake_128": [32], "shake_256": [64]}.get(function, [])
    digest = hashlib.new(function, b"data").digest(*length)
    encoded = b"\1\2hi" + bytes.fromhex("06096086480165030402") + bytes([arc]) + digest
    signature = key.sign(digest, b"hi", prehashed=function, deterministic=True)
    assert signature == theirs(encoded, "message-encoding:0")
    key.public_key().verify(signature, digest, b"hi", prehashed=spelling)
    with pytest.raises(InvalidSignature):
        key.public_key().verify(signature, digest, b"hi")


def test_bad_arguments_name_their_cause(key):
    with pytest.raises(ValueError, match="255"):
        key.sign(b"data", bytes(256))
    with pytest.raises(ValueError, match="digest"):
        key.sign(b"data", prehashed="sha256")
    with pytest.raises(ValueError, match="'md5'; choose from sha256"):
        key.sign(bytes(16), prehashed="md5")
    with pytest.raises(TypeError):
        key.sign(b"data", "text")
    secret = key.private_bytes_raw()
    with pytest.raises(ValueError, match="do not belong together"):
        PrivateKey.from_private_bytes(NAME, secret[:-1] + bytes([secret[-1] ^ 1]))


@pytest.mark.parametrize("name", ["SPHINCS+-SHA2-128f-simple", "CROSSrsdp128fast"])
def test_other_schemes_refuse_what_they_would_ignore(build_dir, name):
    key = PrivateKey.generate(name)
    signature = key.sign(bytes(32), b"")
    for options in ({"context": b"hi"}, {"prehashed": "sha256"}):
        with pytest.raises(ValueError, match=r"takes no (context|digest)"):
            key.sign(bytes(32), **options)
        with pytest.raises(ValueError, match=r"takes no (context|digest)"):
            key.public_key().verify(signature, bytes(32), **options)
    if name.startswith("CROSS"):
        with pytest.raises(ValueError, match="no deterministic"):
            key.sign(b"data", deterministic=True)
