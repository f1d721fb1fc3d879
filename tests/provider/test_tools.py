"""Every `openssl` command that takes a key, on both engines."""

import re
import shutil

import pytest

from provider.support import QUICK, assert_signed_by, served_from

CA_CONFIGURATION = """
[ca]
default_ca = authority
[authority]
database = index.txt
new_certs_dir = .
rand_serial = yes
certificate = intermediate-1.pem
private_key = intermediate-1.key
default_md = sha256
default_days = 1
default_crl_days = 1
policy = anything
[anything]
commonName = supplied
"""
TRUST = "-CAfile root.pem -untrusted intermediate-1.pem"
VERIFY_FILE = "pkeyutl -verify -certin -inkey server.pem -sigfile out.sig"
RESPOND = (
    "ocsp -index index.txt -CA intermediate-1.pem -rsigner intermediate-1.pem "
    "-rkey intermediate-1.key -reqin request.der -respout response.der"
)


@pytest.fixture(scope="module")
def chain(base, repo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools") / "chain"
    base.issue(repo, "--client", QUICK, QUICK, folder)
    (folder / "message").write_bytes(b"A message\n" * 2000)
    (folder / "other").write_bytes(b"Another message\n")
    return folder


@pytest.fixture(autouse=True)
def files(chain, tmp_path):
    shutil.copytree(chain, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def revoked(openssl, files):
    """Has `ca` issue revoked.pem and revoke it."""
    (files / "ca.cnf").write_text(CA_CONFIGURATION)
    (files / "index.txt").touch()
    openssl("req -new -key client.key -subj /CN=revoked -out request.pem")
    openssl("ca -config ca.cnf -batch -in request.pem -out revoked.pem")
    openssl("ca -config ca.cnf -revoke revoked.pem")
    openssl("ocsp -issuer intermediate-1.pem -cert revoked.pem -no_nonce -reqout request.der")


def test_genpkey_from_a_seed(openssl):
    seed = bytes(range(32))
    command = f"genpkey -algorithm {QUICK.lower()} -text -pkeyopt hexseed:{seed.hex()}"
    text = openssl(command)
    assert text == openssl(command)
    row = 15 if openssl.major_version() == 3 else 16
    assert f"{QUICK} Private-Key:\npriv:\n    {seed[:row].hex(':')}:\n" in text
    assert f"{QUICK}: the seed has 31 bytes, not 32" in openssl.refuses(command[:-2])
    assert "bits:1" in openssl.refuses(f"genpkey -algorithm {QUICK} -pkeyopt bits:1")


def test_pkey_prints_and_checks(openssl):
    assert "Key is valid" in openssl("pkey -in server.key -check -noout")
    openssl("pkey -in server.key -pubout -out public.pem")
    text = openssl("pkey -pubin -in public.pem -pubcheck -text -noout")
    assert f"Key is valid\n{QUICK} Public-Key:\npub:\n" in text
    assert "priv" not in openssl("pkey -in server.key -text_pub -noout")


@pytest.mark.parametrize(
    "command",
    [
        "pkey -aes256",
        "pkcs8 -topk8 -v2 aes-256-cbc",
        "pkcs8 -topk8 -scrypt -outform DER",
    ],
)
def test_encrypted_keys(openssl, files, command):
    openssl(f"{command} -in server.key -passout pass:secret -out sealed")
    assert openssl("pkey -in sealed -passin pass:secret") == (files / "server.key").read_text()
    openssl.refuses("pkey -in sealed -passin pass:wrong")


def test_genpkey_encrypts(openssl):
    openssl(f"genpkey -algorithm {QUICK} -aes128 -pass pass:secret -out sealed")
    assert "PBES2" in openssl("asn1parse -in sealed")
    assert "BEGIN PRIVATE KEY" in openssl("pkcs8 -in sealed -passin pass:secret")


def test_pkcs12(openssl, files):
    openssl("pkcs12 -export -inkey server.key -in chain.pem -passout pass:secret -out bundle.p12")
    text = openssl("pkcs12 -in bundle.p12 -passin pass:secret -noenc")
    assert (files / "server.key").read_text() in text
    assert text.count("BEGIN CERTIFICATE") == 2
    openssl.refuses("pkcs12 -export -inkey client.key -in server.pem -passout pass:secret")


def test_req_and_x509(openssl):
    openssl(f"req -new -newkey {QUICK} -noenc -keyout new.key -subj /CN=new -sha256 -out new.csr")
    assert "verify OK" in openssl("req -in new.csr -verify -noout")
    openssl("x509 -req -in new.csr -CA root.pem -CAkey root.key -sha512 -out new.pem")
    text = openssl("x509 -in new.pem -text -noout")
    assert f"Signature Algorithm: {QUICK}" in text
    assert f"{QUICK} Public-Key:" in text
    assert "new.pem: OK" in openssl("verify -auth_level 3 -CAfile root.pem new.pem")
    assert "too weak" in openssl.refuses("verify -auth_level 4 -CAfile root.pem new.pem")


def test_verify_rejects_a_changed_signature(openssl):
    assert "server.pem: OK" in openssl(f"verify -x509_strict {TRUST} server.pem")
    openssl("x509 -in server.pem -badsig -out bad.pem")
    text = openssl.refuses(f"verify {TRUST} bad.pem")
    assert "certificate signature failure" in text
    assert f"{QUICK}: the signature does not verify" in text


@pytest.mark.usefixtures("revoked")
def test_ca_and_crl(openssl):
    openssl("ca -config ca.cnf -gencrl -out crl.pem")
    assert "verify OK" in openssl("crl -in crl.pem -CAfile intermediate-1.pem -noout")
    check = f"verify {TRUST} -crl_check -CRLfile crl.pem"
    assert "server.pem: OK" in openssl(f"{check} server.pem")
    assert "certificate revoked" in openssl.refuses(f"{check} revoked.pem")


@pytest.mark.usefixtures("revoked")
def test_ocsp_verifies_or_fails(openssl):
    openssl(RESPOND)
    text = openssl(
        "ocsp -respin response.der -CAfile root.pem -issuer intermediate-1.pem -cert revoked.pem"
    )
    assert "Response verify OK" in text
    assert "revoked.pem: revoked" in text
    assert re.search(f"{QUICK}: .*without a digest", openssl.refuses(f"{RESPOND} -rmd sha256"))


@pytest.mark.parametrize("options", ["-md sha512", "-md sha512 -noattr", "-md sha3-256 -keyid"])
def test_cms(openssl, options):
    openssl(f"cms -sign -binary {options} -in message -signer chain.pem -inkey server.key "
            "-certfile intermediate-1.pem -outform PEM -out signed")  # fmt: skip
    check = "cms -verify -binary -inform PEM -in signed -CAfile root.pem -purpose any -out copy"
    assert "Verification successful" in openssl(f"{check} -content message")
    assert "Verification failure" in openssl.refuses(f"{check} -content other")


@pytest.mark.parametrize("digest", ["", "-sha256"])
def test_dgst(openssl, digest):
    openssl("pkey -in server.key -pubout -out public.pem")
    openssl(f"dgst {digest} -sign server.key -out out.sig message")
    check = f"dgst {digest} -verify public.pem -signature out.sig"
    assert "Verified OK" in openssl(f"{check} message")
    assert "Verification failure" in openssl.refuses(f"{check} other")

    signed = "message"
    if digest:
        signed = "hash"
        openssl(f"dgst {digest} -binary -out hash message")
    assert "Verified Successfully" in openssl(f"{VERIFY_FILE} -in {signed}")


def test_pkeyutl(openssl, files):
    sign = "pkeyutl -sign -inkey server.key -in message -out out.sig"
    openssl(sign)
    assert "Verified Successfully" in openssl(f"{VERIFY_FILE} -in message")
    assert f"{QUICK}: the signature does not verify" in openssl.refuses(f"{VERIFY_FILE} -in other")

    (files / "out.sig").write_bytes((files / "out.sig").read_bytes()[:100])
    text = openssl.refuses(f"{VERIFY_FILE} -in message")
    assert f"{QUICK}: the signature has 100 bytes, not 11980" in text
    text = openssl.refuses(f"{sign} -pkeyopt context-string:mine")
    assert f"{QUICK}: the scheme has no context string" in text
    for option in "-pkeyopt deterministic:1", "-pkeyopt digest:sha256", "-digest sha256":
        openssl.refuses(f"{sign} {option}")


def test_storeutl(openssl, files):
    key = (files / "server.key").read_text()
    (files / "both.pem").write_text(key + (files / "chain.pem").read_text())
    text = openssl("storeutl both.pem")
    assert key in text
    assert "Total found: 3" in text


@pytest.mark.slow
def test_speed(plain, engine):
    # Not sanitized: `speed` never frees its list of algorithms' methods.
    text = plain.configured(f"engine = {engine}")(f"speed -seconds 1 -mr {QUICK}")
    (rates,) = re.findall(r"^\+F10:\d+:(.*)$", text, re.MULTILINE)
    assert [float(rate) > 0 for rate in rates.split(":")] == [True] * 3


@pytest.mark.parametrize("kind", ["signature-algorithms", "key-managers", "encoders", "decoders"])
def test_list(openssl, kind):
    text = openssl(f"list -{kind} -select {QUICK} -verbose")
    assert f"{{ 1.3.6.1.4.1.62245.2.1.11.2.2, {QUICK} }} @ cross" in text


def test_client_certificates(openssl):
    server = f"{served_from('.')} -Verify 2 -verify_return_error -CAfile root.pem"
    identity = "-cert client.pem -key client.key -cert_chain intermediate-1.pem"
    done = openssl.handshake(server, f"-CAfile root.pem {identity}")
    assert_signed_by(done, QUICK)
    assert "Subject: CN=crosstls client" in done.stdout

    openssl("x509 -in client.pem -badsig -out client.pem")
    done = openssl.handshake(server, f"-CAfile root.pem {identity}")
    assert "200 ok" not in done.stdout
    assert "alert decrypt error" in done.stderr
