"""Each axis of a plan changes the handshake in the way that it says."""

from dataclasses import replace

import pytest

from crosstls.measure.catalog.offer import open_catalogs
from crosstls.plan.sampling import Stack
from harness.plans import CROSS, measured, received, results_of, schedule_of, sent

pytestmark = pytest.mark.usefixtures("namespaces")

ONLY_CROSS = f'algorithms = "{CROSS}"\n'
SIGNATURE = 13_152


def signatures(size):
    return size // SIGNATURE


@pytest.fixture(params=["probe", "nginx"])
def on_server(request, monkeypatch):
    if request.param == "nginx":
        monkeypatch.setenv("CROSSTLS_NGINX", f"{request.getfixturevalue('stock_prefix')}/bin/nginx")
    return f'{ONLY_CROSS}server = "{request.param}"\n'


def test_a_mixed_chain_may_have_a_ca_that_signs_no_handshake():
    chains = ["SLH-DSA-SHA2-128f/CROSSrsdp256fast/ML-DSA-44", "RSA-2048/ECDSA-P384/Ed448"]
    large, small = measured(f"algorithms = {chains}")
    assert 0 < received(large) - (17_088 + 74_590 + 1_312 + 2_420) < 2_500
    assert received(small) < 2_500


def test_the_group_sets_the_key_share():
    results = measured('algorithms = "p256"\ngroups = ["x25519", "MLKEM512", "X25519MLKEM768"]')
    classical, kem, hybrid = map(sent, results)
    assert kem - classical == pytest.approx(800 - 32, abs=16)
    assert hybrid - classical == pytest.approx(1184, abs=16)


def test_each_certificate_that_is_sent_adds_a_signature(on_server):
    results = measured(
        f"{on_server}[[sweeps]]\ndepth = [2, 3, 4]\n"
        "[[sweeps]]\ndepth = 4\nsend_intermediates = false"
    )
    assert [signatures(received(result)) for result in results] == [2, 3, 4, 2]


def test_in_mutual_tls_the_client_sends_a_chain_too(on_server):
    results = measured(f"{on_server}mutual = [false, true]")
    assert [signatures(sent(result)) for result in results] == [0, 3]


def test_a_resumed_handshake_carries_no_signature(on_server):
    full, resumed = measured(f"{on_server}resumption = [false, true]")
    assert signatures(received(full)) == 3
    assert {signatures(size) for size in resumed.batches[0].bytes_received} == {0}


@pytest.mark.slow
def test_256_clients_are_served_at_once(on_server):
    (result,) = measured(f"{on_server}clients = 256")
    (batch,) = result.batches
    assert batch.handshakes == len(batch.duration_us) >= 256
    assert sum(batch.duration_us) > 2 * batch.wall_us
    # No CPU makes or verifies a CROSS signature in 50 microseconds.
    assert min(batch.server_cpu_us, batch.client_cpu_us) > 50 * batch.handshakes


def test_compression_shrinks_the_chains_of_built_in_and_provided_key_types():
    with open_catalogs({"any": Stack()}) as catalogs:
        methods = catalogs["any"].inventory.compressions
    assert "zlib" in methods
    results = measured(f'algorithms = "p256, mldsa44, {CROSS}"\ncompression = {["none", *methods]}')
    plain = {result.cell.leaf: received(result) for result in results[:3]}
    assert all(received(result) < plain[result.cell.leaf] - 50 for result in results[3:])


def test_padding_adds_its_bytes_even_past_the_limit_of_stock_openssl():
    plain, small, large = map(received, measured(f'{ONLY_CROSS}padding = [0, 500, "200 kB"]'))
    assert 500 <= small - plain < 600
    assert 200_000 <= large - plain < 200_500


def test_a_larger_initial_window_saves_a_round_trip():
    links = "links = [{ delay = 100, initial_window = [10, 40] }]"
    results = measured(f"{ONLY_CROSS}[[sweeps]]\n{links}")
    fastest = [min(result.batches[0].duration_us) for result in results]
    assert [duration // 200_000 for duration in fastest] == [3, 2]


def test_loss_shows_in_the_tail_and_fails_nothing():
    (result,) = measured(
        f"{ONLY_CROSS}[[sweeps]]\nclients = 64\nlinks = [{{ delay = 1, loss = 5 }}]"
    )
    # TCP waits at least 200 ms before it sends the first packet of a flight again.
    assert max(result.batches[0].duration_us) > 200_000


def test_s_time_counts_against_s_server():
    (result,) = measured(f'{ONLY_CROSS}probe = "s_time"')
    (batch,) = result.batches
    assert (result.cell.server, batch.duration_us) == ("s_server", ())
    assert batch.handshakes > 1 and batch.wall_us >= 1e6
    assert min(batch.server_cpu_us, batch.client_cpu_us) > 50 * batch.handshakes


@pytest.mark.parametrize("mtu", [1500, 65535])
@pytest.mark.slow
def test_no_set_waits_for_a_delayed_ack(mtu):
    """Such a wait would add 40 ms to every handshake. Load adds to some, so the best one counts."""
    schedule = schedule_of(
        f'algorithms = "cross*"\nuntil = "first-byte"\nlinks = [{{ mtu = {mtu} }}]\n'
        "sampling = { seconds = 0.001, batches = 4, min_handshakes = 4, warmup = 0 }"
    )
    (unit,) = schedule.units
    waiting = unit.cells
    assert len(waiting) == 17
    for _ in range(10):
        results = results_of(replace(schedule, units=[unit.model_copy(update={"cells": waiting})]))
        waiting = tuple(each.cell for each in results if min(map(idle_us, each.batches)) > 30_000)
        if not waiting:
            break
    assert [cell.algorithm for cell in waiting] == []


def idle_us(batch):
    return (sum(batch.duration_us) - batch.client_cpu_us - batch.server_cpu_us) / batch.handshakes
