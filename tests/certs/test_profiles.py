"""What each profile's folder holds, checked by the openssl program where it knows the format."""

import base64
import re
import ssl
import subprocess
import time

import pytest

from certs.folders import blocks, issue, openssl, run, try_to_issue

K, S = 1312, 2420  # of ML-DSA-44


@pytest.mark.parametrize(
    ("profile", "payload", "framing", "trusted_keys"),
    [
        ("webpki", 4 * S + 2 * K, 1400, 2),
        ("mtc", 2 * S + K + 384, 700, 2),
        ("mtc-landmark", K + 736, 700, 0),
    ],
)
def test_a_profile_sends_its_signatures_and_keys(tmp_path, profile, payload, framing, trusted_keys):
    folder = issue("--profile", profile, "ML-DSA-44", tmp_path / "out")
    assert payload < sum(map(len, blocks(folder / "chain.pem"))) < payload + framing
    assert len(blocks(folder / "trust.pem", "PUBLIC KEY")) == trusted_keys
    keys = {file.name for file in folder.glob("*.key")}
    assert keys == {"root.key", "intermediate-1.key", "server.key"}


@pytest.fixture(scope="module")
def classical(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classical") / "out"
    return issue("--profile=webpki", "--ocsp", "--name=example.org", "ECDSA-P256", folder)


def test_webpki_has_a_public_cas_extensions(classical):
    text = openssl("x509 -noout -text -in server.pem", classical)
    for part in ("CN=example.org", "CA Issuers - URI", "Policy: 2.23.140.1.2.1", "CRL Distrib"):
        assert part in text


def test_openssl_accepts_the_ocsp_response(classical):
    issuer = "-issuer intermediate-1.pem -verify_other intermediate-1.pem"
    answer = openssl(f"ocsp -respin ocsp.der -CAfile root.pem {issuer} -cert server.pem", classical)
    assert "server.pem: good" in answer


def test_openssl_accepts_the_scts(classical, tool_env, tmp_path):
    keys = [base64.b64encode(key).decode() for key in blocks(classical / "trust.pem", "PUBLIC KEY")]
    logs = tmp_path / "logs.cnf"
    sections = "".join(f"[{n}]\ndescription = {n}\nkey = {key}\n" for n, key in enumerate(keys))
    logs.write_text(f"enabled_logs = 0,1\n{sections}")
    serve = "openssl s_server -accept 127.0.0.1:0 -naccept 1 -cert server.pem -key server.key"
    with subprocess.Popen(
        [*serve.split(), "-cert_chain", "intermediate-1.pem"],
        cwd=classical,
        env=tool_env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        address = next(line for line in server.stdout if line.startswith("ACCEPT")).split()[1]
        checks = ["-CAfile", "root.pem", "-ct", "-ctlogfile", logs]
        client = run("openssl", "s_client", "-connect", address, *checks, cwd=classical)
        server.kill()
    assert client.stdout.count("SCT validation status: valid") == 2


def test_logs_and_ocsp_have_the_algorithm_of_the_servers_ca(tmp_path):
    folder = issue("--profile=webpki", "--ocsp", "Ed448/ML-DSA-44/Ed25519", tmp_path / "out")
    assert [len(key) - K for key in blocks(folder / "trust.pem", "PUBLIC KEY")] == [22, 22]
    assert S < (folder / "ocsp.der").stat().st_size < S + 300


def test_scts_that_rfc_6962_has_no_room_for_are_refused(tmp_path):
    done = try_to_issue("--profile=webpki", "CROSSrsdp192fast/Ed25519", tmp_path / "out")
    assert "exceed the 65,535 bytes that RFC 6962 allows" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_cosignatures_that_the_draft_has_no_room_for_are_refused(tmp_path):
    done = try_to_issue("--profile=mtc", "CROSSrsdp192fast/Ed25519", tmp_path / "out")
    assert "exceed the 65,535 bytes that the draft allows" in done.stderr


def test_a_staple_that_tls_has_no_room_for_is_refused(tmp_path):
    done = try_to_issue("--ocsp", "CROSSrsdp256fast/Ed25519", tmp_path / "out")
    assert "that TLS can staple" in done.stderr


def describe(folder, stem):
    """All of a certificate but its dates, key and signatures."""
    left_out = "no_validity,no_pubkey,no_sigdump,no_signame"
    text = openssl(f"x509 -noout -text -certopt {left_out} -in {stem}.pem", folder)
    return text.partition("CT Precertificate")[0].rstrip()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "out"
    names = ["--name=*.shop.example", "--name=shop.example"]
    return issue("--profile=webpki", "--intermediates=2", *names, "ECDSA-P256", folder)


def test_a_copy_differs_in_the_algorithm_alone(site, tmp_path):
    copy = issue("--like", site / "chain.pem", "ML-DSA-44", tmp_path / "out")
    for stem in ("server", "intermediate-2", "intermediate-1"):
        assert describe(copy, stem) == describe(site, stem)
        assert "Public Key Algorithm: ML-DSA-44" in openssl(f"x509 -text -in {stem}.pem", copy)
    assert "Example Root R1" in openssl("x509 -noout -subject -in root.pem", copy)
    assert len(blocks(copy / "trust.pem", "PUBLIC KEY")) == 2
    assert len(blocks(copy / "server.pem")[0]) > K + 3 * S


def test_an_expired_version_1_certificate_is_copied_as_a_current_one(site, tmp_path):
    dates = "-not_before 20200101000000Z -not_after 20200401000000Z"
    signer = "-CA root.pem -CAkey root.key -force_pubkey server.key"
    openssl(f"x509 -new -subj /CN=old.example {signer} {dates} -out {tmp_path}/old.pem", site)
    copy = issue("--like", tmp_path / "old.pem", "--pad=500", "Ed25519", tmp_path / "out")
    until = openssl("x509 -noout -enddate -in server.pem", copy).partition("=")[2].strip()
    assert ssl.cert_time_to_seconds(until) > time.time()
    assert len(blocks(copy / "chain.pem")) == 1
    assert len(blocks(copy / "server.pem")[0]) > 700
    assert blocks(copy / "trust.pem", "PUBLIC KEY") == []


def joined(site, stems):
    names = [stem if "." in stem else f"{stem}.pem" for stem in stems.split()]
    return "".join((site / name).read_text() for name in names)


def outline(tmp_path, text):
    (tmp_path / "given.pem").write_bytes(text.encode() if isinstance(text, str) else text)
    return run("crosstls-certify", "outline", "given.pem", cwd=tmp_path)


HABITS = {
    "with the root": lambda site: joined(site, "chain root"),
    "root first": lambda site: joined(site, "root intermediate-1 intermediate-2 server"),
    "shuffled": lambda site: joined(site, "intermediate-1 server intermediate-2"),
    "leaf twice": lambda site: joined(site, "server chain"),
    "with the key": lambda site: joined(site, "server.key chain"),
    "CRLF and BOM": lambda site: "\ufeff" + joined(site, "chain").replace("\n", "\r\n"),
    "no last newlines": lambda site: joined(site, "chain").replace("-\n-", "--").rstrip(),
    "indented": lambda site: "tls.crt: |\n" + re.sub("(?m)^", "    ", joined(site, "chain")),
    "one line": lambda site: joined(site, "chain").replace("\n", " "),
    "one trusted": lambda site: (
        joined(site, "server intermediate-2")
        + openssl("x509 -in intermediate-1.pem -trustout -addtrust serverAuth", site)
    ),
    "old labels": lambda site: joined(site, "chain").replace("CERTIFICATE", "X509 CERTIFICATE"),
    "among text": lambda site: re.sub("(?=-----BEGIN)", "0 s:CN=é\n---\n", joined(site, "chain")),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_file_as_users_keep_it_gives_the_same_outline(site, tmp_path, habit):
    heading = "host: www.shop.example\nlevels: 4\nscts: 2\n"
    assert outline(tmp_path, HABITS[habit](site)).stdout == heading + joined(site, "chain")


def test_a_cross_signed_root_is_sent(site, classical, tmp_path):
    other = f"-CA {classical}/intermediate-1.pem -CAkey {classical}/intermediate-1.key"
    cross = openssl(f"x509 -in root.pem {other}", site)
    assert "levels: 5\n" in outline(tmp_path, joined(site, "chain root") + cross).stdout


def test_a_server_known_by_its_address_is_asked_for_by_it(tmp_path):
    folder = issue("--name=192.0.2.7", "Ed25519/Ed25519", tmp_path / "out")
    assert "host: 192.0.2.7\n" in outline(tmp_path, joined(folder, "chain")).stdout


def self_signed(site):
    return openssl(
        "req -x509 -key server.key -subj /CN=a.example -addext subjectAltName=DNS:a", site
    )


def for_clients(site):
    signer = "-CA root.pem -CAkey root.key -addext basicConstraints=CA:FALSE"
    purpose = "-addext extendedKeyUsage=clientAuth"
    return openssl(f"req -x509 -key server.key -subj /CN=me {signer} {purpose}", site)


NO_CHAINS = {
    "it is empty": lambda site: "",
    "it has no line -----BEGIN CERTIFICATE": lambda site: blocks(site / "server.pem")[0],
    "only a private key": lambda site: joined(site, "server.key"),
    "a certificate request": lambda site: openssl("req -new -key server.key -subj /CN=a", site),
    "PKCS#7": lambda site: openssl("crl2pkcs7 -nocrl -certfile chain.pem", site),
    "certificate 3 in given.pem is damaged or cut short": lambda site: joined(site, "chain")[:-99],
    "five plain dashes": lambda site: (
        joined(site, "server intermediate-2") + joined(site, "intermediate-1")[1:]
    ),
    "has a PKCS7 block": lambda site: (
        joined(site, "server intermediate-2")
        + openssl("crl2pkcs7 -nocrl -certfile intermediate-1.pem", site)
    ),
    "self-signed": self_signed,
    "no server's": lambda site: joined(site, "intermediate-1 intermediate-2 root"),
    "without its intermediates": lambda site: joined(site, "server"),
    "Add the missing intermediate": lambda site: joined(site, "server intermediate-2 root"),
    "two servers' certificates": lambda site: joined(site, "chain") + for_clients(site),
    "not for a TLS server": for_clients,
    "over 1000 certificates": lambda site: joined(site, "root") * 1001,
    "over 16 MiB": lambda site: bytes(17 << 20),
}


@pytest.mark.parametrize("cause", NO_CHAINS)
def test_a_file_that_is_no_chain_gets_its_cause(site, tmp_path, cause):
    done = outline(tmp_path, NO_CHAINS[cause](site))
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
