"""Real programs on an unpatched OpenSSL 3.5, set up as the manual says, without liboqs."""

import base64
import contextlib
import dataclasses
import re

import pytest

from docs.marks import adapted
from provider.support import (
    QUICK,
    TLS_SETS,
    RawKey,
    assert_signed_by,
    await_listener,
    ended,
    free_port,
    manual_block,
    served_from,
)

pytestmark = pytest.mark.slow

MANUAL_PORT = "8443"
GREETING = "Hello over CROSS"


@pytest.fixture
def stock(without_liboqs, stock_prefix, repo, tmp_path):
    (tmp_path / "openssl.cnf").write_text(manual_block(repo, "# openssl.cnf"))
    return dataclasses.replace(
        without_liboqs, folder=tmp_path, program=str(stock_prefix / "bin/openssl")
    ).changed(
        OPENSSL_CONF=str(tmp_path / "openssl.cnf"),
        PATH=f"{stock_prefix / 'bin'}:{without_liboqs.environment['PATH']}",
        no_proxy="localhost",
    )


@contextlib.contextmanager
def nginx(stock, repo, algorithm, more=""):
    port = free_port()
    stock.issue(repo, algorithm, "demo")
    configuration = manual_block(repo, "# nginx.conf").replace(MANUAL_PORT, str(port))
    (stock.folder / "nginx.conf").write_text(
        configuration.replace("return 200", f"{more} return 200")
    )
    command = manual_block(repo, "nginx ").strip()
    checked = stock.execute("sh", "-c", f"{command} -t")
    assert "test is successful" in checked.stderr
    with ended(stock.spawn("sh", "-c", f"exec {command}")) as master:
        await_listener(port, master)
        yield port, master


def test_nginx_serves_curl_and_python(stock, repo):
    with nginx(stock, repo, "CROSSrsdp128balanced") as (port, _):
        stock.issue(repo, "CROSSrsdp128balanced", "unrelated")
        for interpreter, start in ("sh", "curl "), ("python3", "import ssl"):
            script = adapted(manual_block(repo, start), {MANUAL_PORT: port})
            done = stock.execute(interpreter, "-c", script)
            assert GREETING in done.stdout, done.stderr

            done = stock.execute(interpreter, "-c", script.replace("demo/", "unrelated/"))
            assert done.returncode != 0
            assert "unable to get local issuer certificate" in done.stderr


def test_nginx_serves_an_slh_dsa_leaf_under_the_manuals_query(stock, repo):
    name, unpreferred = "SLH-DSA-SHA2-128f", manual_block(repo, "# openssl.cnf")
    configuration = stock.folder / "openssl.cnf"
    configuration.write_text(unpreferred + manual_block(repo, "# Prefer this provider"))
    with nginx(stock, repo, name) as (port, _):
        curl = "curl", "--verbose", "--cacert", "demo/root.pem", f"https://localhost:{port}/"
        done = stock.execute(*curl)
        assert GREETING in done.stdout, done.stderr
        assert re.search(f"level 0: Public key type {name} ", done.stderr)

        configuration.write_text(unpreferred)
        assert "handshake failure" in stock.execute(*curl).stderr
    done = stock.execute("sh", "-c", f"{manual_block(repo, 'nginx ').strip()} -t")
    assert "unknown certificate type" in done.stderr


def test_nginx_and_curl_agree_on_a_hybrid_group(stock, repo):
    with nginx(stock, repo, QUICK, "ssl_ecdh_curve x448_mlkem768;") as (port, _):
        curl = "curl", "--cacert", "demo/root.pem", f"https://localhost:{port}/"
        assert GREETING in stock.execute(*curl, "--curves", "x448_mlkem768").stdout
        assert "handshake failure" in stock.execute(*curl).stderr


def test_nginx_shows_cross_to_those_who_know_it(stock, repo):
    stock.issue(repo, "ECDSA-P256", "classical")
    more = "ssl_certificate classical/chain.pem; ssl_certificate_key classical/server.key;"
    more += manual_block(repo, "ssl_prefer_server_ciphers")
    with nginx(stock, repo, "CROSSrsdp128balanced", more) as (port, _):
        connect = f"s_client -connect 127.0.0.1:{port} -brief -verify_return_error -CAfile"
        assert "type: CROSSrsdp128balanced" in stock(f"{connect} demo/root.pem")
        unaware = stock.changed(OPENSSL_CONF="/dev/null")
        assert "type: ecdsa_secp256r1_sha256" in unaware(f"{connect} classical/root.pem")


def test_nginx_names_the_fault_in_a_key(stock, repo):
    stock.issue(repo, QUICK, "demo")
    one, other = (RawKey.generate(stock, QUICK) for _ in range(2))
    joined = base64.encodebytes(dataclasses.replace(one, public=other.public).private_info())
    pem = b"-----BEGIN PRIVATE KEY-----\n%b-----END PRIVATE KEY-----\n" % joined
    (stock.folder / "demo/server.key").write_bytes(pem)
    (stock.folder / "nginx.conf").write_text(manual_block(repo, "# nginx.conf"))
    done = stock.execute("sh", "-c", f"{manual_block(repo, 'nginx ').strip()} -t")
    assert done.returncode != 0
    assert f"{QUICK}: the private key does not match its public key" in done.stderr
    assert "cross provider:" not in done.stderr


@pytest.mark.parametrize("name", TLS_SETS)
def test_the_manual_knows_which_chains_fit_a_stock_client(stock, repo, name):
    manual = (repo / "docs/algorithms.md").read_text()
    too_large = re.search(rf"`{name}`\s\(([\d.]+)\sKiB\)", manual)
    stock.issue(repo, name, "chain")
    done = stock.handshake(served_from("chain"), "-CAfile chain/root.pem")
    if too_large:
        assert "excessive message size" in done.stderr
        sent = re.findall(
            r"CERTIFICATE-----([^-]+)-----END", (stock.folder / "chain/chain.pem").read_text()
        )
        assert (
            abs(sum(len(base64.b64decode(each)) for each in sent) / 1024 - float(too_large[1]))
            < 0.1
        )
    else:
        assert_signed_by(done, name)
