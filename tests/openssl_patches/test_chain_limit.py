"""Chains may have 256 KiB, unless MaxCertList says otherwise."""

import sys

import pytest

from commands import run_tool, try_tool

PAST_STOCK_LIMIT = 110_000
READ_DEFAULT_LIMIT = """
import ctypes, sys
SSL_CTRL_GET_MAX_CERT_LIST = 50
ssl = ctypes.CDLL(sys.argv[1])
method = ssl[sys.argv[2]]
method.restype = ssl.SSL_CTX_new.restype = ctypes.c_void_p
context = ctypes.c_void_p(ssl.SSL_CTX_new(ctypes.c_void_p(method())))
print(ssl.SSL_CTX_ctrl(context, SSL_CTRL_GET_MAX_CERT_LIST, ctypes.c_long(0), None))
"""


def connect(openssl, address, chain, *options, **settings):
    verify = ["-CAfile", chain / "root.pem", "-verify_return_error"]
    return openssl("s_client", "-connect", address, "-brief", *verify, *options, **settings)


def assert_verified(done):
    assert done.returncode == 0, done.stderr
    assert "Verification: OK" in done.stderr


def assert_too_large(done):
    assert done.returncode != 0
    assert "excessive message size" in done.stderr


@pytest.fixture
def limit(tmp_path):
    def write(value, diagnostics=1):
        file = tmp_path / "openssl.cnf"
        file.write_text(
            f"config_diagnostics = {diagnostics}\nopenssl_conf = init\n[init]\nssl_conf = ssl\n"
            f"[ssl]\nsystem_default = tls\n[tls]\nMaxCertList = {value}\n"
        )
        return file

    return write


def test_a_large_chain_is_accepted(patched, serve, issue):
    chain = issue("--pad", str(PAST_STOCK_LIMIT))
    assert_verified(connect(patched, serve(chain), chain))


def test_the_largest_cross_chain_is_accepted_with_its_root(repo, tool_env, serve, tmp_path):
    largest = "CROSSrsdp256fast/CROSSrsdp256fast/CROSSrsdp256balanced"
    chain = tmp_path / "chain"
    issue = [repo / "certs/issue.sh", largest, chain]
    run_tool(*issue, env=tool_env)
    sent = "".join((chain / name).read_text() for name in ("intermediate-1.pem", "root.pem"))
    (chain / "intermediates.pem").write_text(sent)
    verify = ["-CAfile", chain / "root.pem", "-verify_return_error", "-brief"]
    command = ["openssl", "s_client", "-connect", serve(chain), *verify]
    assert_verified(try_tool(*command, env=tool_env, input=""))


def test_a_peer_cannot_make_a_client_buffer_more(patched, serve, issue):
    chain = issue("--pad", str(256 * 1024))
    assert_too_large(connect(patched, serve(chain), chain))


def test_the_setting_raises_the_limit_to_the_protocols(patched, serve, issue, limit):
    chain = issue("--pad", "8000000")
    # chain.pem begins with the leaf, so the server sends that twice.
    address = serve(chain, "-cert_chain", chain / "chain.pem")
    assert_verified(connect(patched, address, chain, configuration=limit(2**24 - 1)))


def test_stock_openssl_refuses_a_large_chain(stock, serve, issue):
    chain = issue("--pad", str(PAST_STOCK_LIMIT))
    assert_too_large(connect(stock, serve(chain), chain))


@pytest.mark.parametrize(("method", "size"), [("TLS", 256 * 1024), ("DTLS", 100 * 1024)])
def test_only_tls_has_the_higher_default(build_dir, method, size):
    # In a fresh interpreter, which has not loaded the system's libcrypto.
    library = build_dir / "openssl/lib/libssl.so"
    command = [sys.executable, "-S", "-c", READ_DEFAULT_LIMIT, library, f"{method}_method"]
    assert int(run_tool(*command, env={})) == size


def test_the_setting_lowers_the_limit(patched, serve, issue, limit):
    small, large = issue(), issue("--pad", "5000")
    assert_verified(connect(patched, serve(small), small, configuration=limit(5000)))
    assert_too_large(connect(patched, serve(large), large, configuration=limit(5000)))


def test_stock_openssl_ignores_the_setting(stock, serve, issue, limit):
    chain = issue("--pad", "5000")
    assert_verified(connect(stock, serve(chain), chain, configuration=limit(5000, diagnostics=0)))


@pytest.mark.parametrize("value", ["0", "-1", "100k", str(2**24), "9" * 30])
@pytest.mark.parametrize("diagnostics", [0, 1])
def test_a_bad_setting_is_an_error(patched, serve, issue, limit, value, diagnostics):
    done = connect(patched, serve(issue()), issue(), configuration=limit(value, diagnostics))
    assert done.returncode != 0
    assert "bad value" in done.stderr
    assert "MaxCertList" in done.stderr
