"""New keys and signatures against the model, and what binds the two halves together."""

import re

import pytest

from composite.model import (
    CROSS_HYBRIDS,
    Composite,
    Hybrid,
    Raw,
    cut,
    flipped,
    joined,
    model_of,
    parted,
    quick_only,
)
from engines.exhaustive import EXHAUSTIVE
from provider.support import contents, der

MESSAGE = b"A message\n"
ONE_OF_EACH_KIND = [
    "MLDSA44-RSA2048-PSS-SHA256",
    "MLDSA65-ECDSA-brainpoolP256r1-SHA512",
    "MLDSA87-Ed448-SHAKE256",
    "p256_CROSSrsdpg128fast",
    "p521_CROSSrsdpg256fast",
    "p256_mldsa44",
    "p521_falcon1024",
    "p256_sphincssha2128fsimple",
    "rsa3072_falconpadded512",
]
QUICK = ["MLDSA87-Ed448-SHAKE256", "p256_CROSSrsdpg128fast", "p256_sphincssha2128fsimple"]


def pairs_of(openssl):
    pattern = r"(?<![-\w])(?:(?:p\d{3}|rsa3072)_|MLDSA\d\d-)[-\w]+"
    return set(re.findall(pattern, openssl("list -signature-algorithms")))


@pytest.mark.parametrize("name", quick_only(ONE_OF_EACH_KIND, QUICK))
def test_keys_and_signatures_pass_both_ways(plain, name):
    ours, model = Raw(plain, name), model_of(plain, name)
    private, public = ours.generate()
    context = b"" if re.search("falcon|sphincs", name) else bytes(range(255))
    assert model.public_of(private) == public
    assert model.verifies(public, MESSAGE, ours.sign(private, MESSAGE, context), context)
    signature = model.sign(private, MESSAGE, context)
    assert ours.verifies(public, MESSAGE, signature, context)
    for in_one_half in 20, -20:
        assert not ours.verifies(public, MESSAGE, flipped(signature, in_one_half), context)


@pytest.mark.slow
def test_the_model_accepts_the_other_rows(plain):
    """EXHAUSTIVE=1 adds those whose keys or signatures take about a second each."""
    names = pairs_of(plain)
    assert len(names) >= 18 + 17 + 42  # and 12 more if liboqs has SNOVA
    for name in sorted(names - set(ONE_OF_EACH_KIND)):
        if re.search("3072|4096|ssimple|OV_V", name) and not EXHAUSTIVE:
            continue
        ours = Raw(plain, name)
        private, public = ours.generate()
        assert model_of(plain, name).verifies(public, MESSAGE, ours.sign(private, MESSAGE)), name


@pytest.mark.parametrize("name", [CROSS_HYBRIDS[1], "p256_sphincsshake128fsimple"])
def test_hybrids_follow_the_engine(plain, name):
    native = Raw(plain, name)
    private, public = native.generate()
    for settings in "engine = liboqs", "threads = 2\nprecompute = 1\nslhdsa_masking = on":
        other = Raw(plain.configured(settings, plain.folder / "other.cnf"), name)
        assert native.verifies(public, MESSAGE, other.sign(private, MESSAGE))
        assert other.verifies(public, MESSAGE, native.sign(private, MESSAGE))


@pytest.mark.slow
def test_a_build_without_liboqs_has_the_rows_that_need_none(plain, without_liboqs, tmp_path):
    alone = without_liboqs.at(tmp_path).configured("", tmp_path / "alone.cnf")
    assert pairs_of(alone) == {
        name for name in pairs_of(plain) if re.search("MLDSA|mldsa|CROSS|sphincs", name)
    }
    ours = Raw(alone, "p384_sphincssha2192fsimple")
    private, public = ours.generate()
    assert Hybrid(plain, ours.name).verifies(public, MESSAGE, ours.sign(private, MESSAGE))


