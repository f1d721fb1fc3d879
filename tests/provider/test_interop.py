"""Files and identifiers of oqs-provider. These tests need ../shared."""

import csv
import re

import pytest

from provider.support import CROSS_SETS, assert_signed_by

WITH_PKI = ["CROSSrsdp128balanced", "CROSSrsdpg128fast"]
# The certificates start on a day that the clock may not have reached.
ANY_TIME = "-no_check_time"


@pytest.fixture
def fixtures(shared):
    return shared / "interop/fixtures"


@pytest.fixture
def opened(plain, engine, fixtures, name):
    """Works in the set's own folder, so commands must write elsewhere."""
    return plain.configured(f"engine = {engine}").at(fixtures / name)


def assert_encodes_to_same_bytes(opened, key, scratch):
    assert "Key is valid" in opened(f"pkey -in {key} -check -noout")
    opened(f"pkey -in {key} -outform DER -out {scratch}/again.der")
    assert (scratch / "again.der").read_bytes() == (opened.folder / key).read_bytes()


@pytest.mark.parametrize("name", CROSS_SETS)
def test_keys_certificates_and_signatures(opened, tmp_path):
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
    for signed in "cms.pem", "cms-noattr.pem":
        opened(f"cms -verify {ANY_TIME} -binary -inform PEM -in {signed} -CAfile cert.pem "
               f"-out {tmp_path}/{signed}")  # fmt: skip
        assert (tmp_path / signed).read_bytes() == (fixtures / "msg.txt").read_bytes()
    assert "OK" in opened("dgst -sha256 -verify pub.pem -signature msg.sha256.sig ../msg.txt")


@pytest.mark.parametrize("name", WITH_PKI)
def test_handshake(opened, name):
    server = "-key server.key.der -cert server.pem -cert_chain inter.pem"
    assert_signed_by(opened.handshake(server, f"{ANY_TIME} -CAfile root.pem"), name)


def test_table_of_identifiers(repo, shared):
    with (shared / "interop/algorithms.csv").open() as file:
        expected = [
            (
                row["name"],
                row["category"],
                row["oid"],
                row["tls_code_point"] or "0",
                row["liboqs_name"],
            )
            for row in csv.DictReader(file)
        ]
    row = r'^ALGORITHM\((\w+), (\d), "(.*)", (\w+), "(.*)"\)$'
    assert re.findall(row, (repo / "provider/algorithms.def").read_text(), re.MULTILINE) == expected
