"""Replies, providers, captures and hung peers, through whole cells."""

import base64
import io
import os
import signal
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import dpkt
import pytest

from crosstls.base.errors import ProbeError
from crosstls.measure.chains import authority
from crosstls.measure.endpoints import configure, start_client, start_server
from crosstls.measure.endpoints.client import Client, Listener
from crosstls.measure.endpoints.peer import Peer
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import LocalHost
from harness.plans import BRIEF, CROSS, NO_DELAY, measured, received, schedule_of

pytestmark = pytest.mark.usefixtures("namespaces")

CELL = Cell(chain=(CROSS, CROSS), link=LinkProfile())


@pytest.fixture
def host(tmp_path):
    return LocalHost("127.0.0.1", tmp_path)


@pytest.fixture(scope="module")
def chain():
    with authority({"default": Stack()}) as chains:
        yield chains.chain(CELL)


def connect(side, chain, server, **options):
    where = {"address": "127.0.0.1", "port": server.port, "scheme": None, "timeout": 60}
    return start_client(side, CELL, chain.client, **where | options)


def test_both_servers_send_the_reply(monkeypatch, stock_prefix):
    monkeypatch.setenv("CROSSTLS_NGINX", f"{stock_prefix}/bin/nginx")
    results = measured(
        'algorithms = "Ed25519"\nserver = ["probe", "nginx"]\nresponse = [0, "200 kB"]'
    )
    for result in results:
        assert result.cell.until == "last-byte"
        assert (
            0 < received(result) - result.cell.response - result.negotiated["flight_bytes"] < 1500
        )
        ours = result.cell.server == "probe"
        assert result.signed_by == ("default" if ours else None)
        assert ours or result.software.server.startswith("nginx/1.")


def test_a_reply_of_another_size_fails_the_cell(host, chain):
    side, asked = configure(host, Stack()), CELL.model_copy(update={"until": "last-byte"})
    served = asked.model_copy(update={"response": 5})
    where = {"address": "127.0.0.1", "scheme": None, "timeout": 60}
    with (
        start_server(side, served, chain.server, port=0, timeout=60) as server,
        start_client(side, asked, chain.client, port=server.port, **where) as client,
        pytest.raises(ProbeError, match="response bytes: asked for 0, but the handshake had 5"),
    ):
        client.batch(1, 0)


def test_a_cell_records_its_providers_and_sizes():
    plain, packed, resumed = measured(
        f'[[sweeps]]\nalgorithms = "Ed25519/Ed25519/{CROSS}"\nmutual = true\n'
        '[[sweeps]]\nalgorithms = "Ed25519"\npadding = 5000\ncompression = "zlib"\n'
        '[[sweeps]]\nalgorithms = "Ed25519"\nresumption = true\n'
    )
    assert (plain.signed_by, plain.verified_by) == ("cross", ("default", "default", "cross"))
    assert plain.negotiated["client_signed_by"] == plain.negotiated["client_verified_by"][-1]
    assert plain.negotiated["hello_bytes"] < 2000 < plain.negotiated["flight_bytes"]
    assert 5500 < packed.negotiated["certificate_bytes"] < 6500
    assert (resumed.signed_by, resumed.verified_by) == (None, ())
    assert "certificate_bytes" not in resumed.negotiated


@pytest.fixture
def twin(tmp_path, build_dir):
    """A copy of our provider that answers to the given property."""

    def twin(name):
        code = (build_dir / "modules/cross.so").read_bytes()
        module = tmp_path / f"twin-{name.decode()}.so"
        module.write_bytes(code.replace(b"provider=cross", b"provider=" + name))
        return {"module": str(module)}

    return twin


@pytest.mark.parametrize("order", [("cross", "other"), ("other", "cross")])
def test_the_first_provider_of_a_stack_does_the_work(host, chain, twin, order):
    settings = {"cross": {}, "other": twin(b"other")}
    side = configure(host, Stack(providers={name: settings[name] for name in order}))
    with (
        start_server(side, CELL, chain.server, port=0, timeout=60) as server,
        connect(side, chain, server) as client,
    ):
        client.batch(1, 0)
        server.cpu_us()
    assert {server.providers["signed"], *client.facts()["verified_by"]} == {order[0]}