@pytest.mark.parametrize("name", ["p256_CROSSrsdpg128fast", "MLDSA44-ECDSA-P256-SHA256"])
def test_neither_half_stands_alone(plain, name):
    ours, model = Raw(plain, name), Composite(plain, name)
    private, public = ours.generate()
    keys = cut(public, model.public_bytes)
    halves = cut(ours.sign(private, MESSAGE), model.signature_bytes)
    signed = model.representative(MESSAGE)
    assert model.post_quantum.verifies(keys[0], signed, halves[0], model.inner_context)
    assert model.classical.verifies(keys[1], signed, halves[1])
    for raw, key, half in zip((model.post_quantum, model.classical), keys, halves, strict=True):
        assert not raw.verifies(key, MESSAGE, half)
        assert not ours.verifies(public, MESSAGE, half)


def test_a_label_keeps_a_half_out_of_another_composite(plain):
    """With one ECDSA key in both, only the labels tell their classical halves apart."""
    one, other = (Raw(plain, f"p256_CROSSrsdpg128{corner}") for corner in ("fast", "small"))
    private, public = one.generate()
    mine, theirs = (raw.sign(private, MESSAGE) for raw in (one, other))
    assert other.public_of(private)[-65:] == public[-65:]
    assert one.verifies(public, MESSAGE, mine)
    assert not one.verifies(public, MESSAGE, mine[:11980] + theirs[8960:])


def test_each_half_of_an_oqs_hybrid_does_stand_alone(plain):
    ours, model = Raw(plain, "p256_mldsa44"), Hybrid(plain, "p256_mldsa44")
    private, public = ours.generate()
    keys, halves = parted(public), parted(ours.sign(private, MESSAGE))
    assert model.classical.verifies(keys[0], MESSAGE, halves[0])
    assert model.post_quantum.verifies(keys[1], MESSAGE, halves[1])
    assert not ours.verifies(public, MESSAGE, joined(b"", halves[1]))
    assert not ours.verifies(public, MESSAGE, joined(halves[0], b""))


@pytest.mark.parametrize(
    ("name", "public_bytes"),
    [("p256_mldsa44", 1312), ("p256_falcon512", 897), ("p256_sphincssha2128fsimple", 32)],
)
def test_an_oqs_private_key_may_lack_its_public_key(plain, name, public_bytes):
    ours = Raw(plain, name)
    private, public = ours.generate()
    bare, appended = cut(contents(private)[0], -public_bytes)
    assert appended == public[-public_bytes:]
    assert len(parted(bare)[0]) == 121
    signature = ours.sign(der(4, bare), MESSAGE)
    plain("pkey -in key -outform DER -out again")
    assert ours.verifies(public, MESSAGE, signature)
    # Only Falcon's public key is not derived again.
    written = der(4, bare) if "falcon" in name else private
    assert (plain.folder / "again").read_bytes() == ours.private_info(written)


@pytest.mark.parametrize("name", ["MLDSA44-Ed25519-SHA512", "p256_CROSSrsdpg128fast"])
def test_a_composite_signs_the_file_itself_or_refuses(plain, tmp_path, name):
    _, public = Raw(plain, name).generate()
    (tmp_path / "file").write_bytes(MESSAGE)
    assert "leave out the digest" in plain.refuses("dgst -sha256 -sign key file")
    plain("dgst -sign key -out signed file")
    signature = (tmp_path / "signed").read_bytes()
    assert model_of(plain, name).verifies(public, MESSAGE, signature)


@pytest.mark.parametrize("name", ["MLDSA44-Ed25519-SHA512", "p256_falcon512"])
def test_cms_signs_its_attributes_unhashed(plain, tmp_path, name):
    _, public = Raw(plain, name).generate()
    plain("req -x509 -key key -subj /CN=signer -out signer")
    plain("cms -sign -md sha512 -signer signer -inkey key -in signer -outform DER -out cms")
    signed_data = contents(contents(contents((tmp_path / "cms").read_bytes())[0])[1])[0]
    *_, attributes, _, signature = contents(contents(contents(signed_data)[-1])[0])
    assert model_of(plain, name).verifies(public, der(0x31, attributes), signature)


