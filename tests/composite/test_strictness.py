"""A half that has the wrong type, size or form is refused, with the cause."""

import pytest

from composite.model import Raw, cut, flipped, joined, parted, quick_only
from provider.support import contents, der

MESSAGE = b"A message\n"
RSA, ECDSA, EDDSA = (
    "MLDSA44-RSA2048-PSS-SHA256",
    "MLDSA44-ECDSA-P256-SHA256",
    "MLDSA44-Ed25519-SHA512",
)
SEED_BYTES, MLDSA_PUBLIC_BYTES, MLDSA_SIGNATURE_BYTES = 32, 1312, 2420
P256_ORDER = bytes.fromhex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551")
P256, BRAINPOOL = (der(6, bytes.fromhex(oid)) for oid in ("2a8648ce3d030107", "2b2403030208010107"))


def refusal(openssl, info, option=""):
    (openssl.folder / "bad").write_bytes(info)
    return openssl.refuses(f"pkey {option} -inform DER -in bad -noout")


def integers(numbers):
    return der(0x30, *(der(2, number) for number in numbers))


def replaced(items, index, item):
    return [*items[:index], item, *items[index + 1 :]]


def test_rsa(each_build):
    ours = Raw(each_build, RSA)
    private, public = ours.generate()
    (seed, secret), (first, second) = cut(private, SEED_BYTES), cut(public, MLDSA_PUBLIC_BYTES)
    n, e = contents(contents(second)[0])
    for bad in (
        integers([n, b"\1\0\3"]),
        integers([n, b"\3"]) + b"\0\0",
        integers([b"\1" + n[1:], e]),  # 2,049 bits
        integers([n[1:], e]) + b"\0",  # negative
        integers([flipped(n, -1), e]),  # even
    ):
        text = refusal(each_build, ours.public_info(first + bad), "-pubin")
        assert f"{RSA}: the RSA2048-PSS half is not a DER RSAPublicKey of that size" in text

    numbers = contents(contents(secret)[0])
    short = replaced(numbers, 3, b"\1")  # leaves room for more bytes
    for bad in (
        integers(replaced(numbers, 0, b"\1")),
        integers(replaced(numbers, 2, b"\3")),
        integers(replaced(numbers, 1, b"\1" + n[2:])),
        integers(short) + b"\0",
        integers([*short, b"\1"]),
        secret[:-1],
    ):
        assert "is not a DER RSAPrivateKey" in refusal(each_build, ours.private_info(seed + bad))
    foreign_modulus = integers(replaced(numbers, 1, flipped(n, 100)))
    assert "private key is damaged" in refusal(
        each_build, ours.private_info(seed + foreign_modulus)
    )

    # It signs, since OpenSSL uses the primes, and only the full check sees it.
    unused_exponent = integers(replaced(numbers, 3, flipped(numbers[3], 100)))
    text = refusal(each_build, ours.private_info(seed + unused_exponent), "-check")
    assert "Key is invalid" in text


