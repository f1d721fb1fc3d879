"""Key files that are unusual, damaged, or saved by hand."""

import dataclasses
from pathlib import Path

import pytest

from provider.support import OTHER_SCHEMES, QUICK, RawKey, der, flipped

NULL = der(5)


def replaced(key, **changes):
    return dataclasses.replace(key, **changes)


@pytest.fixture(scope="module")
def key(base):
    return RawKey.generate(base, QUICK)


def test_a_seed_alone_loads_and_is_saved_with_its_public_key(openssl, tmp_path, key):
    (tmp_path / "short.der").write_bytes(replaced(key, public=b"").private_info())
    openssl("pkey -in short.der -outform DER -out full.der")
    assert (tmp_path / "full.der").read_bytes() == key.private_info()


BAD_PRIVATE_KEYS = {
    "corrupt seed": (lambda k: replaced(k, secret=flipped(k.secret)).private_info(), "not match"),
    "other public": (lambda k: replaced(k, public=flipped(k.public)).private_info(), "not match"),
    "cut short": (lambda k: replaced(k, public=k.public[:-1]).private_info(), "has 85 bytes"),
    "empty": (lambda k: k.private_info(b""), "not one OCTET STRING"),
    "wrong tag": (lambda k: k.private_info(der(3, k.secret)), "not one OCTET STRING"),
    "trailing": (lambda k: k.private_info(der(4, k.secret) + NULL), "not one OCTET STRING"),
    "parameters": (
        lambda k: replaced(k, identifier=k.identifier + NULL).private_info(),
        "no parameters",
    ),
}
BAD_PUBLIC_KEYS = {
    "spare bit": (lambda k: replaced(k, public=k.public[:-1] + b"\x80").public_info(), "canonical"),
    "too long": (lambda k: replaced(k, public=k.public + b"\0").public_info(), "55 bytes, not 54"),
    "empty": (lambda k: replaced(k, public=b"").public_info(), "0 bytes, not 54"),
    "unused bits": (lambda k: k.public_info(unused_bits=1), "not whole bytes"),
    "parameters": (
        lambda k: replaced(k, identifier=k.identifier + NULL).public_info(),
        "no parameters",
    ),
}


def assert_names(text, algorithm, cause):
    assert sum(f"{algorithm}: " in line and cause in line for line in text.splitlines()) == 1, text


@pytest.mark.parametrize("fault", BAD_PRIVATE_KEYS)
def test_bad_private_keys_are_refused_with_the_cause(openssl, tmp_path, key, fault):
    encode, cause = BAD_PRIVATE_KEYS[fault]
    (tmp_path / "bad.der").write_bytes(encode(key))
    assert_names(openssl.refuses("pkey -in bad.der -noout"), QUICK, cause)


@pytest.mark.parametrize("fault", BAD_PUBLIC_KEYS)
def test_bad_public_keys_are_refused_with_the_cause(openssl, tmp_path, key, fault):
    encode, cause = BAD_PUBLIC_KEYS[fault]
    (tmp_path / "bad.der").write_bytes(encode(key))
    assert_names(openssl.refuses("pkey -pubin -in bad.der -noout"), QUICK, cause)


def test_a_public_key_keeps_its_trailing_zeros(each_build, tmp_path, key):
    encoding = replaced(key, public=key.public[:-4] + bytes(4)).public_info()
    (tmp_path / "in.der").write_bytes(encoding)
    each_build("pkey -pubin -in in.der -outform DER -out out.der")
    assert (tmp_path / "out.der").read_bytes() == encoding


@pytest.fixture(params=OTHER_SCHEMES)
def other_scheme(request, plain):
    if not plain.has(request.param):
        pytest.skip(f"this liboqs has no {request.param}")
    return request.param


def test_other_schemes_refuse_a_foreign_public_half(each_build, tmp_path, other_scheme):
    one, other = (RawKey.generate(each_build, other_scheme) for _ in range(2))
    (tmp_path / "bad.der").write_bytes(replaced(one, public=other.public).private_info())
    assert_names(each_build.refuses("pkey -in bad.der -noout"), other_scheme, "not match")


def test_other_schemes_never_sign_with_a_corrupt_secret(each_build, tmp_path, other_scheme):
    key = RawKey.generate(each_build, other_scheme)
    corrupt = flipped(key.secret, 1 if other_scheme != "OV_Ip_pkc" else 100)
    (tmp_path / "bad.der").write_bytes(replaced(key, secret=corrupt).private_info())
    text = each_build.refuses("pkeyutl -sign -inkey bad.der -in raw.pub")
    assert_names(text, other_scheme, "the private key ")


