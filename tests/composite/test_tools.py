"""Certificates, CMS, PKCS#12, TLS and the C interface, with one algorithm of each family."""

import pytest

from composite.model import COMPOSITES, CROSS_HYBRIDS, quick_only
from provider.support import assert_signed_by, served_from
from provider.test_api import ANY_SCHEME
from provider.test_stock import GREETING, nginx, stock  # noqa: F401
from provider.test_tools import CA_CONFIGURATION, TRUST

FAMILIES = ["MLDSA65-ECDSA-P256-SHA512", "p256_CROSSrsdpg128fast", "p256_falcon512"]
IN_TLS = [name for name in COMPOSITES if "PKCS15" not in name]
MORE_CASES = ["every_way_agrees", "small_stack"]
ONLY_FOR = {
    # These expect the causes that fixed lengths give.
    "bad_imports": ["MLDSA44-Ed25519-SHA512"],
    "changed_signatures": ["MLDSA44-Ed25519-SHA512"],
    # A composite takes no digest.
    "digest_signs_bare_hash": ["p256_falcon512"],
    "no_digest_in_certificates": ["p256_falcon512"],
}


@pytest.mark.parametrize("name", quick_only(FAMILIES, FAMILIES[:1]))
def test_a_chain_serves_every_tool(plain, each_build, repo, tmp_path, name):
    plain.issue(repo, "--client", name, name, "chain")
    folder = tmp_path / "chain"
    openssl = each_build.configured(f"tls_algorithms = {name}").at(folder)

    (folder / "ca.cnf").write_text(CA_CONFIGURATION)
    (folder / "index.txt").touch()
    openssl("req -new -key client.key -subj /CN=revoked -out request.pem")
    assert "verify OK" in openssl("req -in request.pem -verify -noout")
    openssl("ca -config ca.cnf -batch -in request.pem -out revoked.pem")
    openssl("ca -config ca.cnf -revoke revoked.pem")
    openssl("ca -config ca.cnf -gencrl -out crl.pem")
    check = f"verify {TRUST} -crl_check -CRLfile crl.pem"
    assert "OK" in openssl(f"{check} server.pem")
    assert "certificate revoked" in openssl.refuses(f"{check} revoked.pem")

    sign = "cms -sign -binary -md sha512 -signer server.pem -inkey server.key -in ca.cnf -out cms"
    verify = "cms -verify -binary -in cms -CAfile root.pem -purpose any -content"
    # Without attributes, OpenSSL 3 would have the content's hash signed, which a composite refuses.
    for attributes in ["", "-noattr"] if "falcon" in name else [""]:
        openssl(f"{sign} {attributes} -certfile intermediate-1.pem")
        assert "Verification successful" in openssl(f"{verify} ca.cnf")
        assert "Verification failure" in openssl.refuses(f"{verify} crl.pem")

    openssl("pkcs12 -export -inkey server.key -in chain.pem -passout pass:secret -out bundle")
    bundled = openssl("pkcs12 -in bundle -passin pass:secret -noenc")
    assert (folder / "server.key").read_text() in bundled

    done = openssl.handshake(
        f"{served_from('.')} -Verify 2 -verify_return_error -CAfile root.pem",
        "-CAfile root.pem -key client.key -cert client.pem -cert_chain intermediate-1.pem",
    )
    assert_signed_by(done, name)


def test_tls_offers_them_only_on_request(plain):
    theirs = {*IN_TLS, *CROSS_HYBRIDS, "p256_mldsa44", "rsa3072_falcon512"}
    assert not theirs & set(plain.tls_algorithms())
    widest = set(plain.configured("tls_algorithms = all").tls_algorithms())
    assert theirs <= widest
    assert widest & set(COMPOSITES) == set(IN_TLS)


def test_a_ca_needs_no_setting(plain, repo):
    plain.issue(repo, "/".join([*FAMILIES[:2], "Ed25519"]), "chain")
    assert_signed_by(plain.handshake(served_from("chain"), "-CAfile chain/root.pem"), "ed25519")


def test_the_environment_moves_a_code_point(plain):
    ours = plain.configured(f"tls_algorithms = {FAMILIES[0]}")
    moved = ours.changed(OQS_CODEPOINT_MLDSA65_ECDSA_P256_SHA512="0xfe01")
    ours(f"req -x509 -newkey {FAMILIES[0]} -noenc -keyout key -subj /CN=localhost -out certificate")
    options = "-key key -cert certificate", "-CAfile certificate"
    assert_signed_by(moved.handshake(*options), FAMILIES[0])
    assert "handshake failure" in moved.handshake(*options, client=ours).stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", IN_TLS)
def test_the_drafts_keys_sign_handshakes(plain, vectors, tmp_path, name):
    openssl = plain.configured(f"tls_algorithms = {name}")
    (tmp_path / "key").write_bytes(vectors[name]["sk_pkcs8"])
    openssl("req -x509 -key key -subj /CN=localhost -out certificate")
    assert_signed_by(openssl.handshake("-key key -cert certificate", "-CAfile certificate"), name)


# That case expects a context string to be refused.
@pytest.mark.parametrize("case", sorted({*ANY_SCHEME, *MORE_CASES} - {"unsupported_options"}))
def test_the_c_interface(each_build, case):
    names = ["MLDSA44-Ed25519-SHA512", *FAMILIES[1:]]
    each_build.api(case, *ONLY_FOR.get(case, names))


def test_no_secret_stays_on_the_heap(plain):
    others = ["MLDSA44-RSA2048-PSS-SHA256", "MLDSA44-Ed25519-SHA512"]
    plain.api("no_part_of_a_secret_stays", *FAMILIES, *others)


@pytest.mark.slow
@pytest.mark.parametrize("name", [FAMILIES[0], "p256_CROSSrsdp128balanced", "p384_mldsa65"])
def test_nginx_serves_curl_on_a_stock_openssl(stock, repo, name):  # noqa: F811
    stock = stock.configured(f"tls_algorithms = {name}")
    with nginx(stock, repo, name) as (port, _):
        stock.issue(repo, name, "unrelated")
        curl = "curl", "--verbose", f"https://localhost:{port}/", "--cacert"
        done = stock.execute(*curl, "demo/root.pem")
        assert GREETING in done.stdout, done.stderr
        assert f"signed using {name}" in done.stderr
        done = stock.execute(*curl, "unrelated/root.pem")
        assert "unable to get local issuer certificate" in done.stderr
