"""A program or its configuration has named an OID, or used a name, before the provider loads."""

import pytest

from provider.foreign import IDENTIFIERS
from provider.support import QUICK, assert_signed_by, served_from

OID = IDENTIFIERS[QUICK][0]
EARLIER = {
    "one name": f"house = {OID}",
    "a long name too": f"house = Our own name, {OID}",
    "a name that OpenSSL cuts short": f"house = {'Very ' * 12}long, {OID}",
    "our name in lower case": f"{QUICK.lower()} = {OID}",
    "our name for another OID": f"{QUICK} = {OID.removesuffix('.2')}",
}


def after(setup, line):
    path = setup.folder / "named.cnf"
    return setup.configured(f"[oids]\n{line}", path, init="oid_section = oids")


@pytest.mark.parametrize("case", EARLIER)
def test_everything_works_as_without(each_build, case):
    named = after(each_build, EARLIER[case])
    assert named.attempt("list -providers").stderr == ""
    named(f"req -x509 -newkey {QUICK} -noenc -subj /CN=localhost -keyout key -out certificate")
    for reader in named, each_build:
        assert "OK" in reader("verify -check_ss_sig -CAfile certificate certificate")
        assert "Key is valid" in reader("pkey -in key -check -noout")
    named("cms -sign -md sha512 -in key -signer certificate -inkey key -out signed")
    named("cms -verify -in signed -CAfile certificate -purpose any")
    for server, client in (named, each_build), (each_build, named):
        done = server.handshake(
            "-key key -cert certificate", f"-CAfile certificate -sigalgs {QUICK}", client
        )
        assert_signed_by(done, QUICK)


def test_other_algorithms_still_sign_handshakes(plain, repo):
    plain.issue(repo, "Ed25519", "chain")
    named = after(plain, EARLIER["one name"])
    assert_signed_by(named.handshake(served_from("chain"), "-CAfile chain/root.pem"), "ed25519")


def test_a_name_that_openssl_cannot_look_up_is_reported(plain):
    text = after(plain, f"house = Ours: signing, {OID}")("list -providers")
    assert "CROSS Provider" in text
    assert (
        f'{QUICK} will not work in certificates, since its OID has the name "Ours: signing"' in text
    )
