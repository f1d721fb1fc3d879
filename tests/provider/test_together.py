"""The families of algorithms in one chain and one handshake, with every setting on."""

import pytest

from provider.support import PREFER_CROSS, assert_signed_by

SETTINGS = """
threads = 2
precompute = 2
slhdsa_masking = on
slhdsa_verify = on
"""
STATEFUL_ROOT = "HSS -pkeyopt parameters:H5/W4 -pkeyopt state:root.state"
AUTHORITY = "-addext basicConstraints=critical,CA:true"
LEAVES = [
    "SLH-DSA-SHAKE-128f",
    "p256_sphincsshake128fsimple",
    "p256_CROSSrsdpg128fast",
    "MLDSA44-Ed25519-SHA512",
]


def certify(openssl, subject, algorithm, issuer=None, extensions=""):
    openssl(f"genpkey -algorithm {algorithm} -out {subject}.key")
    by = f"-CA {issuer}.pem -CAkey {issuer}.key" if issuer else ""
    openssl(
        f"req -x509 -key {subject}.key -subj /CN={subject} {by} {extensions} -out {subject}.pem"
    )


def shown(subject):
    return f"-key {subject}.key -cert {subject}.pem -cert_chain middle.pem"


@pytest.mark.parametrize(("server", "client"), [LEAVES[:2], LEAVES[2:]])
def test_a_mutual_handshake_under_a_stateful_root(each_build, server, client):
    openssl = each_build.configured(
        f"tls_algorithms = usual {server} {client}{SETTINGS}{PREFER_CROSS}"
    )
    certify(openssl, "root", STATEFUL_ROOT, extensions=AUTHORITY)
    certify(openssl, "middle", "MLDSA65-ECDSA-P256-SHA512", "root", AUTHORITY)
    certify(openssl, "localhost", server, "middle")
    certify(openssl, "client", client, "middle")
    both = "-CAfile root.pem -groups x25519_bikel1"
    done = openssl.handshake(
        f"{shown('localhost')} {both} -Verify 2 -verify_return_error", f"{shown('client')} {both}"
    )
    assert_signed_by(done, "slhdsa_shake_128f" if server.startswith("SLH") else server)
    assert "Negotiated TLS1.3 group: x25519_bikel1\n" in done.stdout
    assert "Subject: CN=client" in done.stdout
