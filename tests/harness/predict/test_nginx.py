"""From a real nginx to the memo, and the memo's remedies back on a real nginx."""

import html
import os
import re
import shlex
import socket
import statistics
import time
from contextlib import contextmanager

import pytest

from commands import try_tool
from crosstls.base.errors import ProbeError
from crosstls.measure.endpoints import Credentials, configure, start_client
from crosstls.plan.sampling import Stack
from crosstls.predict.remedies import (
    COMPRESSION,
    NO_INTERMEDIATE,
    OUR_CODE,
    RESUMPTION,
    larger_window,
)
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.system import testbed
from crosstls.system.testbed.local import LocalHost
from crosstls.system.testbed.shaping import run
from docs.marks import adapted
from engines.exhaustive import EXHAUSTIVE

pytestmark = pytest.mark.slow

PAGE_BYTES = 50_000
PAGES = [5000, PAGE_BYTES, 200_000] if EXHAUSTIVE else [5000]


@pytest.fixture
def nginx(stock_prefix, tool_env, tmp_path):
    """Serves the folder `site` on a host. A line may name another certificate file."""

    @contextmanager
    def nginx(host, port, line="", page=PAGE_BYTES, environment=None):
        site = tmp_path / "site"
        (site / "index.html").write_bytes(os.urandom(page))
        (site / "leaf.pem").write_bytes((site / "server.pem").read_bytes())
        folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (site / "nginx.conf").write_text(
            "daemon off; master_process off; user root root; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {' '.join(f'{each}_temp_path tmp;' for each in folders)}\n"
            f"server {{ listen {host.address}:{port} ssl; root .; ssl_certificate_key server.key;\n"
            f"{'' if 'ssl_certificate ' in line else 'ssl_certificate chain.pem;'} {line} }} }}\n"
        )
        (site / "nginx.pid").unlink(missing_ok=True)
        command = [f"{stock_prefix}/bin/nginx", "-p", str(site), "-c", "nginx.conf", "-e", "stderr"]
        with host.start(command, {"OPENSSL_CONF": os.devnull} | (environment or {})) as process:
            while not (site / "nginx.pid").exists():
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            yield

    return nginx


@pytest.fixture
def address(issue, nginx, tmp_path):
    issue("ECDSA-P384/ECDSA-P256/ECDSA-P256")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with nginx(LocalHost("127.0.0.1", tmp_path), port):
        yield f"localhost:{port}"


def test_from_a_running_nginx_to_a_memo_and_its_measurement(
    namespaces, address, crosstls, table, tmp_path
):
    like = ("--like", address, "--ca", "site/root.pem")
    said = crosstls("predict", *like, "--load", "5k", "--out", "a <b>")
    assert "Recommended: ML-DSA-44" in said
    cells = table("a <b>/results.csv")
    assert {(row["group"], row["response"], row["server"]) for row in cells} == {
        ("X25519MLKEM768", str(PAGE_BYTES), "nginx")
    }
    ranks = table("a <b>/ranking.csv")
    (present,) = (row for row in ranks if row["present"] == "true")
    assert present["candidate"] == "ECDSA-P384/ECDSA-P256/ECDSA-P256"
    assert float(present["server_cores"]) == pytest.approx(
        5 * float(present["server_cpu_ms"]), 1e-4
    )
    remedied = [row for row in ranks if row["remedy"]]
    assert (len(remedied), sum(bool(row["apply_with"]) for row in remedied)) == (7, 4)

    memo, page = ((tmp_path / "a <b>" / name).read_text() for name in ("memo.md", "report.html"))
    assert all(row["apply_with"] in memo and row["apply_with"] in page for row in remedied)
    command = memo.splitlines()[-1].strip()
    assert "<b>" not in page
    assert command in html.unescape(page)
    briefly = ("--seconds", "0.01", "--batches", "1", "--min-handshakes", "2", "--out", "run")
    assert "Measured, for all visits" in crosstls(*shlex.split(command)[1:], *briefly)
    assert {row["status"] for row in table("run/results.csv")} == {"ok"}


