"""Plain TCP and UDP traffic that shows what a link does. Run as a script, it is one end."""

import contextlib
import json
import socket
import sys
import threading
import time

PORT = 4000
TRIES = 30


def observe(link, experiment, *arguments):
    """What `experiment`, a function below, returns at the client's end of `link`."""
    script = [sys.executable, "-IS", __file__]
    with link.server.start([*script, "serve", "[]"]) as server:
        assert server.stdout.readline() == "ready\n", server.stderr.read()
        call = json.dumps([link.server.address, *arguments])
        with link.client.start([*script, experiment.__name__, call]) as client:
            output, errors = client.communicate(timeout=300)
    assert client.returncode == 0, errors
    return json.loads(output)


def serve():
    """Answers a TCP request for N bytes with that many, and echoes datagrams."""
    datagrams = socket.socket(type=socket.SOCK_DGRAM)
    datagrams.bind(("", PORT))
    listener = socket.create_server(("", PORT))
    _deaf = socket.create_server(("", PORT + 1))
    threading.Thread(target=_echo, args=(datagrams,), daemon=True).start()
    print("ready", flush=True)
    while True:
        with listener.accept()[0] as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.sendall(bytes(int(connection.recv(100) or 0)))


def _echo(datagrams):
    while True:
        data, peer = datagrams.recvfrom(100)
        datagrams.sendto(data, peer)


def fetch_ms(address, sizes, limits_ms):
    """For each size, the time to connect, ask and receive.

    Load only ever adds to it, so a fetch that takes longer than its limit is tried again.
    """
    return [_best_fetch_ms(address, *pair) for pair in zip(sizes, limits_ms, strict=True)]


def _best_fetch_ms(address, size, limit_ms):
    times = [_fetch_ms(address, size)]
    while times[-1] >= limit_ms and len(times) < TRIES:
        times.append(_fetch_ms(address, size))
    return min(times)


def _fetch_ms(address, size):
    start = time.monotonic()
    with socket.create_connection((address, PORT)) as connection:
        connection.sendall(str(size).encode())
        while size:
            data = connection.recv(1 << 20)
            assert data, "the reply was cut short"
            size -= len(data)
        return (time.monotonic() - start) * 1000


def first_read(address, size):
    """How much of a reply has come when its first byte has."""
    with socket.create_connection((address, PORT)) as connection:
        connection.sendall(str(size).encode())
        return len(connection.recv(size))


def echo_ms(address, count, interval_ms):
    """The number and round-trip time of each datagram that came back, in order of arrival."""
    datagrams = socket.socket(type=socket.SOCK_DGRAM)
    datagrams.connect((address, PORT))
    datagrams.settimeout(1.5)

    def send():
        for number in range(count):
            datagrams.send(json.dumps([number, time.monotonic()]).encode())
            time.sleep(interval_ms / 1000)

    sender = threading.Thread(target=send)
    sender.start()
    replies = []
    while len(replies) < count:
        try:
            number, sent = json.loads(datagrams.recv(100))
            replies.append([number, (time.monotonic() - sent) * 1000])
        except TimeoutError:
            if not sender.is_alive():
                break
    return replies


def send_buffer(address):
    """The segments that a new socket takes before anything is acknowledged."""
    with socket.create_connection((address, PORT + 1)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setblocking(False)
        taken = 0
        with contextlib.suppress(BlockingIOError):
            while True:
                taken += connection.send(bytes(16406))
        return taken // connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG)


def tcp_options(address):
    """The segment size and congestion control of a connection."""
    with socket.create_connection((address, PORT)) as connection:
        name = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_CONGESTION, 16)
        return [
            connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG),
            name.split(b"\0")[0].decode(),
        ]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
