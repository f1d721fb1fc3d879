"""What the provider adds to a ClientHello, and that it takes nothing of OpenSSL's away."""

import re

import pytest

from provider.support import (
    PREFER_CROSS,
    QUICK,
    USUAL,
    assert_signed_by,
    contents,
    signatures_offered,
)
from released.files import SURFACE

SLH_DSA = set(range(0x0911, 0x091D))
RELEASED = {name: int(text.split()[1], 0) for name, text in SURFACE["provider"].items()}
SERVER, CLIENT = "-key key -cert leaf", "-CAfile leaf"


def certify(setup, algorithm):
    setup(f"req -x509 -newkey {algorithm} -noenc -subj /CN=localhost -keyout key -out leaf")


def preferring(setup, settings=""):
    return setup.configured(f"{settings}\n{PREFER_CROSS}", setup.folder / "preferring.cnf")


@pytest.fixture
def stock(plain):
    return plain.changed(OPENSSL_CONF="/dev/null")


@pytest.fixture
def hello(plain):
    """A client's code points. `openssl list` would not do: it asks the providers, not libssl."""
    certify(plain, "ED25519")

    def hello(client):
        done = plain.handshake(SERVER, f"{CLIENT} -trace", client)
        return {int(point, 16) for point in signatures_offered(done)}

    return hello


def test_by_default_it_adds_under_40_entries(plain, stock, hello, base, built):
    own = hello(stock)
    usual = {RELEASED[name] for name in USUAL}
    assert hello(plain) == own | usual
    assert hello(preferring(plain)) == own | usual | SLH_DSA
    assert len(usual | SLH_DSA) < 40
    if base is built:
        assert hello(built.at(plain.folder)) == own | usual | SLH_DSA


def test_a_star_means_what_it_did(plain, stock, hello):
    star = hello(stock) | set(RELEASED.values()) - {0}
    assert hello(preferring(plain, "tls_algorithms = *")) == star
    for name in "SLH-DSA-SHA2-128f", "slhdsa_sha2_128f":
        assert hello(preferring(plain, f"tls_algorithms = *, {name}")) == star | {0x0912}


def test_a_question_mark_excuses_a_name(plain, stock, hello):
    names = "?mayo2 ?Ed25519 ?CROSSrsdp256fast ?MLDSA44-RSA2048-PKCS15-SHA256"
    client = plain.configured(f"tls_algorithms = {names}", plain.folder / "client.cnf")
    assert hello(client) == hello(stock) | {RELEASED["mayo2"]}


def test_the_build_information_counts_the_sets_announced(plain):
    for names, count in ("usual", 12), ("*", 0), ("SLH-DSA-SHAKE*", 6):
        text = plain.configured(f"tls_algorithms = {names}")("list -providers -verbose")
        assert f" slhdsa_tls={12 if plain.version() >= (4, 1) else count} " in text


@pytest.mark.parametrize(
    "settings",
    [
        "tls_algorithms = none",
        "tls_algorithms = all",
        "tls_algorithms = CROSS*\nengine = liboqs",
        "slhdsa_masking = on\nslhdsa_verify = on",
    ],
)
def test_no_setting_takes_away_what_openssl_has(plain, stock, hello, settings):
    ours = preferring(plain, settings)
    assert hello(stock) <= hello(ours)
    listing = "list -all-tls-groups -tls-groups"
    assert {*stock(listing).strip().split(":")} <= {*ours(listing).strip().split(":")}
    for name in "SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f":
        certify(ours, name)
        if plain.version() >= (4, 1):
            scheme = name.lower().replace("-", "", 1).replace("-", "_")
            for server, client in (ours, stock), (stock, ours):
                assert_signed_by(server.handshake(SERVER, CLIENT, client), scheme)


def test_dtls_1_3_has_our_signatures_and_groups(plain):
    if plain.version() < (4, 1):
        pytest.skip("DTLS 1.3 came with OpenSSL 4.1")
    certify(plain, QUICK)
    both = ["-dtls1_3", "-groups", "x25519_bikel1"]
    with plain.serving(*both, *SERVER.split()) as (_, address):
        text = plain(f"s_client -connect {address} {CLIENT} -brief {' '.join(both)}")
    assert re.search(f"DTLSv1.3.*Signature type: {QUICK}.*Verification: OK", text, re.DOTALL)


def test_openssls_own_lms_verifies_as_it_did(plain, stock, tmp_path):
    if " LMS " not in stock("list -signature-algorithms"):
        pytest.skip("this OpenSSL was built without LMS")
    ours = preferring(plain)
    ours("genpkey -algorithm HSS -pkeyopt parameters:H5/W2 -pkeyopt state:state -out hss")
    ours("pkey -in hss -pubout -outform DER -out public")
    (tmp_path / "message").write_text("A message\n")
    ours("pkeyutl -sign -inkey hss -in message -out whole")
    (tmp_path / "signature").write_bytes((tmp_path / "whole").read_bytes()[4:])
    (tmp_path / "key").write_bytes(contents(contents((tmp_path / "public").read_bytes())[0])[1][5:])
    verify = "pkeyutl -verify -pubin -inkey public -sigfile signature -in"
    assert "lms-type" in plain("pkey -pubin -in public -propquery provider=default -text -noout")
    for setup in stock, plain, ours:
        setup(f"{verify} message")
        setup.refuses(f"{verify} public")
        done = setup.execute(setup.build / "bin/provider-borrowed", "bare-lms", "LMS")
        assert done.returncode == 0, done.stderr
