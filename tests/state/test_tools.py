"""Certificates (RFC 9802), CRLs, files and CMS (RFC 9708) through the `openssl` command."""

import pyhsslms
import pytest

from provider.support import contents, der
from state import formats
from state.keys import Key, genpkey

SETS = {"HSS": "H5/W4,H5/W8", "XMSS": "SHA2_10_192", "XMSSMT": "SHA2_20/4_256"}
CA = "-subj /CN=root -addext basicConstraints=critical,CA:TRUE -addext keyUsage=keyCertSign,cRLSign"
LEAF = "x509 -new -subj /CN=localhost -force_pubkey leaf.key -CA root.pem -CAkey key -out leaf.pem"


def make_root(openssl, algorithm):
    key = Key.generate(openssl, algorithm=algorithm, parameters=SETS[algorithm])
    openssl(f"req -x509 -key key {CA} -out root.pem")
    return key


@pytest.mark.parametrize("algorithm", SETS)
def test_the_rfcs_certificates_verify(each_build, shared, algorithm):
    original = shared / f"stateful/vectors/rfc9802-{algorithm.lower()}.pem"
    verify = "verify -no_check_time -check_ss_sig -trusted {0} {0}"
    assert ": OK" in each_build(verify.format(original))
    assert f"{algorithm} Public-Key:" in each_build(f"x509 -in {original} -text -noout")
    changed = bytearray(formats.unpem(original))
    changed[-1] ^= 1
    (each_build.folder / "changed").write_text(formats.pem("CERTIFICATE", changed))
    assert "signature failure" in each_build.refuses(verify.format("changed"))


@pytest.mark.parametrize("algorithm", SETS)
def test_a_ca_spends_one_index_on_each_certificate_and_crl(each_build, algorithm):
    openssl, key = each_build, make_root(each_build, algorithm)
    body, identifier, _ = contents(contents(formats.unpem(openssl.folder / "root.pem"))[0])
    assert identifier == der(6, formats.OIDS[algorithm])
    public = formats.Secret.parse(formats.bare_private(key.path)).public
    assert der(0x30, identifier) + der(3, b"\0", public) in body

    openssl("genpkey -algorithm ed25519 -out leaf.key")
    openssl(LEAF)
    done = openssl.handshake("-key leaf.key -cert leaf.pem", "-CAfile root.pem")
    assert "Verify return code: 0 (ok)" in done.stdout

    (openssl.folder / "index").touch()
    (openssl.folder / "ca.cnf").write_text("[ca]\ndatabase = index\ndefault_md = default\n")
    ca = "ca -config ca.cnf -name ca -cert root.pem -keyfile key"
    openssl(f"{ca} -revoke leaf.pem")
    openssl(f"{ca} -gencrl -crldays 1 -out crl")
    refusal = openssl.refuses("verify -crl_check -CRLfile crl -trusted root.pem leaf.pem")
    assert "certificate revoked" in refusal and "signature failure" not in refusal
    assert key.range().start == 3


@pytest.mark.parametrize("algorithm", SETS)
def test_files_and_cms(each_build, algorithm):
    openssl, key = each_build, make_root(each_build, algorithm)
    (openssl.folder / "file").write_bytes(bytes(range(256)) * 300)
    openssl("pkeyutl -sign -inkey key -in file -out signature")
    verify = "pkeyutl -verify -certin -inkey root.pem"
    openssl(f"{verify} -in file -sigfile signature")
    assert "does not verify" in openssl.refuses(f"{verify} -in key -sigfile signature")
    signature = (openssl.folder / "signature").read_bytes()
    for bad in (signature[:1], signature[:-1], signature + b"\0"):
        (openssl.folder / "bad").write_bytes(bad)
        assert f"{algorithm}: " in openssl.refuses(f"{verify} -in file -sigfile bad")
    assert "leave out the digest" in openssl.refuses("dgst -sha256 -sign key file")

    openssl(
        "cms -sign -binary -md sha256 -signer root.pem -inkey key -in file -out cms -outform DER"
    )
    openssl("cms -verify -binary -purpose any -CAfile root.pem -content file -in cms -inform DER")
    assert key.range().start == 3


def test_cms_without_attributes_spends_no_index(plain):
    if not plain("version").startswith("OpenSSL 3."):
        pytest.skip("OpenSSL 4 signs the content itself")
    key = make_root(plain, "HSS")
    before = key.state.read_bytes()
    said = plain.refuses("cms -sign -noattr -md sha256 -signer root.pem -inkey key -in root.pem")
    assert "signs the message itself" in said
    assert key.state.read_bytes() == before


def test_cms_is_that_of_rfc_9708(plain):
    key = make_root(plain, "HSS")
    plain("cms -sign -md sha256 -signer root.pem -inkey key -in root.pem -out cms -outform DER")
    signed_data = contents(contents(contents((plain.folder / "cms").read_bytes())[0])[1])[0]
    *_, attributes, identifier, signature = contents(contents(contents(signed_data)[-1])[0])
    assert identifier == der(6, formats.OIDS["HSS"])
    public = formats.Secret.parse(formats.bare_private(key.path)).public
    assert pyhsslms.HssPublicKey.deserialize(public).verify(der(0x31, attributes), signature)


@pytest.mark.parametrize(
    ("algorithm", "parameters", "capacity"),
    [
        ("HSS", "H10/W4,H10/W4", 2**20),
        ("XMSS", "XMSS-SHA2_10_256", 2**10),
        ("XMSSMT", "XMSSMT-SHA2_20/2_256", 2**20),
    ],
)
def test_the_default_sets(plain, algorithm, parameters, capacity):
    plain(genpkey("key", algorithm, state="key.state"))
    facts = Key(plain, "key").facts()
    assert (facts["parameters"], facts["remaining"]) == (parameters, str(capacity))


@pytest.mark.parametrize(("parameters", "strong"), [("SHA256-192:H5/W2", False), ("H5/W2", True)])
def test_a_keys_strength_follows_its_hash(plain, parameters, strong):
    Key.generate(plain, parameters=parameters)
    plain(f"req -x509 -key key {CA} -out root.pem")
    plain("verify -auth_level 4 -trusted root.pem root.pem")
    assert (
        plain.attempt("verify -auth_level 5 -trusted root.pem root.pem").returncode == 0
    ) == strong


def test_no_handshake_is_signed(plain):
    key = make_root(plain, "HSS")
    assert not set(SETS) & set(plain.configured("tls_algorithms = all").tls_algorithms())
    server = "s_server -accept 127.0.0.1:0 -naccept 1 -key key -cert root.pem"
    assert "unknown certificate type" in plain.refuses(server)
    assert key.range().start == 1
    asking = plain.configured("tls_algorithms = HSS").attempt("list -providers")
    assert "signs certificates, CRLs and files, and never handshakes" in asking.stderr
