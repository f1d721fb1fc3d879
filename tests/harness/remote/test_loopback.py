"""`crosstls serve` and `crosstls connect` on this host."""

import csv
import json
import os
import re
import signal
import socket
from pathlib import Path

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.plan.bundle import read_bundle
from crosstls.report.implementations import implementation
from crosstls.report.rows import load_study
from crosstls.results import iter_results, load_run
from crosstls.run.remote.client import find_server
from crosstls.run.remote.server import Place


@pytest.fixture(scope="module")
def bundle(serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serve(folder):
        yield folder / "bundle.json"


def results(folder):
    return list(iter_results(folder, load_run(folder)))


def edited(bundle, folder, edit):
    fields = json.loads(bundle.read_text())
    edit(fields)
    (folder / "edited.json").write_text(json.dumps(fields))
    return folder / "edited.json"


def test_the_bundle_has_roots_and_ports_and_no_key(bundle):
    assert "PRIVATE" not in bundle.read_text()
    services = read_bundle(bundle).services
    assert [each.trust.count("BEGIN CERTIFICATE") for each in services] == [1, 1]
    assert len({each.port for each in services}) == 2


def test_servers_listen_on_loopback_only(bundle):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = {row[1] for row in rows if row[3] == "0A"}
    loopback = f"{socket.htonl(socket.INADDR_LOOPBACK):08X}"
    assert {f"{loopback}:{each.port:04X}" for each in read_bundle(bundle).services} <= listening


@pytest.mark.slow
def test_sites_merge_into_one_figure(bundle, crosstls, tmp_path):
    for site in ("Paris", "N. California"):
        done = crosstls("connect", bundle, "--site", site, "--out", tmp_path / site)
        assert done.returncode == 0, done.stderr
    done = crosstls("report", "Paris", "N. California", "--out", "both", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "both/figures/sites.png").stat().st_size > 0
    with (tmp_path / "both/results.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["site"], row["algorithm"]): row for row in csv.DictReader(file)}
    assert len(rows) == 6
    assert int(rows["Paris", "CROSSrsdp128balanced"]["handshakes"]) >= 2
    assert "can only be a CA" in rows["N. California", "CROSSrsdp256fast"]["reason"]

    done = crosstls("connect", bundle, "--site", "Oslo", "--out", tmp_path / "Paris")
    assert done.returncode == 2 and "differs in site" in done.stderr


def test_a_root_that_is_not_the_servers_fails_its_cell(bundle, crosstls, tmp_path):
    def mix_up(fields):
        fields["services"][0]["trust"] = fields["services"][1]["trust"]

    done = crosstls("connect", edited(bundle, tmp_path, mix_up), "--out", tmp_path / "out")
    wrong, right, _ = results(tmp_path / "out")
    assert (done.returncode, wrong.status, wrong.batches, right.status) == (1, "failed", (), "ok")
    assert "issuer" in wrong.reason


def test_a_client_skips_what_its_providers_lack(bundle, crosstls, tmp_path):
    done = crosstls("connect", bundle, "--provider", "base", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    classical, cross, _ = results(tmp_path)
    assert (classical.status, classical.testbed, cross.status) == ("ok", "remote", "skipped")
    assert cross.reason.startswith("at the client")


@pytest.mark.slow
def test_what_the_handshake_carries_works_remotely(serve, crosstls, tmp_path):
    plan = """
        algorithms = ["Ed25519"]
        [sampling]
        seconds = 0.01
        batches = 1
        [[sweeps]]
        send_intermediates = [true, false]
        resumption = [true, false]
        clients = [1, 2]
        [[sweeps]]
        mutual = true
    """
    with serve(tmp_path, plan):
        done = crosstls("connect", "bundle.json", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    *plain, mutual = results(tmp_path / "out")
    assert [result.status for result in plain] == ["ok"] * 8
    assert len({each.port for each in read_bundle(tmp_path / "bundle.json").services}) == 4
    assert mutual.status == "skipped" and "private key" in mutual.reason


@pytest.mark.slow
def test_a_client_switches_on_what_is_served_and_names_the_code_of_both_ends(
    serve, crosstls, tmp_path
):
    plan = """
        algorithms = [
            "HSS-H5W2/SLH-DSA-SHA2-128f", "MLDSA44-Ed25519-SHA512",
            "sphincssha2128fsimple", "CROSSrsdp128fast",
        ]
        groups = "x25519_frodo640aes"
        stacks.default.cross.engine = "liboqs"
        sampling = { seconds = 0.01, batches = 1, min_handshakes = 2 }
    """
    with serve(tmp_path, plan):
        done = crosstls("connect", "bundle.json", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rows = load_study([tmp_path / "out"]).rows
    assert [row.status for row in rows] == ["ok"] * 4
    sphincs, cross = map(implementation, rows[2:])
    assert re.fullmatch(r"liboqs \S+", sphincs)
    assert re.fullmatch(r"liboqs \S+ at the server and crosstls \w+ at the client", cross)


def test_a_stopped_server_leaves_no_key_and_its_clients_say_so(serve, crosstls, tmp_path):
    with serve(tmp_path) as server:
        assert list(tmp_path.rglob("chain.pem"))
        assert not list(tmp_path.rglob("*.key"))
    assert server.returncode == 0
    assert list((tmp_path / "tmp").iterdir()) == []
    done = crosstls("connect", "bundle.json", "--out", "out", cwd=tmp_path)
    assert done.returncode == 2 and "cannot reach the server at 127.0.0.1 port" in done.stderr
    assert not (tmp_path / "out").exists()


def test_serve_ends_when_one_of_its_servers_dies(serve, tmp_path):
    with serve(tmp_path) as server:
        children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
        probes = [pid for pid in children if "probe" in Path(f"/proc/{pid}/comm").read_text()]
        os.kill(int(probes[0]), signal.SIGKILL)
        assert server.wait(timeout=60) == 2
        assert "the server died" in server.stderr.read()


def test_a_silent_server_times_out():
    # A listener with a full backlog ignores further connections.
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener:
        port = listener.getsockname()[1]
        with pytest.raises(CrosstlsError, match=rf"port {port}: no answer in 0\.2 s"):
            find_server("127.0.0.1", port, 0.2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--bundle notes.txt", "notes.txt exists and is no bundle"),
        ("--bundle nowhere/bundle.json", "there is no folder nowhere"),
        ("--listen 127.0.0.1:443", "the port goes in --port"),
        ("--delays 20", "--delays has no effect on a real network"),
        ("--port 65535", "2 ports do not fit"),
        ("--port {busy}", "cannot listen on 127.0.0.1 port {busy}"),
    ],
)
def test_serve_names_the_fault(crosstls, tmp_path, arguments, message):
    (tmp_path / "notes.txt").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        busy = listener.getsockname()[1]
        words = arguments.format(busy=busy).split()
        done = crosstls("serve", "--algs", "ed25519,ed448", *words, cwd=tmp_path)
    assert done.returncode == 2 and message.format(busy=busy) in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"notes.txt": "mine"}


def test_connect_names_a_bad_option(bundle, crosstls):
    done = crosstls("connect", bundle, "--min-handshakes", "many")
    assert done.returncode == 2 and "--min-handshakes: cannot read 'many'" in done.stderr


def test_the_advertised_address():
    assert Place().public_address == "127.0.0.1"
    assert Place("::").public_address == socket.gethostname()
    assert Place("0.0.0.0", advertise="paris.test").public_address == "paris.test"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda fields: fields.update(bundle_format=2), "format 2.*upgrade crosstls"),
        (lambda fields: fields.pop("bundle_format"), "is no bundle"),
        (lambda fields: fields.update(services=[]), "damaged: services"),
        (lambda fields: fields["services"][0].update(port=0), r"services\.0\.port"),
        (lambda fields: fields["services"][0].update(trust="a root"), "not PEM certificates"),
    ],
)
def test_a_damaged_bundle_is_refused(bundle, tmp_path, edit, message):
    with pytest.raises(CrosstlsError, match=message):
        read_bundle(edited(bundle, tmp_path, edit))


def test_a_bundle_survives_windows_but_not_truncation(bundle, tmp_path):
    copy = tmp_path / "copy.json"
    for encoding in ("utf-8-sig", "utf-16"):
        copy.write_text(bundle.read_text(), encoding=encoding, newline="\r\n")
        assert read_bundle(copy) == read_bundle(bundle)
    copy.write_bytes(bundle.read_bytes()[:1000])
    with pytest.raises(CrosstlsError, match="cut short"):
        read_bundle(copy)


@pytest.mark.slow
def test_a_bundle_may_serve_pages_over_quic_alone(serve, crosstls, tmp_path):
    plan = """
        algorithms = "Ed25519"
        transport = "quic"
        retry = [false, true]
        response = "20 kB"
        sampling = { seconds = 0.01, batches = 2, min_handshakes = 2 }
    """
    with serve(tmp_path, plan):
        done = crosstls("connect", tmp_path / "bundle.json", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    seen = [each.negotiated for each in results(tmp_path / "out")]
    assert [(each["retry"], each["response_bytes"]) for each in seen] == [
        (False, 20_000),
        (True, 20_000),
    ]