def test_ecdsa(each_build):
    ours = Raw(each_build, ECDSA)
    private, public = ours.generate()
    (seed, secret), (first, point) = cut(private, SEED_BYTES), cut(public, MLDSA_PUBLIC_BYTES)
    hybrid_form = bytes([6 + point[-1] % 2]) + point[1:]
    for bad in flipped(point, -1), hybrid_form, bytes(65):
        text = refusal(each_build, ours.public_info(first + bad), "-pubin")
        assert f"{ECDSA}: the P-256 half is not an uncompressed point" in text
    compressed = bytes([2 + point[-1] % 2]) + point[1:33]
    for bad in compressed, point + b"\0":
        text = refusal(each_build, ours.public_info(first + bad), "-pubin")
        assert "bytes, not 1377" in text

    def key(scalar, *more, version=b"\1"):
        return der(0x30, der(2, version), der(4, scalar), *more)

    scalar, curve = contents(contents(secret)[0])[1], der(0xA0, P256)
    assert key(scalar, curve) == secret
    # Other makers include the point. Such a key is written back as the draft has it.
    with_point = key(scalar, curve, der(0xA1, der(3, b"\0", point)))
    (each_build.folder / "theirs").write_bytes(ours.private_info(seed + with_point))
    each_build("pkey -inform DER -in theirs -outform DER -out ours")
    assert (each_build.folder / "ours").read_bytes() == ours.private_info(private)
    for bad in (
        key(scalar, der(0xA1, P256)),
        key(scalar, der(0xA0, BRAINPOOL)),
        key(scalar, der(0xA0, flipped(P256, -1))),
        key(scalar, curve, der(0xA1, der(3, b"\0", flipped(point, -1)))),
        key(flipped(scalar, -1), curve, der(0xA1, der(3, b"\0", point))),
        key(scalar, curve, version=b"\2"),
        key(b"\0" + scalar, curve),
        key(bytes(32), curve),
        key(P256_ORDER, curve),
        secret + b"\0",
    ):
        assert "is not a DER ECPrivateKey" in refusal(each_build, ours.private_info(seed + bad))

    signature = ours.sign(private, MESSAGE)
    mldsa, ecdsa = cut(signature, MLDSA_SIGNATURE_BYTES)
    long_form = b"\x30\x81" + ecdsa[1:]
    for bad in signature + b"\0", signature[:-1], mldsa + long_form, ecdsa + mldsa:
        assert not ours.verifies(public, MESSAGE, bad)


def test_eddsa(each_build):
    ours = Raw(each_build, EDDSA)
    private, _ = ours.generate()
    for bad in private[:SEED_BYTES], private[:-1], private + b"\0", der(4, private):
        text = refusal(each_build, ours.private_info(bad))
        assert f"{EDDSA}: the private key has {len(bad)} bytes" in text


def test_the_optional_public_key_must_match(each_build):
    ours = Raw(each_build, EDDSA)
    private, public = ours.generate()
    (each_build.folder / "both").write_bytes(ours.private_info(private, public))
    assert "Key is valid" in each_build("pkey -in both -check -noout")
    for in_one_half in 0, -1:
        text = refusal(each_build, ours.private_info(private, flipped(public, in_one_half)))
        assert "the private key does not match its public key" in text


@pytest.mark.parametrize("name", quick_only(["p256_mldsa44", "p256_falcon512"], ["p256_mldsa44"]))
def test_oqs_layout(each_build, name):
    ours = Raw(each_build, name)
    private, public = ours.generate()
    content, signature = contents(private)[0], ours.sign(private, MESSAGE)
    for stated in 0, 64, 66, 2**31, 2**32 - 1:
        header = stated.to_bytes(4, "big")
        text = refusal(each_build, ours.public_info(header + public[4:]), "-pubin")
        assert f"its classical half cannot have the {stated} that it states" in text
        assert f"{name}: " in refusal(each_build, ours.private_info(der(4, header, content[4:])))
        assert not ours.verifies(public, MESSAGE, header + signature[4:])
    assert not ours.verifies(public, MESSAGE, signature + b"\0")

    classical, post_quantum = parted(content)
    for bad, cause in (
        (content, "not one OCTET STRING"),
        (der(4, content[:3]), "has only 3 bytes"),
        (der(4, content[:-1]), "the private key has"),
        (der(4, joined(flipped(classical, -1), post_quantum)), "is not a DER ECPrivateKey"),
        (der(4, flipped(content, -100)), "does not match its public key"),
    ):
        assert cause in refusal(each_build, ours.private_info(bad))


def test_an_oversized_rsa_half_is_refused(each_build):
    """The same limit holds for both forms of the file, before any number is read."""
    name = "rsa3072_falcon512"
    ours = Raw(each_build, name)
    n, e, small, huge = b"\0" + b"\xff" * 384, b"\1\0\1", b"\3", b"\1" * 1000
    classical = integers([b"\0", n, e, small, huge, huge, huge, huge, small])
    for post_quantum in bytes(1281), bytes(1281 + 897):  # without its public key, and with it
        text = refusal(each_build, ours.private_info(der(4, joined(classical, post_quantum))))
        assert f"{name}: the private key has {4 + len(classical) + 1281} bytes, not" in text
