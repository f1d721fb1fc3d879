"""`connect` asks, trusts, names what it met and gives up as an ordinary client does."""

import gzip
import itertools
import socket
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import pytest
from click.testing import CliRunner

from certs.folders import issue, openssl
from crosstls.base.errors import CrosstlsError
from crosstls.cli import connect
from crosstls.results import iter_results, load_run
from crosstls.results.store import Store
from crosstls.run import conduct
from crosstls.run.remote.roots import read_roots
from crosstls.run.remote.survey import look_at, read_survey


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ordinary") / "pki"
    issue("--profile", "webpki", "--ocsp", "ECDSA-P256", folder)
    return folder


@pytest.fixture
def visit(pki, tmp_path, monkeypatch):
    """Runs the command without its report, and returns what it printed."""
    monkeypatch.setattr(conduct, "_report", lambda *_: None)
    monkeypatch.chdir(tmp_path)

    def visit(address, *options, ca=pki / "root.pem", out=("--out", "out")):
        arguments = [address, "--ca", ca, "--rate", 100, "--min-handshakes", 3, *out, *options]
        return CliRunner().invoke(connect.command, map(str, arguments), catch_exceptions=False)

    return visit


@pytest.fixture
def s_server(pki, tool_env):
    @contextmanager
    def start(*options, folder=pki):
        command = ["openssl", "s_server", "-accept", "127.0.0.1:0", "-www", "-key", "server.key"]
        chain = ["-cert_chain", "intermediate-1.pem"] * (folder / "intermediate-1.pem").exists()
        command += ["-cert", "server.pem", *chain, *options]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=folder, env=tool_env, **pipes) as server:
            try:
                line = next(line for line in server.stdout if line.startswith("ACCEPT"))
                yield f"localhost:{line.rpartition(':')[2].strip()}"
            finally:
                server.kill()

    return start


