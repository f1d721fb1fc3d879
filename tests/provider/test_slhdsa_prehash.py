"""HashSLH-DSA, against OpenSSL's pure SLH-DSA given the M' of FIPS 205's algorithm 23."""

import hashlib

import pytest

from provider.support import SLH_DSA_SETS, RawKey, contents, der

NIST = bytes.fromhex("60864801650304")
MESSAGE = b"A message\n" * 1000
# The last number of each hash's OID, and the hash.
HASHES = {
    "SHA256": (1, lambda data: hashlib.sha256(data).digest()),
    "SHA512": (3, lambda data: hashlib.sha512(data).digest()),
    "SHAKE128": (11, lambda data: hashlib.shake_128(data).digest(32)),
    "SHAKE256": (12, lambda data: hashlib.shake_256(data).digest(64)),
}
QUICKEST = "SLH-DSA-SHA2-128f-WITH-SHA256"


def hash_of(pure):
    choices = ("SHA256", "SHA512") if "SHA2" in pure else ("SHAKE128", "SHAKE256")
    return choices["128" not in pure]


def encoded(pure, message, context):
    number, function = HASHES[hash_of(pure)]
    oid = der(6, NIST, bytes([2, number]))
    return bytes([1, len(context)]) + context + oid + function(message)


@pytest.mark.parametrize(
    "pure", [pytest.param(n, marks=() if n[-1] == "f" else pytest.mark.slow) for n in SLH_DSA_SETS]
)
def test_each_set_has_its_oid_and_hash(plain, tmp_path, pure):
    plain(f"genpkey -algorithm {pure}-WITH-{hash_of(pure)} -outform DER -out key")
    _, identifier, secret = contents(contents((tmp_path / "key").read_bytes())[0])
    assert identifier == der(6, NIST, bytes([3, 35 + SLH_DSA_SETS.index(pure)]))
    pure_identifier = der(6, NIST, bytes([3, 20 + SLH_DSA_SETS.index(pure)]))
    (tmp_path / "pure").write_bytes(RawKey(pure_identifier, b"", b"").private_info(secret))
    (tmp_path / "message").write_bytes(MESSAGE)
    (tmp_path / "encoded").write_bytes(encoded(pure, MESSAGE, b"purpose"))

    ours = "pkeyutl -inkey key -in message -pkeyopt context-string:purpose"
    theirs = plain.changed(OPENSSL_CONF="/dev/null")
    plain(f"{ours} -sign -out signature")
    plain(f"{ours} -verify -sigfile signature")
    theirs("pkeyutl -verify -inkey pure -in encoded -pkeyopt message-encoding:0 -sigfile signature")
    plain.refuses("pkeyutl -verify -inkey key -in message -sigfile signature")
    plain.refuses(f"{ours.replace('key -in', 'pure -in')} -verify -sigfile signature")


def test_a_certificate_that_openssls_code_signed_verifies(each_build, tmp_path):
    pure, openssl = "SLH-DSA-SHA2-128f", each_build
    theirs = openssl.changed(OPENSSL_CONF="/dev/null")
    theirs(f"genpkey -algorithm {pure} -outform DER -out key")
    algorithm = der(0x30, der(6, NIST, bytes([3, 36])))
    name = der(0x30, der(0x31, der(0x30, der(6, b"\x55\4\3"), der(12, b"Root"))))
    dates = der(0x30, der(23, b"250101000000Z"), der(24, b"99991231235959Z"))
    public = der(0x30, algorithm, der(3, b"\0", (tmp_path / "key").read_bytes()[-32:]))
    signed = der(0x30, der(2, b"\1"), algorithm, name, dates, name, public)

    def root(content, options):
        (tmp_path / "content").write_bytes(content)
        theirs(f"pkeyutl -sign -inkey key -in content -out signature {options}")
        signature = der(3, b"\0", (tmp_path / "signature").read_bytes())
        (tmp_path / "root.der").write_bytes(der(0x30, signed, algorithm, signature))
        openssl("x509 -in root.der -out root.pem")
        return "verify -check_ss_sig -CAfile root.pem root.pem"

    assert "OK" in openssl(root(encoded(pure, signed, b""), "-pkeyopt message-encoding:0"))
    assert "signature failure" in openssl.refuses(root(signed, ""))


def test_it_issues_certificates_and_signs_cms(plain):
    authority = "-subj /CN=root -addext basicConstraints=critical,CA:true"
    plain(f"req -x509 -newkey {QUICKEST} -noenc {authority} -keyout key -out root")
    plain("req -x509 -newkey ED25519 -noenc -subj /CN=leaf -keyout k -CA root -CAkey key -out leaf")
    assert "OK" in plain("verify -check_ss_sig -CAfile root leaf")
    plain("cms -sign -md sha256 -in leaf -signer root -inkey key -out signed")
    plain("cms -verify -in signed -CAfile root -purpose any")


def test_what_it_cannot_do_is_refused(plain):
    plain(f"genpkey -algorithm {QUICKEST} -out key")
    assert "leave out the digest" in plain.refuses("dgst -sha256 -sign key key")
    refusal = plain.refuses("pkeyutl -sign -inkey key -in key -pkeyopt message-encoding:0")
    assert "message-encoding" in refusal
    in_tls = plain.configured(f"tls_algorithms = {QUICKEST}")
    assert "only for pure SLH-DSA" in in_tls.attempt("list -providers").stderr


@pytest.mark.parametrize(
    "case", ["every_way_agrees", "export_and_import", "context_reuse", "a_source_is_the_message"]
)
def test_the_c_interface(each_build, case):
    each_build.api(case, QUICKEST, "SLH-DSA-SHAKE-128f-WITH-SHAKE128")
