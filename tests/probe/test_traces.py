"""The messages of one handshake, on a socket and in memory."""

import base64
import io

import dpkt
import pytest

from crosstls.results.link import LinkProfile
from crosstls.system.testbed import NAMESPACES

FROM_SERVER = ["ServerHello", "EncryptedExtensions", "Certificate", "CertificateVerify", "Finished"]


def messages(events, sent):
    return [event["message"] for event in events if event["message"] and event["sent"] == sent]


def at_socket(events, sent):
    return sum(event["bytes"] for event in events if not event["message"] and event["sent"] == sent)


@pytest.fixture
def flights(probe, issue):
    def flights(*both):
        serving = [f"--chain={issue()}/chain.pem", f"--key={issue()}/server.key", *both]
        asking = [f"--trust={issue()}/root.pem", "--name=localhost", *both]
        return probe("flights", *serving, "--", *asking).ask("")

    return flights


def test_a_trace_has_every_message_and_every_byte(server, client):
    traced = client(server("--response=50000"), "--last-byte").ask("trace")
    events = traced["events"]
    assert messages(events, sent=True) == ["ClientHello", "Finished", "request"]
    assert messages(events, sent=False) == [*FROM_SERVER, "reply"]
    assert at_socket(events, sent=True) == traced["bytes_sent"]
    assert at_socket(events, sent=False) == traced["bytes_received"]
    times = [event["time_us"] for event in events]
    assert times == sorted(times)


def test_flights_in_memory_have_the_sizes_of_those_on_a_socket(flights, server, client):
    measured = client(server()).ask("1 0")
    computed = flights()
    assert computed["client"]["bytes_sent"] == measured["bytes_sent"]
    assert computed["server"]["bytes_sent"] == measured["bytes_received"]
    assert messages(computed["server"]["events"], sent=True) == FROM_SERVER
    for side in (computed["client"], computed["server"]):
        assert 0 < side["events"][-1]["time_us"] <= side["cpu_us"]


def test_flights_in_memory_can_resume(flights):
    computed = flights("--resume")
    assert computed["resumed"]
    assert "Certificate" not in messages(computed["server"]["events"], sent=True)


@pytest.mark.usefixtures("namespaces")
def test_a_capture_has_one_connections_packets_and_secrets(server, client):
    with NAMESPACES.link(LinkProfile(delay_ms=1)) as link:
        address = f"--address={link.server.address}"
        running = server(address, "--response=50000", host=link.server)
        asking = client(running, address, "--last-byte", host=link.client)
        asking.batch(1)
        captured = asking.ask("capture")
    reader = dpkt.pcap.Reader(io.BytesIO(base64.b64decode(captured["pcap"])))
    segments = [dpkt.ip.IP(packet).data for _, packet in reader]
    assert segments[0].flags == dpkt.tcp.TH_SYN
    received = {
        each.seq: len(each.data)
        for each in segments
        if each.dport == segments[0].sport and each.data
    }
    assert sum(received.values()) == captured["bytes_received"]
    hello = next(each.data for each in segments if each.data)
    assert f"SERVER_TRAFFIC_SECRET_0 {hello[11:43].hex()} " in captured["key_log"]
    assert captured["packets_missed"] == 0
