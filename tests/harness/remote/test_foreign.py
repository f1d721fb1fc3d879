"""`crosstls connect HOST:PORT`, against an nginx of the test's own on loopback."""

import csv
import socket
import ssl
import subprocess
import time

import pytest
from click.testing import CliRunner

from commands import run_tool, try_tool
from crosstls.base.errors import CrosstlsError
from crosstls.cli import connect
from crosstls.results import iter_results, load_run
from crosstls.run import conduct
from crosstls.run.remote.address import Address, names_a_server, parse_address
from crosstls.run.remote.roots import read_roots

NAME = "shop.example"
PAGE_BYTES = 70_000
QUICK = ("--rate", "100", "--min-handshakes", "3")

CONFIG = """
daemon off; master_process off; user root root; pid nginx.pid; error_log stderr emerg; events {{}}
http {{
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
    scgi_temp_path t; log_format seen '$msec $request $http_host $ssl_server_name';
    access_log access.log seen; root .;
    ssl_certificate rsa/chain.pem; ssl_certificate_key rsa/server.key;
    ssl_certificate ec/chain.pem; ssl_certificate_key ec/server.key;
    server {{
        listen 127.0.0.1:{tls} ssl; ssl_protocols TLSv1.3; ssl_ecdh_curve X25519:secp384r1;
        location /chunked {{ alias page; ssi on; ssi_types *; }}
        location /old {{ return 301 /page; }}
    }}
    server {{ listen 127.0.0.1:{old} ssl; ssl_protocols TLSv1.2; }}
    server {{ listen 127.0.0.1:{plain}; }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory, repo, tool_env, stock_prefix):
    folder = tmp_path_factory.mktemp("site")
    for kind, chain in {"rsa": "Ed25519/RSA-2048", "ec": "ECDSA-P384/ECDSA-P256"}.items():
        command = [repo / "certs/issue.sh", "--name", NAME, "--name", "localhost", chain, kind]
        run_tool(*command, cwd=folder, env=tool_env)
    roots = [(folder / kind / "root.pem").read_text() for kind in ("rsa", "ec")]
    (folder / "roots.pem").write_text("".join(roots))
    (folder / "page").write_text("x" * PAGE_BYTES)
    ports = {name: free_port() for name in ("tls", "old", "plain")}
    (folder / "nginx.conf").write_text(CONFIG.format(**ports))
    command = [stock_prefix / "bin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as nginx:
        while not (folder / "nginx.pid").exists():
            assert nginx.poll() is None
            time.sleep(0.01)
        yield folder, ports
        nginx.kill()


@pytest.fixture
def visit(site, tmp_path, monkeypatch):
    """Runs the command without its report, and returns the cell's result."""
    folder, ports = site
    monkeypatch.setattr(conduct, "_report", lambda *_: None)

    def visit(*options, server="localhost:{tls}", ca="roots.pem", pace=QUICK):
        where = [server.format(**ports), "--ca", folder / ca, "--out", tmp_path / "out"]
        arguments = list(map(str, [*where, *pace, *options]))
        done = CliRunner().invoke(connect.command, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        (result,) = iter_results(tmp_path / "out", load_run(tmp_path / "out"))
        return result

    return visit


def test_a_server_is_measured_and_reported(site, tmp_path, tool_env):
    folder, ports = site
    command = ["crosstls", "connect", f"127.0.0.1:{ports['tls']}", "--name", NAME, *QUICK]
    command += ["--ca", folder / "roots.pem", "--path", "/page", "--out", tmp_path]
    done = try_tool(*command, env=tool_env)
    assert done.returncode == 0, done.stderr
    assert "the group x25519, the signature scheme ecdsa_secp256r1_sha256" in done.stderr
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["status"], row["handshakes"], row["response"]) == ("ok", "3", str(PAGE_BYTES))
    assert row["algorithm"] == "ECDSA-P384/ECDSA-P256"
    seen = (folder / "access.log").read_text().splitlines()[-1]
    assert seen.endswith(f"GET /page HTTP/1.1 {NAME}:{ports['tls']} {NAME}")


