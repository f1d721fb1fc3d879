import os
import re
import signal
import ssl
import stat
import subprocess
import time

import pytest

from commands import run_tool


@pytest.fixture
def issue(repo, tool_env, tmp_path):
    def start(*arguments, **environment):
        return subprocess.Popen(
            [repo / "certs/issue.sh", *arguments],
            cwd=tmp_path,
            env=tool_env | environment,
            stderr=subprocess.PIPE,
            text=True,
            umask=0,
            start_new_session=True,
        )

    return start


@pytest.fixture
def openssl(tool_env, tmp_path):
    def run(command):
        words = ["openssl", *command.split()]
        return run_tool(*words, cwd=tmp_path / "out", env=tool_env)

    return run


def succeed(process):
    errors = process.communicate()[1]
    assert (process.returncode, errors) == (0, "")


def refusal(process):
    errors = process.communicate()[1]
    assert process.returncode != 0
    return errors


def field(name, text):
    return re.search(rf"{name}: (.*)", text)[1]


VERIFY = "verify -x509_strict -show_chain -trusted root.pem"


@pytest.mark.parametrize(
    ("algorithm", "shown"),
    [
        pytest.param("RSA-2048", "(2048 bit)", marks=pytest.mark.slow),
        pytest.param("rsa-pss-2048", "Public Key Algorithm: rsassaPss", marks=pytest.mark.slow),
        ("ECDSA-P256", "P-256"),
        ("secp384r1", "P-384"),
        ("ed25519", "ED25519"),
        ("Ed448", "ED448"),
        ("mldsa44", "ML-DSA-44"),
        pytest.param("SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-128f", marks=pytest.mark.slow),
        ("CROSSrsdp128balanced", "CROSSrsdp128balanced"),
    ],
)
def test_any_algorithm_gives_a_strict_chain(issue, openssl, tmp_path, algorithm, shown):
    succeed(issue(algorithm, "out"))
    checks = "-purpose sslserver -verify_hostname localhost"
    assert "depth=2" in openssl(f"{VERIFY} {checks} -untrusted chain.pem server.pem")
    assert shown in openssl("x509 -noout -text -in server.pem")
    assert openssl("pkey -pubout -in server.key") == openssl("x509 -noout -pubkey -in server.pem")
    modes = {key.name: stat.S_IMODE(key.stat().st_mode) for key in tmp_path.glob("out/*.key")}
    assert modes == {"root.key": 0o600, "intermediate-1.key": 0o600, "server.key": 0o600}
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_each_level_has_its_algorithm(issue, openssl, tmp_path):
    succeed(issue("ML-DSA-65/Ed448/ML-DSA-44/Ed25519", "out"))
    stems = ["root", "intermediate-1", "intermediate-2", "server"]
    texts = [openssl(f"x509 -noout -text -in {stem}.pem") for stem in stems]
    keys = [field("Public Key Algorithm", text) for text in texts]
    assert keys == ["ML-DSA-65", "ED448", "ML-DSA-44", "ED25519"]
    assert [field("Signature Algorithm", text) for text in texts] == [keys[0], *keys[:-1]]
    assert "pathlen:1" in texts[1] and "pathlen:0" in texts[2] and "CA:FALSE" in texts[3]
    sent = "".join((tmp_path / f"out/{stem}.pem").read_text() for stem in reversed(stems[1:]))
    assert (tmp_path / "out/chain.pem").read_text() == sent


@pytest.mark.parametrize("count", [0, 4])
def test_depth(issue, openssl, count):
    succeed(issue(f"--intermediates={count}", "Ed25519", "out"))
    assert openssl(f"{VERIFY} -untrusted chain.pem server.pem").count("depth=") == count + 2