def test_the_readmes_command(address, manual, tool_env, tmp_path):
    block, shown = manual("README.md", "What would ML-DSA cost your server?")
    script = adapted(block, {"localhost:8443": address})
    done = try_tool("bash", "-ec", script, env=tool_env, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert next(line for line in shown.splitlines() if "Recommended" in line) in done.stdout
    assert (tmp_path / "memo/memo.md").is_file()


def test_a_folder_of_connect_stands_for_its_server(address, crosstls, table):
    asked = ("--ca", "site/root.pem", "--path", "/", "--rate", "50", "--min-handshakes", "2")
    crosstls("connect", address, *asked, "--out", "seen")
    crosstls("predict", "--like", "seen", "--algs", "mldsa44", "--delays", "20", "--out", "out")
    assert [(row["algorithm"], row["response"]) for row in table("out/results.csv")] == [
        ("ML-DSA-44", str(PAGE_BYTES)),
        ("ECDSA-P384/ECDSA-P256/ECDSA-P256", str(PAGE_BYTES)),
    ]


@pytest.fixture
def median_ms(namespaces, nginx, tmp_path):
    """Of a real nginx with one line applied. It fails unless the handshakes are the cell's kind."""

    def median_ms(cell, line="", environment=None):
        trust, site = tmp_path / "trust.pem", tmp_path / "site"
        trust.write_text(
            (site / "trust.pem").read_text() + (site / "intermediate-1.pem").read_text()
        )
        with testbed.select("namespaces").link(cell.link) as link:
            # As on an ordinary server, the default route leads to the client.
            device = run(link.server, ["ip", "-o", "route", "get", link.client.address]).split()[2]
            run(link.server, ["ip", "route", "flush", "dev", device])
            run(link.server, ["ip", "route", "add", "default", "dev", device, "congctl", "cubic"])
            # Every connection stands for a new visitor, of whom the kernel has learnt nothing.
            run(link.server, ["bash", "-ec", "echo 1 >/proc/sys/net/ipv4/tcp_no_metrics_save"])
            if line.startswith("ip "):
                run(link.server, ["bash", "-ec", line])
                line = ""
            side, where = configure(link.client, Stack()), {"address": link.server.address}
            with (
                nginx(link.server, 443, line, cell.response, environment),
                start_client(
                    side, cell, Credentials(trust), **where, port=443, scheme=None, timeout=30
                ) as client,
            ):
                return statistics.median(client.batch(9 if EXHAUSTIVE else 3, 0).duration_us) / 1000

    return median_ms


@pytest.fixture
def predicted(issue, crosstls, table, tmp_path):
    """A chain's cell, and the change in milliseconds that is predicted for each line."""

    def predicted(chain, page):
        issue(chain)
        axes = {"group": "X25519MLKEM768", "certificates": "webpki", "until": "last-byte"}
        # Without a rate, a large page arrives in bursts that race the growth of the receive buffer.
        link = LinkProfile(delay_ms=50, rate_bit_s=100e6)
        cell = Cell(chain=chain.split("/"), link=link, response=page, **axes)
        (tmp_path / "plan.toml").write_text(
            f'algorithms = "{chain}"\ngroups = "{cell.group}"\ncertificates = "webpki"\n'
            f'server = "nginx"\nresponse = {page}\n'
            f'links = [{{ delay = 50, rate = "100 Mbit/s" }}]\n'
        )
        crosstls("predict", "plan.toml", "--out", "out")
        before, *rows = table("out/ranking.csv")
        return cell, {
            row["apply_with"]: float(row["predicted_ms"]) - float(before["predicted_ms"])
            for row in rows
            if row["apply_with"]
        }

    return predicted


def moves_as_predicted(line, before, after, predicted):
    print(f"{line} moves {before:.1f} ms by {after - before:+.1f}; predicted {predicted:+.1f}")
    return after - before == pytest.approx(predicted, abs=0.1 * min(before, after))


@pytest.mark.alone
@pytest.mark.parametrize("page", PAGES)
def test_each_remedy_moves_a_real_nginxs_median_as_predicted(predicted, median_ms, page):
    cell, changes = predicted("ML-DSA-44/ML-DSA-44/ML-DSA-44", page)
    visits = {each.line: each.applied(cell) for each in (NO_INTERMEDIATE, RESUMPTION)}
    assert changes.pop(OUR_CODE.line) == pytest.approx(0, abs=5)  # It saves cores, not trips.
    assert changes.keys() == {*visits, larger_window(20).line}
    before = median_ms(cell)
    misses = [
        line
        for line, change in changes.items()
        if not moves_as_predicted(line, before, median_ms(visits.get(line, cell), line), change)
    ]
    assert not misses


@pytest.fixture
def with_zlib(stock_prefix, build_dir):
    """conda-forge's OpenSSL has no zlib, and ours has."""
    banner = try_tool(f"{stock_prefix}/bin/nginx", "-v")
    if [int(part) for part in re.findall(r"\d+", banner.stderr)[:3]] < [1, 29, 1]:
        pytest.skip("nginx compresses certificates from 1.29.1 on")
    libraries = (build_dir / f"openssl/lib/lib{name}.so.3" for name in ("crypto", "ssl"))
    return {"LD_PRELOAD": " ".join(map(str, libraries))}


@pytest.mark.alone
@pytest.mark.parametrize("page", PAGES)
def test_compression_moves_the_median_as_predicted(predicted, median_ms, with_zlib, page):
    cell, changes = predicted("ML-DSA-44/ML-DSA-44/ECDSA-P256", page)
    line = COMPRESSION.line
    after = median_ms(COMPRESSION.applied(cell), line, with_zlib)
    assert moves_as_predicted(line, median_ms(cell, "", with_zlib), after, changes[line])


def test_nginx_does_not_compress_for_a_post_quantum_leaf(issue, median_ms, with_zlib):
    """Once it does, the memo should offer the line."""
    issue("ML-DSA-44")
    axes = {"group": "X25519MLKEM768", "certificates": "webpki", "compression": "zlib"}
    cell = Cell(chain=["ML-DSA-44"] * 3, link=LinkProfile(), **axes)
    with pytest.raises(ProbeError, match="asked for zlib, but the handshake had none"):
        median_ms(cell, COMPRESSION.line, with_zlib)


@pytest.mark.alone
@pytest.mark.skipif(not EXHAUSTIVE, reason="CPU times need an idle machine: set EXHAUSTIVE=1")
@pytest.mark.parametrize("page", ["1kB", "50kB"])
@pytest.mark.parametrize("algorithm", ["ECDSA-P256", "RSA-2048", "ML-DSA-44", "ML-DSA-87"])
def test_the_cores_are_those_of_a_load_test(
    namespaces, crosstls, table, tool_env, stock_prefix, monkeypatch, algorithm, page
):
    monkeypatch.setitem(tool_env, "CROSSTLS_NGINX", f"{stock_prefix}/bin/nginx")
    cells = f"web --algs {algorithm} --baseline {algorithm} --server nginx --delays 0".split()
    cells += ["--response", page, "--accelerate", "none"]
    crosstls("run", *cells, "--clients", "16", "--seconds", "2", "--out", "run")
    (measured,) = table("run/results.csv")
    load = round(float(measured["handshakes_per_s"]))
    cores = load * float(measured["server_cpu_ms"]) / 1000
    crosstls("predict", *cells, "--load", str(load), "--out", "out")
    predicted = float(table("out/ranking.csv")[0]["server_cores"])
    print(f"{algorithm}, {page}, {load} a second: {cores:.3f} cores; predicted {predicted:.3f}")
    assert predicted == pytest.approx(cores, rel=0.2)
