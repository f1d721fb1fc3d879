"""The faults of troubleshooting.md occur as it says, on a stock OpenSSL, and its remedies work.

Node.js and PostgreSQL are too large to install for a test.
"""

import os
import re
import subprocess
from contextlib import contextmanager

import pytest

from docs import pages

PAGE = pages.PAGES["troubleshooting.md"].read_text()
SET = "CROSSrsdp128balanced"
KEY = "-signer demo/server.pem -inkey demo/server.key"
# These are bugs of other projects, which their next release may mend.
OTHERS_BUGS = ("curl: (27) Out of memory", "Could not allocate 0 bytes")
# The layout that Fedora's crypto policies give the system's file, with a shorter list.
POLICY = """
openssl_conf = openssl_init
config_diagnostics = 1
[openssl_init]
providers = provider_sect
ssl_conf = ssl_module
[provider_sect]
default = default_sect
[default_sect]
activate = 1
[ssl_module]
system_default = crypto_policy
[crypto_policy]
SignatureAlgorithms = ECDSA+SHA256:ed25519:rsa_pss_rsae_sha256:RSA+SHA256
"""
TIME_STAMPS = """
printf '[tsa]\\ndefault_tsa = it\\n[it]\\nserial = serial\\nsigner_digest = sha512\\n' >tsa.cnf
printf 'default_policy = 1.2.3.4\\ndigests = sha256\\n' >>tsa.cnf
openssl ts -query -data tsa.cnf -sha256 -cert -out query
openssl req -x509 -newkey $KIND -noenc -subj /CN=tsa -keyout tsa.key -out tsa.pem \\
    -CA demo/root.pem -CAkey demo/root.key -addext extendedKeyUsage=critical,timeStamping
openssl ts -reply -config tsa.cnf -queryfile query -signer tsa.pem -inkey tsa.key -text
"""
PUBLIC_KEY_CALLS = r"""
#include <openssl/err.h>
#include <openssl/pem.h>
int main(void)
{
    EVP_PKEY *key = PEM_read_PrivateKey(stdin, NULL, NULL, NULL);
    size_t raw = 0;
    EVP_PKEY_get_raw_public_key(key, NULL, &raw);
    printf("%d %d %zu\n", i2d_PublicKey(key, NULL), i2d_PUBKEY(key, NULL), raw);
    ERR_print_errors_fp(stdout);
}
"""


class Stock:
    """A shell on the stock programs, in a folder that has the page's chain."""

    def __init__(self, folder, environment):
        self.options = {"cwd": folder, "env": environment, "text": True}
        self.works(f'"$ISSUE" {SET} demo')

    def start(self, script):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        command = ["bash", "-ec", script]
        return subprocess.Popen(command, stderr=subprocess.STDOUT, **pipes, **self.options)

    def works(self, script):
        process = self.start(script)
        output, _ = process.communicate()
        assert process.returncode == 0, output
        return output

    def fails(self, script, message):
        process = self.start(script)
        output, _ = process.communicate()
        if process.returncode == 0 and message in OTHERS_BUGS:
            pytest.skip(f"this version no longer fails with {message!r}")
        assert process.returncode != 0
        assert message in output
        assert message in PAGE

    @contextmanager
    def serving(self, chain):
        """Gives the server's address."""
        files = f"-key {chain}/server.key -cert {chain}/server.pem -cert_chain {chain}/chain.pem"
        with self.start(f"exec openssl s_server -accept 127.0.0.1:0 -www {files}") as server:
            try:
                line = next(line for line in server.stdout if line.startswith("ACCEPT"))
                yield f"localhost:{re.search(r':([0-9]+)', line)[1]}"
            finally:
                server.terminate()


@pytest.fixture
def stock(stock_prefix, repo, tool_env, tmp_path):
    settings = {
        "PATH": f"{stock_prefix / 'bin'}{os.pathsep}{tool_env['PATH']}",
        "ISSUE": str(repo / "certs/issue.sh"),
        "no_proxy": "localhost",
    }
    return Stock(tmp_path, tool_env | settings)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("OPENSSL_CONF=/dev/null openssl pkey -in demo/server.key", "Could not find private key"),
        (f"OPENSSL_CONF=/dev/null openssl genpkey -algorithm {SET}", "unsupported"),
        (
            f"OPENSSL_CONF=/dev/null openssl genpkey -provider cross -algorithm {SET}",
            "no random bytes",
        ),
        (
            f"openssl smime -sign -md sha512 -in /dev/null {KEY}",
            "signing not supported for this key type",
        ),
        (f"openssl cms -sign -in /dev/null {KEY}", "no default digest"),
        (
            ": >empty; openssl pkeyutl -sign -inkey demo/server.key -in empty",
            "Could not allocate 0 bytes",
        ),
    ],
)
def test_a_command_fails_as_described(stock, script, message):
    stock.fails(script, message)


def test_tls_1_2_and_a_missing_provider_fail_the_handshake(stock):
    with stock.serving("demo") as address:
        client = f"openssl s_client -connect {address}"
        stock.works(client)
        stock.fails(f"{client} -tls1_2", "alert handshake failure")
        stock.fails(f"OPENSSL_CONF=/dev/null {client}", "alert handshake failure")


def test_a_crypto_policy_can_be_extended(stock, manual, tmp_path):
    (remedy,) = manual("troubleshooting.md", "Fedora and RHEL")
    remedy = remedy.replace("/etc/pki/tls", str(tmp_path))
    (tmp_path / "openssl.cnf").write_text(POLICY)
    (tmp_path / "extended.cnf").write_text(remedy)
    (tmp_path / "loaded.cnf").write_text(remedy.partition("[crypto_policy]")[0])
    stock.works("OPENSSL_CONF=loaded.cnf openssl pkey -in demo/server.key -noout")
    with stock.serving("demo") as address:
        client = f"openssl s_client -connect {address} -CAfile demo/root.pem -verify_return_error"
        stock.fails(f"OPENSSL_CONF=loaded.cnf {client}", "alert handshake failure")
        stock.works(f"OPENSSL_CONF=extended.cnf {client}")


def test_curl_fetches_a_large_certificate_without_write_out(stock):
    stock.works('"$ISSUE" CROSSrsdpg256small/Ed25519 large')
    stock.works('"$ISSUE" CROSSrsdp192balanced/Ed25519 smaller')
    with stock.serving("large") as address:
        curl = f"curl -sS --cacert large/root.pem https://{address}/"
        stock.works(curl)
        stock.fails(f"{curl} -w '%{{http_code}}'", "curl: (27) Out of memory")
    with stock.serving("smaller") as address:
        stock.works(f"curl -sS --cacert smaller/root.pem https://{address}/ -w '%{{http_code}}'")


@pytest.mark.parametrize(("kind", "status"), [(SET, "Rejected"), ("RSA", "Granted")])
def test_time_stamps_need_another_key(stock, kind, status):
    assert f"Status: {status}" in stock.works(f"KIND={kind}\n{TIME_STAMPS}")


def test_two_of_three_calls_give_a_public_key(stock, build_dir, tmp_path):
    (tmp_path / "calls.c").write_text(PUBLIC_KEY_CALLS)
    (tmp_path / "openssl").symlink_to(build_dir / "openssl")
    output = stock.works(
        "cc calls.c -Iopenssl/include -Lopenssl/lib -lcrypto -o calls\n"
        "LD_LIBRARY_PATH=openssl/lib ./calls <demo/server.key"
    )
    assert output.startswith("-1 99 77\n")
    assert "i2d_provided:unsupported type" in output