def test_the_offer_decides_what_is_negotiated(visit):
    result = visit("--groups", "MLKEM768, secp384r1", "--signatures", "rsa-2048,ed25519")
    assert result.cell.chain == ("Ed25519", "RSA-2048")
    assert result.cell.group == "secp384r1"
    assert result.negotiated["signature"] == "rsa_pss_rsae_sha256"
    assert result.negotiated["hello_retry"]
    assert result.negotiated["address"] == "127.0.0.1"


def test_the_default_pace_is_polite(visit, site):
    result = visit(server="https://localhost:{tls}/chunked", pace=("--seconds", "1.5"))
    assert result.cell.response == PAGE_BYTES
    lines = (site[0] / "access.log").read_text().splitlines()
    times = [float(line.split()[0]) for line in lines if "/chunked" in line]
    assert len(times) == 2 + 3
    assert times[-1] - times[0] > 1


@pytest.mark.parametrize(
    ("options", "where", "reason"),
    [
        ([], {"ca": "rsa/root.pem"}, "unable to get local issuer certificate; --ca names"),
        (["--name", "other.example"], {}, "hostname mismatch; --name gives"),
        ([], {"server": "127.0.0.1:{tls}"}, "IP address mismatch; --name gives"),
        ([], {"server": "localhost:{old}"}, "does not speak TLS 1.3"),
        ([], {"server": "localhost:{plain}"}, "does not speak TLS$"),
        (["--groups", "MLKEM768"], {}, "none of the groups or signatures offered"),
        (["--groups", "x25518"], {}, "unknown group x25518"),
        (["--signatures", "ed25518"], {}, "unknown signature scheme in ed25518"),
        (["--path", "/none"], {}, "the server answered HTTP/1.1 404"),
        (
            ["--path", "old"],
            {},
            "301, a redirect to .*; redirects are not followed, so give --path /page$",
        ),
        ([], {"ca": "page"}, "page holds no certificate"),
    ],
)
def test_each_fault_is_named(visit, tmp_path, options, where, reason):
    with pytest.raises(CrosstlsError, match=reason):
        visit(*options, **where)
    assert not (tmp_path / "out").exists()


def test_a_server_that_is_down_is_named(visit):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(CrosstlsError, match=r"cannot connect .*Connection refused"):
            visit(server=f"127.0.0.1:{unheard.getsockname()[1]}")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" Shop.Example.:8443 ", Address("shop.example", 8443)),
        ("[::1]:443", Address("::1", 443)),
        (
            "https://bücher.example/ä b?q=%20#top",
            Address("xn--bcher-kva.example", 443, "/%C3%A4%20b?q=%20"),
        ),
    ],
)
def test_an_address_is_read_as_typed(typed, meant):
    assert names_a_server(typed)
    assert parse_address(typed) == meant


@pytest.mark.parametrize(
    "typed", ["a:0", "a:65536", "a:https", ":1", "::1:443", "http://a", "a b:1"]
)
def test_a_bad_address_is_refused(typed):
    with pytest.raises(CrosstlsError):
        parse_address(typed)


def test_a_file_with_a_colon_in_its_name_is_a_bundle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paris:443").touch()
    assert not names_a_server("paris:443")
    assert not names_a_server("absent.json")


def test_roots_are_read_however_they_were_saved(site, tmp_path):
    pem = (site[0] / "ec/root.pem").read_text()
    indented = "  " + pem.replace("\n", "\r\n  ")
    saved = [ssl.PEM_cert_to_DER_cert(pem), indented.encode("utf-16"), f"Root\n{pem}".encode()]
    for raw in saved:
        (tmp_path / "root").write_bytes(raw)
        assert read_roots(tmp_path / "root") == pem
