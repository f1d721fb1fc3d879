"""What a batch counts, and how its time is told."""

import select
import signal
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress

import pytest


@contextmanager
def relay(port, hold):
    """Passes connections on to `port`, the n-th after `hold(n)` returns."""
    numbers = iter(range(10**9))

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            hold(next(numbers))
            with socket.create_connection(("127.0.0.1", port)) as far, suppress(ConnectionError):
                other = {far: self.request, self.request: far}
                while data := (near := select.select(other, [], [])[0][0]).recv(1 << 16):
                    other[near].sendall(data)

    class Relay(socketserver.ThreadingTCPServer):
        request_queue_size = 64

    with Relay(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        try:
            yield listener.server_address[1]
        finally:
            listener.shutdown()


@pytest.mark.parametrize("clients", [1, 4])
def test_the_time_of_a_batch_is_its_cycles_over_its_clients(server, client, clients):
    lines, totals = client(server(), f"--clients={clients}").batch(12)
    assert len(lines) == 12
    assert totals["wall_us"] == sum(line["cycle_us"] for line in lines) // clients
    assert all(line["cycle_us"] >= line["duration_us"] > 0 for line in lines)
    assert totals["wall_us"] <= totals["elapsed_us"]


def test_a_lone_client_that_mostly_waits_counts_every_handshake(server, client):
    with relay(server().greeting["port"], lambda _: time.sleep(0.02)) as port:
        distant = client(port)
        assert [distant.batch(2)[1]["made"] for _ in range(2)] == [2, 2]
    paced = client(server(), "--interval=0.01")
    assert [paced.batch(2)[1]["made"] for _ in range(2)] == [2, 2]


def test_a_lone_client_that_is_fast_warms_up_before_each_batch(server, client):
    fast = client(server("--resume"), "--resume")
    fast.batch(200)
    batches = [fast.batch(1) for _ in range(10)]
    assert all(len(lines) == 1 for lines, _ in batches)
    assert sum(totals["made"] for _, totals in batches) > 10


def test_a_lone_clients_cycle_is_its_handshake_and_none_of_the_probes_work(server, client):
    lines, _ = client(server()).batch(30)
    # Making and freeing a connection's objects takes tens of microseconds.
    assert min(line["cycle_us"] - line["duration_us"] for line in lines) <= 2


def test_counting_starts_once_each_client_could_have_made_a_handshake(server, client):
    lines, totals = client(server(), "--clients=4").batch(1)
    assert len(lines) == 1
    assert totals["made"] >= 4 + 1


def test_a_straggler_is_awaited_under_load_and_does_not_stand_for_all_clients(server, client):
    # Connections 0 to 6 can have started before counting does. The 15th is among the 20 counted.
    others_went_on = threading.Event()

    def hold(number):
        if number == 15:
            others_went_on.wait(30)
        if number == 150:
            others_went_on.set()
        time.sleep(0.002)

    with relay(server().greeting["port"], hold) as port:
        lines, totals = client(port, "--clients=4").batch(20)
    assert others_went_on.is_set()
    assert len(lines) == 20
    assert totals["made"] > 150
    assert max(line["cycle_us"] for line in lines) > (150 - 15 - 4) / 3 * 2000
    assert totals["wall_us"] < totals["elapsed_us"] / 2


def test_a_waiting_client_shows_that_it_lives(server, client):
    stopped = server()
    stopped.process.send_signal(signal.SIGSTOP)
    waiting = client(stopped, "--heartbeat=0.01")
    assert [waiting.ask("1 0"), waiting.read()] == [{"alive": True}] * 2
    stopped.process.send_signal(signal.SIGCONT)
    while "alive" in (line := waiting.read()):
        pass
    assert line["duration_us"] > 0


def test_an_interval_spaces_handshakes_and_is_no_part_of_their_cycles(server, client):
    lines, totals = client(server(), "--interval=0.2").batch(3)
    assert totals["elapsed_us"] >= 400_000
    assert totals["wall_us"] < 400_000
    assert [line["retransmissions"] for line in lines] == [0, 0, 0]