def test_a_client_certificate_serves_clients_only(issue, openssl):
    succeed(issue("--client", "ML-DSA-44", "Ed25519", "out"))
    assert "OK" in openssl(f"{VERIFY} -purpose sslclient -untrusted client-chain.pem client.pem")
    assert "ML-DSA-44" in openssl("x509 -noout -text -in client.pem")
    with pytest.raises(AssertionError, match="unsuitable certificate purpose"):
        openssl(f"{VERIFY} -purpose sslserver -untrusted client-chain.pem client.pem")


def test_names(issue, openssl):
    succeed(issue("--name", "*.a.test", "--name", "192.0.2.1", "--name", "::1", "Ed25519", "out"))
    names = openssl("x509 -noout -ext subjectAltName -in server.pem")
    assert "DNS:*.a.test, IP Address:192.0.2.1, IP Address:0:0:0:0:0:0:0:1\n" in names


@pytest.mark.parametrize("padding", [1000, 300_000])
def test_padding_adds_that_many_bytes(issue, tmp_path, padding):
    succeed(issue("Ed25519", "plain"))
    succeed(issue("--pad", str(padding), "Ed25519", "padded"))
    plain, padded = (
        len(ssl.PEM_cert_to_DER_cert((tmp_path / folder / "server.pem").read_text()))
        for folder in ("plain", "padded")
    )
    assert padding < padded - plain < padding + 40


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Ed25519/Ed25519/Nonesuch"], "cannot make a key for 'Nonesuch'"),
        (["X25519"], "cannot sign the root certificate"),
        (["Ed25519/Ed25519/ML-KEM-512"], "'ML-KEM-512' cannot sign"),
        (["Ed25519//Ed25519"], "cannot read the chain"),
        (["--intermediates", "3", "Ed25519/Ed448"], "names 0 intermediates"),
        (["--name", "a.test,DNS:b.test", "Ed25519"], "--name takes"),
        (["--name", "a.test\nbasicConstraints=CA:TRUE", "Ed25519"], "--name takes"),
        (["--name", "999.1.1.1", "Ed25519"], "999.1.1.1"),
        (["--pad", "1k", "Ed25519"], "--pad takes a whole number"),
        (["--days", "0", "Ed25519"], "--days takes a whole number"),
        (["--colour", "Ed25519"], "unknown option '--colour'"),
        (["--profile", "real", "Ed25519"], "--profile takes bare, webpki"),
        (["--profile", "mtc", "--ocsp", "Ed25519"], "mtc has no OCSP response"),
        (["--like", "a.pem", "--name", "a.test", "Ed25519"], "--like gives the profile"),
        (["--like", "a.pem", "Ed25519"], "cannot read a.pem: No such file"),
        ([], "give a CHAIN and a FOLDER"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(issue, tmp_path, arguments, message):
    assert message in refusal(issue(*arguments, "out"))
    assert list(tmp_path.iterdir()) == []


def test_a_missing_openssl_is_named(issue):
    assert "cannot find 'nonesuch'" in refusal(issue("Ed25519", "out", OPENSSL="nonesuch"))


def test_an_empty_folder_is_filled_and_then_never_overwritten(issue, tmp_path):
    folder = tmp_path / "-my chain; $(true)"
    folder.mkdir()
    succeed(issue("--", "Ed25519", folder.name))
    before = (folder / "root.key").read_bytes()
    assert "never overwritten" in refusal(issue("--", "Ed25519", folder.name))
    assert (folder / "root.key").read_bytes() == before


def test_of_racing_runs_one_wins_whole(issue, openssl, tmp_path):
    racers = [issue("Ed25519", "out") for _ in range(3)]
    assert sorted(racer.communicate()[1] == "" for racer in racers) == [False, False, True]
    assert "OK" in openssl(f"{VERIFY} -untrusted chain.pem server.pem")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_an_interrupted_run_leaves_nothing(issue, tmp_path):
    process = issue("Ed25519/RSA-16384", "out")
    while not list(tmp_path.glob(".issuing.*/*/server.key")):
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGTERM)
    refusal(process)
    assert list(tmp_path.iterdir()) == []