@contextmanager
def scripted(pki, answer):
    """A server whose `answer(request, count)` yields the pieces of each reply."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pki / "chain.pem", pki / "server.key")
    requests = itertools.count()

    def serve():
        with suppress(OSError):
            while connection := listener.accept()[0]:
                with suppress(OSError), context.wrap_socket(connection, True) as client:
                    if request := client.recv(4096):
                        for piece in answer(request, next(requests)):
                            client.sendall(piece)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"localhost:{listener.getsockname()[1]}"
        listener.shutdown(socket.SHUT_RDWR)


def page(body, headers=b""):
    return [b"HTTP/1.1 200 OK\r\n%sContent-Length: %d\r\n\r\n%s" % (headers, len(body), body)]


def result_in(folder):
    (result,) = iter_results(folder, load_run(folder))
    return result


def test_a_staple_is_asked_for_and_kept_with_the_chain(s_server, visit, pki, tmp_path):
    with s_server("-status_file", "ocsp.der") as address:
        said = visit(address).output
        live = look_at(address, ca=str(pki / "root.pem"))
    kept, size = read_survey(tmp_path / "out"), (pki / "ocsp.der").stat().st_size
    assert f"It staples {size} bytes of OCSP, does not compress its chain, and resumes" in said
    assert (kept.staple_bytes, kept.resumes, kept.page_bytes) == (size, True, None)
    assert kept.pem == (pki / "chain.pem").read_text()
    moving = {"rtt_ms", "flight_bytes"}
    assert live.model_dump(exclude=moving) == kept.model_dump(exclude=moving)


def test_compression_is_offered(s_server, visit, tmp_path):
    with s_server("-cert_comp", "-num_tickets", "0") as address:
        said = visit(address).output
    result = result_in(tmp_path / "out")
    assert result.cell.compression != "none"
    assert f"compresses its chain with {result.cell.compression}, and resumed no" in said


def test_a_staple_that_revokes_ends_the_command(s_server, visit, pki):
    serial = openssl("x509 -in server.pem -noout -serial", pki).strip().partition("=")[2]
    (pki / "index").write_text(f"R\t400101000000Z\t200101000000Z\t{serial}\tunknown\t/CN=x\n")
    ca = "-CA intermediate-1.pem -rsigner intermediate-1.pem -rkey intermediate-1.key"
    openssl("ocsp -issuer intermediate-1.pem -cert server.pem -no_nonce -reqout asked", pki)
    openssl(f"ocsp -index index {ca} -reqin asked -respout revoked.der", pki)
    with (
        s_server("-status_file", "revoked.der") as address,
        pytest.raises(CrosstlsError, match="its certificate is revoked"),
    ):
        visit(address)


@pytest.mark.parametrize("options", [[], ["--path", "/"]])
def test_a_rejected_handshake_is_never_timed(s_server, visit, tmp_path, options):
    with (
        s_server("-Verify", "2") as address,
        pytest.raises(CrosstlsError, match=r"without a client certificate failed.*demands"),
    ):
        visit(address, *options)
    assert not (tmp_path / "out").exists()


def test_a_server_that_only_asks_is_measured_without_the_wait(s_server, visit, tmp_path):
    with s_server("-verify", "2", "-num_tickets", "0") as address:
        assert "It asks for a client certificate" in visit(address).output
    batches = result_in(tmp_path / "out").batches
    assert min(each.cycle_us[0] - each.duration_us[0] for each in batches) < 200_000


def test_trust_is_what_other_clients_take(s_server, visit, pki, tmp_path, monkeypatch):
    for kind in ("addtrust", "addreject"):
        openssl(f"x509 -in root.pem -trustout -{kind} serverAuth -out {tmp_path / kind}", pki)
    (hashed := tmp_path / "hashed").mkdir()
    (hashed / "0123abcd.0").write_text((pki / "root.pem").read_text())
    with s_server() as address:
        for ca in (tmp_path / "addtrust", hashed, pki / "intermediate-1.pem", pki / "chain.pem"):
            assert look_at(address, ca=str(ca)).certificates_sent == 2
        with pytest.raises(CrosstlsError, match="certificate rejected"):
            visit(address, ca=tmp_path / "addreject")
        monkeypatch.setenv("SSL_CERT_DIR", str(hashed))
        assert look_at(address).chain == ("ECDSA-P256",) * 3


def test_a_damaged_root_is_not_passed_over(pki, tmp_path):
    root = (pki / "root.pem").read_text()
    (tmp_path / "roots").write_text(root + root[:200])
    with pytest.raises(CrosstlsError, match="damaged or cut short"):
        read_roots(tmp_path / "roots")


def test_keys_go_by_their_own_names(s_server, tmp_path):
    req = "req -x509 -noenc -subj /CN=localhost"
    openssl(f"{req} -newkey ec -pkeyopt group:secp256k1 -keyout ca.key -out ca.pem", tmp_path)
    leaf = "-newkey rsa-pss -pkeyopt rsa_keygen_bits:2048 -keyout server.key -out server.pem"
    openssl(f"{req} {leaf} -CA ca.pem -CAkey ca.key", tmp_path)
    with s_server(folder=tmp_path) as address:
        survey = look_at(address, ca=str(tmp_path / "ca.pem"))
    assert survey.chain == ("ECDSA-secp256k1", "RSA-2048")


def test_a_chain_that_stock_clients_refuse_is_said_to_be(s_server, visit, tmp_path):
    issue("--pad", "300000", "CROSSrsdp128fast/Ed25519/Ed25519", big := tmp_path / "big")
    with s_server(folder=big) as address:
        said = visit(address, ca=big / "root.pem").output
    assert "and the limit is 102,400" in said
    assert "refuses this chain: it lacks CROSSrsdp128fast" in said


def test_a_page_is_fetched_as_browsers_get_it(pki):
    packed = gzip.compress(b"x" * 50_000)

    def answer(request, _):
        if request.startswith(b"GET / "):
            return [b"HTTP/1.1 302 Found\r\nLocation: news?a=1\r\n\r\n"]
        assert b"gzip" in request
        return page(packed, b"Server: caddy\x1b[0m\r\nContent-Encoding: gzip\r\n")

    with scripted(pki, answer) as address:
        survey = look_at(address, ca=str(pki / "root.pem"), path="/")
    assert (survey.path, survey.page_bytes, survey.encoding) == ("/news?a=1", len(packed), "gzip")
    assert survey.software == "caddy?[0m"


def test_a_redirect_to_another_server_is_not_followed(pki):
    moved = [b"HTTP/1.1 301 Moved\r\nLocation: https://localhost:1/\r\n\r\n"]
    with (
        scripted(pki, lambda *_: moved) as address,
        pytest.raises(CrosstlsError, match="that is another server"),
    ):
        look_at(address, ca=str(pki / "root.pem"), path="/")


def test_a_page_that_turns_into_a_notice_fails_the_cell(pki, visit, tmp_path):
    with scripted(pki, lambda _, count: page(b"x" * (20 if count > 2 else 9000))) as address:
        assert visit(address, "--path", "/").exit_code == 1
    assert "the page had 9,000 bytes, and then 20" in result_in(tmp_path / "out").reason


def test_a_page_that_grows_resumes_and_has_the_size_that_was_timed(
    pki, visit, tmp_path, monkeypatch
):
    def interrupt(store, result):
        keep(store, result)
        raise KeyboardInterrupt

    keep = Store.keep_partial
    with scripted(pki, lambda _, count: page(b"x" * (5000 + count))) as address:
        with monkeypatch.context() as patch:
            patch.setattr(Store, "keep_partial", interrupt)
            visit(address, "--path", "/", out=())
        assert "Resuming" in visit(address, "--path", "/", out=()).output
    (folder,) = (tmp_path / "results").iterdir()
    assert read_survey(folder).page_bytes == 5005


def test_an_endless_or_huge_page_is_given_up(pki, visit):
    def trickle(*_):
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        for _ in range(1000):
            time.sleep(0.02)
            yield b"x"

    with scripted(pki, trickle) as address, pytest.raises(CrosstlsError, match=r"not over 0\.5 s"):
        visit(address, "--path", "/", "--timeout", "0.5")
    huge = [b"HTTP/1.1 200 OK\r\nContent-Length: 100000001\r\n\r\n"]
    with scripted(pki, lambda *_: huge) as address, pytest.raises(CrosstlsError, match="100 MB"):
        visit(address, "--path", "/")
