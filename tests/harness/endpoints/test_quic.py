"""Cells over QUIC. The first of these tests builds ngtcp2 if need be."""

import base64
import io
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace

import dpkt
import pytest

from crosstls.base.errors import ProbeError
from crosstls.measure.chains import authority
from crosstls.measure.endpoints import configure, start_client, start_server
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import LocalHost
from harness.plans import CROSS, measured, received, results_of, schedule_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("namespaces")]

CELL = Cell(chain=("Ed25519",) * 2, link=LinkProfile(), transport="quic")
LARGE = CELL.model_copy(update={"padding": 400_000})


def test_every_axis_works_over_quic():
    sweeps = [
        'response = [0, "3 MB"]\nuntil = "last-byte"',
        "mutual = true",
        "resumption = true\nretry = [false, true]",
        'compression = "zlib"\ngroups = "X25519MLKEM768"',
        'certificates = ["raw-key", "mtc", "mtc-landmark"]',
        'certificates = "webpki"\nstaple = true',
        "clients = 16",
        'links = { congestion_control = "reno" }',
    ]
    text = "".join(f"[[sweeps]]\n{sweep}\n" for sweep in sweeps)
    results = measured(f'algorithms = "{CROSS}"\ntransport = "quic"\n{text}')
    assert len(results) == 12
    for result in results:
        assert received(result) > result.cell.response
        assert result.negotiated["retry"] == result.cell.retry


@pytest.mark.alone
def test_the_limit_on_amplification_costs_a_round_trip_and_so_does_retry():
    plan = """
        algorithms = "Ed25519"
        links = { delay = 50 }
        transport = "quic"
        retry = [false, true]
        padding = [0, "4.5 kB", "6 kB"]
        sampling = { seconds = 0.001, batches = 1, min_handshakes = 2, warmup = 0 }
    """
    results = results_of(schedule_of(plan))
    trips = {
        (each.cell.retry, each.cell.padding): round(min(each.batches[0].duration_us) / 100_000)
        for each in results
    }
    assert [trips[False, padding] for padding in (0, 4500, 6000)] == [1, 1, 2]
    assert [trips[True, padding] for padding in (0, 4500, 6000)] == [2, 2, 2]
    assert {each.negotiated["hello_bytes"] for each in results} == {2400}


def test_a_capture_has_the_datagrams():
    (result,) = measured('algorithms = "Ed25519"\ntransport = "quic"\ncapture = true')
    reader = dpkt.pcap.Reader(io.BytesIO(base64.b64decode(result.capture.pcap)))
    datagrams = [dpkt.ip.IP(packet).data for _, packet in reader]
    assert len(datagrams[0].data) == 1200
    assert "Certificate" in {event.message for event in result.capture.events}


@pytest.fixture(scope="module")
def chains():
    with authority({"default": Stack()}) as issued:
        yield issued


@pytest.fixture
def pair(tmp_path, chains):
    side = configure(LocalHost("127.0.0.1", tmp_path), Stack())

    @contextmanager
    def pair(cell, credentials=None, lose=lambda connection, datagram: False, timeout=60):
        chain = chains.chain(cell)
        where = {"address": "127.0.0.1", "scheme": None, "timeout": timeout}
        with (
            start_server(side, cell, chain.server, port=0, timeout=60) as server,
            relay(server.port, lose) as port,
            start_client(side, cell, credentials or chain.client, port=port, **where) as client,
        ):
            yield client

    return pair


@contextmanager
def relay(port, lose):
    """Carries one client's datagrams, but for those of the server's that `lose` picks."""

    def carry():
        clients, count = [None], 0
        with suppress(OSError):
            while (arrival := middle.recvfrom(2000))[0]:
                datagram, source = arrival
                if source[1] == port:
                    count += 1
                    if not lose(len(clients) - 2, count):
                        middle.sendto(datagram, clients[-1])
                    continue
                if source != clients[-1]:
                    clients.append(source)
                    count = 0
                middle.sendto(datagram, ("127.0.0.1", port))

    with socket.socket(type=socket.SOCK_DGRAM) as middle:
        # The default buffer is smaller than a large chain, and would lose datagrams unasked.
        middle.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        middle.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=carry)
        thread.start()
        try:
            yield middle.getsockname()[1]
        finally:
            middle.sendto(b"", middle.getsockname())
            thread.join()


@pytest.mark.alone
def test_a_connection_that_breaks_is_counted(pair):
    def lose(connection, datagram):
        """Once the window is wide, more can arrive behind a gap than ngtcp2 will keep."""
        return connection < 30 and datagram > 150 and datagram % 10 == 0

    with pair(LARGE, lose=lose) as client:
        batch = client.batch(32, 0)
    assert batch.failures > 0
    assert batch.handshakes + batch.failures == batch.made == 32
    assert batch.wall_us > sum(batch.cycle_us)
    assert client.facts()["negotiated"]["failure"] == "the client's CRYPTO buffer overran"


def test_lost_datagrams_are_sent_again(pair):
    with pair(CELL, lose=lambda _, datagram: datagram == 2) as client:
        assert client.batch(1, 0).failures == 0


def test_an_unrelated_root_is_a_verify_error(pair, chains):
    with (
        pair(CELL, chains.chain(LARGE).client) as client,
        pytest.raises(ProbeError, match="verify error 20"),
    ):
        client.batch(1, 0)


def test_a_client_from_another_root_is_not_counted(pair, chains):
    mutual = CELL.model_copy(update={"mutual": True, "until": "first-byte"})
    stranger = chains.chain(mutual.model_copy(update={"padding": 1})).client.identity
    with (
        pair(mutual, replace(chains.chain(mutual).client, identity=stranger)) as client,
        pytest.raises(ProbeError, match=r"client authentication failed: .*alert unknown ca"),
    ):
        client.batch(1, 0)


def test_a_silent_server_times_out(pair):
    with (
        pair(CELL, lose=lambda *_: True, timeout=0.2) as client,
        pytest.raises(ProbeError, match=r"the server was silent for 0\.2 s"),
    ):
        client.batch(1, 0)