def test_a_provider_that_is_passed_over_fails_the_cell(host, chain, twin):
    # No query for `cross` finds the copy that is loaded under this name, but one finds its rival.
    stack = Stack(providers={"cross": twin(b"wrong"), "rival": twin(b"cross")})
    misled, honest = configure(host, stack), configure(host, Stack())
    refusal = f"provider: asked for cross, but rival does the work of {CROSS}"
    with (
        pytest.raises(ProbeError, match=refusal),
        start_server(misled, CELL, chain.server, port=0, timeout=60),
    ):
        pass
    with (
        start_server(honest, CELL, chain.server, port=0, timeout=60) as server,
        connect(misled, chain, server) as client,
        pytest.raises(ProbeError, match=refusal),
    ):
        client.batch(1, 0)


def test_a_capture_is_kept_with_its_cell():
    (result,) = measured('algorithms = "Ed25519"\nresponse = "20 kB"\ncapture = true')
    packets = list(dpkt.pcap.Reader(io.BytesIO(base64.b64decode(result.capture.pcap))))
    assert sum(len(packet) for _, packet in packets) > received(result)
    assert "CLIENT_HANDSHAKE_TRAFFIC_SECRET" in result.capture.key_log
    assert result.capture.events[-1].message == "reply"


def test_a_peer_may_write_much_to_its_standard_error(host, tmp_path):
    done = tmp_path / "done"
    os.mkfifo(done)
    chatter = (
        "import sys; print('noise\\n' * 99999 + 'cause', file=sys.stderr); open(sys.argv[1], 'w')"
    )
    with host.start([sys.executable, "-c", chatter, str(done)]) as process:
        peer = Peer("server", process)
        done.read_text()  # Nobody is waiting for an answer meanwhile.
        with pytest.raises(ProbeError, match=r"the server died \(.*noise; cause\)"):
            peer.receive(60)


def test_a_cell_in_which_all_connections_break_fails():
    totals = {"wall_us": 1, "made": 10, "failures": 10, "failure": "a buffer overran"}
    peer = SimpleNamespace(send=lambda _: None, receive=lambda _: totals)
    with pytest.raises(ProbeError, match="50 connections in a row broke: a buffer overran"):
        Client(Listener(peer, 1), {}).batch(10, 0)


class Spy:
    """A host that remembers its latest process."""

    def __init__(self, host):
        self.address, self.put, self._host = host.address, host.put, host

    @contextmanager
    def start(self, *arguments):
        with self._host.start(*arguments) as self.process:
            yield self.process


def test_a_stopped_client_is_noticed_long_before_its_timeouts_run_out(host, chain):
    spy = Spy(host)
    side = configure(spy, Stack())
    with (
        start_server(side, CELL, chain.server, port=0, timeout=60) as server,
        connect(side, chain, server, timeout=1) as client,
    ):
        spy.process.send_signal(signal.SIGSTOP)
        with pytest.raises(ProbeError, match="the client timed out: no answer in 3 s"):
            client.batch(1000, 0)


def test_a_waiting_client_has_the_link_checked(host, chain):
    def dead_link():
        raise ProbeError("the delay line stopped")

    spy = Spy(host)
    side = configure(spy, Stack())
    with start_server(side, CELL, chain.server, port=0, timeout=60) as server:
        spy.process.send_signal(signal.SIGSTOP)
        with (
            connect(side, chain, server, watch=dead_link) as client,
            pytest.raises(ProbeError, match="the delay line stopped"),
        ):
            client.batch(1, 0)


@pytest.mark.parametrize(
    ("axes", "reason"),
    [
        ("retry = true", "only QUIC has Retry"),
        ('server = "s_server"\nresponse = 1', "s_server answers with a page of its own"),
        ('transport = "quic"\nserver = "nginx"', "the probe's own client and server"),
        ('transport = "quic"\nlinks = { mtu = 576 }', "QUIC needs an MTU of 1228"),
        ('transport = "quic"\nlinks = { initial_window = 40 }', "initial window is fixed"),
    ],
)
def test_what_an_endpoint_cannot_do_is_skipped(axes, reason):
    sweeps = f"[[sweeps]]\n[[sweeps]]\n{axes}"
    (skipped,) = schedule_of(f'{BRIEF}{NO_DELAY}algorithms = "Ed25519"\n{sweeps}').skipped
    assert reason in skipped.reason
