"""The model against what captures and the documented round-trip tables show."""

import numpy as np
import pytest

from crosstls.predict import scope, simulator
from crosstls.predict.flights import Flights, Message
from crosstls.predict.forecast import predict
from crosstls.results import Cell
from crosstls.results.link import LinkProfile

RTT_MS = 100
# The sizes of Certificate and CertificateVerify in bare chains.
ED25519, ML_DSA_44, ML_DSA_65 = (775, 72), (8095, 2428), (11153, 3317)
CROSS_128, CROSS_256 = (27105, 13160), (108011, 53535)


def flights(sizes, sign_us=0, ticket=False):
    messages = [
        Message("ClientHello", 0, 1088, 0, 0),
        Message("ServerHello", 1, 858, 0, 0),
        Message("EncryptedExtensions", 1, 6, 0, 0),
        Message("Certificate", 1, sizes[0], 0, 0),
        Message("CertificateVerify", 1, sizes[1], sign_us, 0),
        Message("Finished", 1, 52, 0, 0),
        Message("Finished", 2, 52, 0, 0),
        *[Message("NewSessionTicket", 3, 233, 0, 0)] * ticket,
    ]
    return Flights(tuple(messages), request_bytes=18, empty_reply_bytes=38)


def cell(link=None, **axes):
    until = "last-byte" if "response" in axes else "handshake"
    profile = LinkProfile(**{"delay_ms": RTT_MS / 2} | (link or {}))
    return Cell(chain=("any",) * 3, link=profile, **{"until": until} | axes)


def timing(handshake, link=None, **axes):
    (found,) = simulator.timings([(cell(link, **axes), handshake)])
    return found


def round_trips(sizes, link=None, **axes):
    return timing(flights(sizes), link, **axes).median_ms / RTT_MS


@pytest.mark.parametrize(
    ("sizes", "axes", "seen"),
    [
        (ED25519, {}, 2),
        (ML_DSA_44, {}, 2),
        (ML_DSA_65, {}, 3),
        (CROSS_128, {}, 3),
        (ML_DSA_65, {"link": {"initial_window": 30}}, 2),
        (ED25519, {"response": 30_000}, 4),
        # The certificates have opened the window, and the socket's buffer takes the whole reply.
        (CROSS_128, {"response": 50_000}, 4),
        (ML_DSA_44, {"response": 20_000}, 3),
        (ED25519, {"transport": "quic"}, 1),
        (ED25519, {"transport": "quic", "retry": True}, 2),
        (ML_DSA_44, {"transport": "quic"}, 2),
        (ML_DSA_44, {"transport": "quic", "retry": True}, 3),
        (CROSS_128, {"transport": "quic"}, 3.3),
        (CROSS_256, {"transport": "quic"}, 5.3),
        (ED25519, {"transport": "quic", "response": 400_000}, 7),
    ],
)
def test_round_trips(sizes, axes, seen):
    assert round_trips(sizes, **axes) == pytest.approx(seen, abs=0.15)


@pytest.mark.parametrize(("sizes", "seen"), [(ED25519, 402_455), (CROSS_256, 563_352)])
def test_tcp_bytes_are_exact(sizes, seen):
    assert timing(flights(sizes), response=400_000).bytes_received == seen


def test_a_client_waits_for_no_ticket():
    with_ticket = timing(flights(ED25519, ticket=True), until="first-byte")
    assert with_ticket.median_ms == pytest.approx(3 * RTT_MS, abs=2)


def test_signing_hides_behind_a_round_trip_only_over_tcp():
    def cost(**axes):
        slow, quick = (timing(flights((16_000, 2000), us), **axes) for us in (50_000, 0))
        return slow.median_ms - quick.median_ms

    assert cost() == pytest.approx(0, abs=1)
    assert cost(transport="quic") > 20


@pytest.mark.parametrize("transport", ["tcp", "quic"])
def test_a_slow_link_sets_the_time(transport):
    found = timing(flights(ED25519), {"rate_bit_s": 1e6}, response=500_000, transport=transport)
    assert 1.04 < found.median_ms / (8 * 500_000 / 1e3) < 1.25


def spare_bytes(sizes, link=None, **axes):
    (found,) = predict([(cell(link, **axes), flights(sizes))])
    return found.spare_bytes