def test_a_named_digest_replaces_the_message_of_an_oqs_hybrid(plain, tmp_path):
    name = "p256_falcon512"
    _, public = Raw(plain, name).generate()
    (tmp_path / "file").write_bytes(MESSAGE)
    plain("dgst -sha256 -sign key -out signed file")
    plain("dgst -sha256 -binary -out hash file")
    digest, signature = ((tmp_path / file).read_bytes() for file in ("hash", "signed"))
    assert model_of(plain, name).verifies(public, digest, signature)


@pytest.mark.parametrize(
    ("name", "length", "cause"),
    [
        ("MLDSA44-Ed25519-SHA512", 256, "the context string has 256 bytes, not 0 to 255"),
        ("p256_mldsa44", 256, "the context string has 256 bytes, not 0 to 255"),
        ("p256_falcon512", 1, "falcon512 has no context string"),
    ],
)
def test_a_context_is_never_dropped(plain, name, length, cause):
    Raw(plain, name).generate()
    text = plain.refuses(f"pkeyutl -sign -inkey key -in key -pkeyopt context-string:{'x' * length}")
    assert f"{name}: {cause}" in text


@pytest.mark.parametrize(
    ("name", "option"),
    [("p256_mldsa44", ""), ("rsa3072_mldsa44", ""), ("rsa3072_mldsa44", "-pkeyopt digest:sha384")],
)
def test_cms_without_attributes_in_either_of_oqs_providers_forms(plain, tmp_path, name, option):
    if plain.major_version() > 3:
        pytest.skip("OpenSSL 4 signs the content itself")
    private, _ = Raw(plain, name).generate()
    (tmp_path / "content").write_bytes(MESSAGE)
    plain("req -x509 -key key -subj /CN=signer -out signer")
    plain("cms -sign -binary -noattr -md sha384 -signer signer -inkey key -in content "
          "-outform DER -out cms")  # fmt: skip
    verify = "cms -verify -binary -inform DER -in cms -CAfile signer -purpose any -content"
    plain(f"{verify} content")

    kind, wrapped = contents(contents((tmp_path / "cms").read_bytes())[0])
    version, digests, content, certificates, signers = contents(contents(wrapped)[0])
    number, signer, digest, algorithm, signature = contents(contents(signers)[0])
    classical_key = Hybrid(plain, name).classical.private_info(parted(contents(private)[0])[0])
    (tmp_path / "classical").write_bytes(classical_key)

    def with_classical_half_over(file):
        """As oqs-provider 0.12 writes it: the classical half signs the hash as it is."""
        plain(f"dgst -sha384 -binary -out hash {file}")
        plain(f"pkeyutl -sign -inkey classical -in hash -out half {option}")
        both = joined((tmp_path / "half").read_bytes(), parted(signature)[1])
        fields = [der(0x30, field) for field in (signer, digest, algorithm)]
        info = der(0x31, der(0x30, der(2, number), *fields, der(4, both)))
        head = der(2, version), der(0x31, digests), der(0x30, content), der(0xA0, certificates)
        (tmp_path / "cms").write_bytes(der(0x30, der(6, kind), der(0xA0, der(0x30, *head, info))))
        (tmp_path / "both").write_bytes(both)

    with_classical_half_over("signer")
    assert "Verification failure" in plain.refuses(f"{verify} content")
    with_classical_half_over("content")
    plain(f"{verify} content")
    assert "Verification failure" in plain.refuses(f"{verify} signer")
    # Where nothing says that the input is a hash, this form would let anyone forge an ECDSA half.
    plain.refuses("pkeyutl -verify -certin -inkey signer -in hash -sigfile both")
