"""A new key is encrypted strongly, and no command changes how a key is encrypted."""

import base64
import os
import pty
import re
from pathlib import Path

import pytest

from keys.tool import SMALL


def protection(keys, name):
    """The key's algorithms and costs, and its salts and IVs."""
    form = "PEM" if Path(name).read_bytes().startswith(b"-----") else "DER"
    parsed = keys.openssl(f"asn1parse -inform {form} -in {name}")
    stated = [form, *re.findall(r"(?:OBJECT|INTEGER) +:(\S+)", parsed)]
    return stated, set(re.findall(r"HEX DUMP\]:(\S+)", parsed))


def test_a_new_key(checked):
    keys = checked
    assert "twice alike" in keys("generate key --pass ask", typed="open\nshut\n", status=2)
    keys(f"generate key {SMALL} --pass ask", typed="open sesame\n" * 2)
    assert " ".join(protection(keys, "key")[0]) == "PEM PBES2 scrypt 4000 08 05 aes-256-cbc"
    assert "is encrypted; give its passphrase" in keys("list", status=1)
    Path("words").write_bytes(b"open sesame\r\n")
    assert "ends in a carriage return" in keys("remaining key --pass file:words", status=2)
    Path("words").write_text("open sesame\n")
    assert keys("remaining key --pass file:words") == "32\n"
    keys.openssl("pkey -in key -passin file:words -noout")


@pytest.mark.parametrize(
    "how",
    [
        "-scrypt -scrypt_N 512 -scrypt_r 3 -scrypt_p 2",
        "-iter 5000 -v2 aes-128-cbc -v2prf hmacWithSHA512",
        "-iter 3000 -v2 des3 -v2prf hmacWithSHA1 -outform DER",
        "-iter 4000 -v1 PBE-SHA1-3DES",
    ],
)
def test_a_key_keeps_its_encryption(checked, how):
    keys = checked.changed(PHRASE="sésame")
    Path("old").mkdir()
    keys(f"generate old/key {SMALL}")
    keys.openssl(f"pkcs8 -topk8 {how} -in old/key -passout env:PHRASE -out locked")
    Path("locked").replace("old/key")
    stated, salts = protection(keys, "old/key")
    Path("old").rename("new")
    keys("relocate new/key --pass env:PHRASE")
    keys("split new/key share --signatures 5 --pass pass:sésame")
    for name in ("new/key", "share"):
        now, fresh = protection(keys, name)
        assert now == stated and not fresh & salts
        keys.openssl(f"pkey -in {name} -passin env:PHRASE -noout")
    assert [each["remaining"] for each in keys.listed("--pass env:PHRASE")] == [27, 5]


def test_a_derivation_that_openssl_refuses_is_not_called_a_wrong_passphrase(keys):
    keys(f"generate key {SMALL}")
    keys.openssl("pkcs8 -topk8 -scrypt -scrypt_N 256 -in key -passout pass:it -out locked")
    der = base64.b64decode(Path("locked").read_text().split("-----")[2])
    Path("locked").write_bytes(der.replace(b"\2\2\1\0\2\1\x08", b"\2\2\x40\0\2\1\x7f"))
    assert "cannot decrypt locked" in keys("remaining locked --pass pass:it", status=2)


def test_a_terminal_is_asked(keys):
    keys(f"generate key {SMALL}")
    keys.openssl("pkey -in key -aes256 -passout pass:sesame -out locked")
    ours, theirs = pty.openpty()
    with keys.start("remaining locked", stdin=theirs) as process:
        prompt = "Passphrase of locked: "
        assert process.stderr.read(len(prompt)) == prompt
        os.write(ours, b"sesame\n")
        assert process.communicate()[0] == "32\n"
    os.close(ours)
    os.close(theirs)
