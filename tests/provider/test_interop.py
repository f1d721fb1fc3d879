"""Files and identifiers of other implementations.

foreign.py builds the files from the documented encodings and liboqs's signatures. Where ../shared
is present, the slow tier also reads files that oqs-provider itself wrote.
"""

import csv
import hashlib
import re

import pytest

from provider import foreign
from provider.support import CROSS_SETS, OTHER_SCHEMES, assert_signed_by, tiered

WITH_PKI = ["CROSSrsdp128balanced", "CROSSrsdpg128fast"]
# oqs-provider's certificates start on a day that the clock may not have reached.
ANY_TIME = "-no_check_time"
# Of the first 62 rows, which agree with oqs-provider 0.11. Stored keys and peers depend on them.
RELEASED_ROWS_SHA256 = "fc0d319f8bf55539318086038e2ab4af35abc21c7e72c65d656952c838fa3f22"


@pytest.fixture(scope="module")
def own_files(base, tmp_path_factory):
    top = tmp_path_factory.mktemp("foreign")

    def having(name):
        if not (top / name).exists():
            foreign.write_files(base, top / name, name, name in WITH_PKI)
        return top

    return having


@pytest.fixture(params=["own", pytest.param("oqs-provider", marks=pytest.mark.slow)])
def fixtures(request, own_files, name):
    if request.param == "own":
        return own_files(name)
    return request.getfixturevalue("shared") / "interop/fixtures"


@pytest.fixture
def opened(plain, engine, fixtures, name):
    """Works in the set's own folder, so commands must write elsewhere."""
    return plain.configured(f"engine = {engine}").at(fixtures / name)


def assert_encodes_to_same_bytes(opened, key, scratch):
    assert "Key is valid" in opened(f"pkey -in {key} -check -noout")
    opened(f"pkey -in {key} -outform DER -out {scratch}/again.der")
    assert (scratch / "again.der").read_bytes() == (opened.folder / key).read_bytes()


@pytest.mark.parametrize("name", tiered(CROSS_SETS))
def test_keys_certificates_and_signatures(opened, tmp_path):
    assert_reads_basic_files(opened, tmp_path)


@pytest.mark.parametrize("name", OTHER_SCHEMES)
def test_files_of_other_schemes(plain, own_files, tmp_path, name):
    if not plain.has(name):
        pytest.skip(f"this liboqs has no {name}")
    assert_reads_basic_files(plain.at(own_files(name) / name), tmp_path)


@pytest.mark.parametrize("name", CROSS_SETS)
def test_liboqs_accepts_our_signature_with_its_key(plain, own_files, tmp_path, name):
    theirs = plain.at(own_files(name) / name)
    theirs(f"pkeyutl -sign -inkey key.der -in ../msg.txt -out {tmp_path}/ours")
    liboqs = foreign.Liboqs(theirs, name)
    assert liboqs.run("verify", "key.public", "../msg.txt", tmp_path / "ours")
    assert not liboqs.run("verify", "key.public", "pub.pem", tmp_path / "ours")


def assert_reads_basic_files(opened, tmp_path):
    public = (opened.folder / "pub.pem").read_text()
    assert_encodes_to_same_bytes(opened, "key.der", tmp_path)
    assert opened("pkey -in key.der -pubout") == public
    assert opened("pkey -pubin -in pub.pem") == public
    assert "OK" in opened(f"verify {ANY_TIME} -check_ss_sig -CAfile cert.pem cert.pem")
    text = opened("pkeyutl -verify -pubin -inkey pub.pem -in ../msg.txt -sigfile msg.sig")
    assert "Verified Successfully" in text


@pytest.mark.parametrize("name", WITH_PKI)
def test_encrypted_keys_and_pkcs12(opened, tmp_path):
    for key in "root", "inter", "server":
        assert_encodes_to_same_bytes(opened, f"{key}.key.der", tmp_path)
    assert opened("pkey -in key.enc.der -passin pass:test") == opened("pkey -in key.der")
    bundle = opened("pkcs12 -in server.p12 -passin pass:test -noenc")
    assert opened("pkey -in server.key.der") in bundle
    assert opened("x509 -in inter.pem") in bundle


@pytest.mark.parametrize("name", WITH_PKI)
def test_requests_chains_and_revocation(opened):
    assert "verify OK" in opened("req -in csr.pem -verify -noout")
    check = f"verify {ANY_TIME} -CAfile root.pem -untrusted chain.pem -crl_check -CRLfile crl.pem"
    assert "server.pem: OK" in opened(f"{check} server.pem")
    assert "certificate revoked" in opened.refuses(f"{check} revoked.pem")


@pytest.mark.parametrize("name", WITH_PKI)
def test_cms_and_hashed_signatures(opened, fixtures, tmp_path):
    # Without attributes, OpenSSL 3 signs the hash and OpenSSL 4 the content: see the next test.
    for signed in ["cms.pem", "cms-noattr.pem"] if opened.major_version() == 3 else ["cms.pem"]:
        opened(f"cms -verify {ANY_TIME} -binary -inform PEM -in {signed} -CAfile cert.pem "
               f"-out {tmp_path}/{signed}")  # fmt: skip
        assert (tmp_path / signed).read_bytes() == (fixtures / "msg.txt").read_bytes()
    assert "OK" in opened("dgst -sha256 -verify pub.pem -signature msg.sha256.sig ../msg.txt")


def test_what_cms_without_attributes_signs(plain, own_files, tmp_path):
    theirs = plain.at(own_files(WITH_PKI[0]) / WITH_PKI[0])
    encoding = tmp_path / "signed"
    theirs("cms -sign -binary -noattr -md sha512 -in ../msg.txt -signer cert.pem -inkey key.der "
           f"-outform DER -out {encoding}")  # fmt: skip
    signature_bytes = (theirs.folder / "msg.sig").stat().st_size
    (tmp_path / "signature").write_bytes(encoding.read_bytes()[-signature_bytes:])
    (tmp_path / "hash").write_bytes(hashlib.sha512(foreign.MESSAGE).digest())
    signed = tmp_path / "hash" if plain.major_version() == 3 else "../msg.txt"
    liboqs = foreign.Liboqs(theirs, WITH_PKI[0])
    assert liboqs.run("verify", "key.public", signed, tmp_path / "signature")


@pytest.mark.parametrize("name", WITH_PKI)
def test_handshake(opened, name):
    server = "-key server.key.der -cert server.pem -cert_chain inter.pem"
    assert_signed_by(opened.handshake(server, f"{ANY_TIME} -CAfile root.pem"), name)


@pytest.fixture
def released_rows(repo):
    row = r'^ALGORITHM\((\w+), (\d), "(.*)", (\w+), "(.*)"\)$'
    return re.findall(row, (repo / "provider/algorithms.def").read_text(), re.MULTILINE)[:62]


def test_released_identifiers_stay(released_rows):
    text = "\n".join(map(",".join, released_rows))
    assert hashlib.sha256(text.encode()).hexdigest() == RELEASED_ROWS_SHA256


def test_identifiers_are_those_of_oqs_provider(released_rows, shared):
    with (shared / "interop/algorithms.csv").open() as file:
        expected = [
            (
                row["name"],
                "1" if row["name"] == "mayo2" else row["category"],  # as its makers claim
                row["oid"],
                row["tls_code_point"] or "0",
                row["liboqs_name"],
            )
            for row in csv.DictReader(file)
        ]
    assert released_rows == expected