def test_other_schemes_sign_with_the_secret_alone(each_build, tmp_path, other_scheme):
    key = RawKey.generate(each_build, other_scheme)
    (tmp_path / "short.der").write_bytes(replaced(key, public=b"").private_info())
    each_build("pkeyutl -sign -inkey short.der -in raw.pub -out out.sig")
    each_build("pkeyutl -verify -pubin -inkey raw.pub -in raw.pub -sigfile out.sig")
    export = "pkey -in short.der -pubout -outform DER -out again.pub"
    if other_scheme.startswith("sphincs"):
        each_build(export)
        assert (tmp_path / "again.pub").read_bytes() == key.public_info()
    else:
        assert_names(each_build.refuses(export), other_scheme, "no public half")


BOUNCY_CASTLE = Path(__file__).parent / "bouncy-castle"


@pytest.mark.parametrize("name", ["falcon512", "falcon1024"])
def test_falcon_files_of_bouncy_castle(each_build, tmp_path, name):
    key, public, signature = (BOUNCY_CASTLE / f"{name}.{end}" for end in ("key", "pub", "sig"))
    (tmp_path / "message").write_text("A message\n")
    verify = f"pkeyutl -verify -pubin -inkey '{public}' -in message -sigfile"
    each_build(f"{verify} '{signature}'")
    assert "Key is valid" in each_build(f"pkey -in '{key}' -check -noout")
    each_build(f"pkey -in '{key}' -out rewritten")
    assert f":{name}" in each_build("asn1parse -in rewritten")
    for signer in key, "rewritten":
        each_build(f"pkeyutl -sign -inkey '{signer}' -in message -out ours")
        each_build(f"{verify} ours")


def test_bouncy_castles_layout_is_read_strictly(each_build, tmp_path):
    key, other = (RawKey.generate(each_build, "falcon512") for _ in range(2))
    f, g, big_f = (der(4, key.secret[a:b]) for a, b in ((1, 385), (385, 769), (769, 1281)))
    zero, public = der(2, b"\0"), der(0x30, der(4, key.public[1:]))

    def rewrite(*fields):
        (tmp_path / "java.der").write_bytes(key.private_info(der(0x30, *fields)))
        return "pkey -in java.der -outform DER -out ours.der"

    each_build(rewrite(zero, f, g, big_f, public))
    assert (tmp_path / "ours.der").read_bytes() == key.private_info()
    each_build(rewrite(zero, f, g, big_f))
    assert (tmp_path / "ours.der").read_bytes() == replaced(key, public=b"").private_info()
    for fields in (
        [],
        [der(2, b"\1"), f, g, big_f, public],
        [zero, f, g, public],
        [zero, f, g, g, public],
        [zero, big_f, big_f, big_f, public],
        [zero, f, g, big_f, der(0x30, der(4, key.public))],
        [zero, f, g, big_f, public, zero],
        [zero, f, g, big_f, public[:-1]],
    ):
        assert_names(each_build.refuses(rewrite(*fields)), "falcon512", "not Bouncy Castle's")
    foreign = rewrite(zero, f, g, big_f, der(0x30, der(4, other.public[1:])))
    assert_names(each_build.refuses(foreign), "falcon512", "not match")


SAVED_FORMS = {
    "CRLF": lambda pem: pem.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda pem: b"\xef\xbb\xbf" + pem,
    "text around": lambda pem: b"Key of the web server\n\n" + pem + b"\nRenew in May\n",
    "no last newline": lambda pem: pem.rstrip(),
    "trailing spaces": lambda pem: pem.replace(b"\n", b"  \n"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_pem_as_people_save_it(plain, tmp_path, form):
    plain(f"req -x509 -newkey {QUICK} -noenc -subj /CN=x -keyout key -out certificate")
    public = plain("pkey -in key -pubout")
    (tmp_path / "public").write_text(public)
    readers = {"key": "pkey -pubout", "public": "pkey -pubin", "certificate": "x509 -pubkey -noout"}
    for name, command in readers.items():
        (tmp_path / name).write_bytes(SAVED_FORMS[form]((tmp_path / name).read_bytes()))
        assert plain(f"{command} -in {name}") == public


def test_truncated_keys_are_refused(each_build, tmp_path, key):
    for option, encoding in ("", key.private_info()), ("-pubin", key.public_info()):
        for length in 0, 1, 20, len(encoding) - 1:
            (tmp_path / "cut.der").write_bytes(encoding[:length])
            each_build.refuses(f"pkey {option} -in cut.der -noout")
