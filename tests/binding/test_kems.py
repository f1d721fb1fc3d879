"""`crosstls.kems`, as a program uses it."""

import pytest

from commands import run_tool
from crosstls import signatures
from crosstls.kems import PrivateKey, PublicKey, UnsupportedAlgorithm, schemes

NAME = "ML-KEM-768"


@pytest.mark.parametrize("scheme", schemes(), ids=lambda scheme: scheme.name)
def test_every_scheme_shares_a_fresh_secret(scheme):
    key = PrivateKey.generate(scheme)
    public = PublicKey.from_public_bytes(scheme.name, key.public_key().public_bytes_raw())
    secret, ciphertext = public.encapsulate()
    assert (len(secret), len(ciphertext)) == (scheme.shared_secret_bytes, scheme.ciphertext_bytes)
    again = PrivateKey.from_private_bytes(scheme, key.private_bytes_raw())
    assert key.decapsulate(ciphertext) == again.decapsulate(bytearray(ciphertext)) == secret
    assert key.decapsulate(bytes([ciphertext[0] ^ 1]) + ciphertext[1:]) != secret
    assert public.encapsulate()[0] != secret


def test_openssl_gets_the_same_secrets(tool_env, tmp_path):
    def pkeyutl(options):
        command = ["openssl", "pkeyutl", "-inkey", "key", "-secret", "secret", *options.split()]
        run_tool(*command, cwd=tmp_path, env=tool_env | {"OPENSSL_CONF": "/dev/null"})
        return (tmp_path / "secret").read_bytes()

    key = PrivateKey.generate(NAME)
    (tmp_path / "key").write_bytes(key.private_bytes_pem())
    assert pkeyutl("-encap -out theirs") == key.decapsulate((tmp_path / "theirs").read_bytes())
    secret, ciphertext = key.public_key().encapsulate()
    (tmp_path / "ours").write_bytes(ciphertext)
    assert pkeyutl("-decap -in ours") == secret


def test_bad_arguments_name_their_cause():
    with pytest.raises(ValueError, match="ciphertext of ML-KEM-768 must have 1088 bytes, not 32"):
        PrivateKey.generate("mlkem768").decapsulate(bytes(32))
    with pytest.raises(ValueError, match="canonical"):
        PublicKey.from_public_bytes(NAME, b"\xff" * 1184)
    with pytest.raises(UnsupportedAlgorithm, match=r"is in crosstls\.kems"):
        signatures.PrivateKey.generate(NAME)
