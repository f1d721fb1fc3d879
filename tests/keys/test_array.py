"""A public key as C, for a firmware."""

import re
from pathlib import Path

import pytest

from commands import run_tool


def arrays(source):
    found = re.findall(r"uint8_t (\w+)\[(\d+)\] = \{(.*?)\};", source, re.DOTALL)
    parsed = {name: bytes.fromhex(re.sub("0x|,", "", body)) for name, _, body in found}
    assert [len(it) for it in parsed.values()] == [int(length) for _, length, _ in found]
    return parsed


@pytest.mark.parametrize(
    ("options", "length"),
    [
        ("--parameters h5/w2", 60),
        ("--algorithm XMSSMT --parameters SHA2_20/4_256", 68),
        ("--algorithm SLH-DSA-SHA2-128f", 32),
        ("--algorithm CROSSrsdp128fast", 77),
    ],
)
def test_the_array_is_the_raw_public_key(keys, options, length):
    keys(f"generate key {options}")
    Path("key.pem").write_text(keys("public key"))
    source = keys("array key")
    assert source == keys("array key.pem")
    pem = "".join(Path("key.pem").read_text().splitlines()[1:-1])
    der = run_tool("base64", "-d", input=pem.encode(), text=False)
    assert arrays(source) == {"public_key": der[-length:]}
    run_tool("cc", "-fsyntax-only", "-xc", "-", input=source)


def test_a_cross_key_is_expanded_and_named(checked):
    checked("generate key --algorithm CROSSrsdp128balanced")
    found = arrays(checked("array key --expanded --name root"))
    assert {name: len(it) for name, it in found.items()} == {"root": 77, "root_expanded": 3922}
    assert found["root_expanded"][4:36] == found["root"][:32]


def test_mistakes_print_no_source(keys):
    keys("generate key --parameters h5/w2")
    keys.openssl.execute("openssl", "genpkey", "-algorithm", "RSA", "-out", "rsa")
    for arguments, complaint in [
        ("key --expanded", "only those of CROSS"),
        ("key --name 'a[1];'", "a name of C"),
        ("key --name 1st", "a name of C"),
        ("rsa", "no raw form"),
        ("missing", "missing"),
    ]:
        done = keys.attempt(f"array {arguments}")
        assert (done.returncode, done.stdout) == (2, "")
        assert complaint in done.stderr