@pytest.mark.parametrize(
    "link", [{}, {"initial_window": 20}, {"initial_window": 99}, {"mtu": 1280}]
)
@pytest.mark.parametrize("sizes", [ED25519, ML_DSA_44, ML_DSA_65, (60_000, 5000)])
def test_spare_bytes_end_where_the_first_wait_begins(sizes, link):
    spare = spare_bytes(sizes, link)
    assert (spare < 0) == (round_trips(sizes, link) > 2.5)
    # The certificates' records come and go with them.
    frames = 22 * ((sizes[0] + spare) // 16384 - sizes[0] // 16384)
    fitting, over = (round_trips((sizes[0] + spare - frames + n, sizes[1]), link) for n in (0, 1))
    assert (round(fitting), round(over)) == (2, 3)


@pytest.mark.parametrize(("retry", "trips"), [(False, 1), (True, 2)])
def test_spare_bytes_over_quic_end_within_a_datagram_of_the_wait(retry, trips):
    axes = {"transport": "quic", "retry": retry}
    fullest = next(n for n in range(15_000, 0, -100) if spare_bytes((n, 72), **axes) >= 0)
    assert round_trips((fullest, 72), **axes) == pytest.approx(trips, abs=0.1)
    assert round_trips((fullest + 1200, 72), **axes) > trips + 0.5


def test_a_cell_is_simulated_alike_whatever_stands_beside_it():
    lossy = (cell({"loss_percent": 2}, response=5000), flights(ED25519))
    large = [(cell(response=4_000_000), flights(CROSS_256))] * 500
    (alone,), (beside, *_) = simulator.timings([lossy]), simulator.timings([lossy, *large])
    (rough,) = simulator.timings([lossy], most_draws=9)
    assert alone.draws == 4001
    assert np.array_equal(alone.times_ms, beside.times_ms)
    assert np.array_equal(alone.times_ms[:9], rough.times_ms)


def test_nginx_sends_two_tickets_and_longer_headers():
    ours, nginx = (timing(flights(ED25519), response=100_000, server=s) for s in ("probe", "nginx"))
    assert nginx.bytes_received - ours.bytes_received == 2 * 79 + 239 - 43


def test_loss_gives_a_distribution_whose_tail_is_the_lost_syn():
    assert timing(flights(ED25519)).p95_ms is None
    rare, common = (timing(flights(ED25519), {"loss_percent": loss}) for loss in (0.1, 4))
    assert rare.p95_ms == pytest.approx(2 * RTT_MS, abs=2)
    assert common.median_ms == pytest.approx(2 * RTT_MS, abs=2)
    assert common.p95_ms == pytest.approx(1020 + 2 * RTT_MS, abs=5)


@pytest.mark.parametrize("transport", ["tcp", "quic"])
@pytest.mark.parametrize(
    "link",
    [
        {"delay_ms": 0},
        {"delay_ms": 450, "rate_bit_s": 250_000},
        {"delay_ms": 40, "jitter_ms": 40},
        {"mtu": 576, "initial_window": 1, "loss_percent": 10},
        {"initial_window": 1000},
    ],
)
def test_the_edges_of_the_scope_end(link, transport):
    edge = cell(link, response=4_000_000, transport=transport)
    if next(scope.objections(edge), None):
        assert (transport, edge.link.loss_percent) == ("quic", 10)
        return
    (found,) = simulator.timings([(edge, flights((3_900_000, 99)))], most_draws=1)
    assert found.bytes_received > 7_900_000 or (
        edge.link.loss_percent and found.median_ms == np.inf
    )


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        ({"clients": 2}, "one client"),
        ({"server": "s_server"}, "not s_server"),
        ({"link": {"congestion_control": "bbr"}}, "not bbr"),
        ({"link": {"mtu": 9000}}, "MTU"),
        ({"link": {"loss_percent": 1}, "transport": "quic"}, "QUIC's recovery"),
        ({"link": {"loss_percent": 20}}, "up to 10%"),
        ({"link": {"delay_ms": 600}}, "900 ms"),
        ({"link": {"rate_bit_s": 9600}}, "250 kbit/s"),
        ({"response": 5_000_000}, "4,000,000"),
    ],
)
def test_what_is_not_modelled_is_declined(axes, cause):
    (reason,) = scope.objections(cell(**axes))
    assert cause in reason
