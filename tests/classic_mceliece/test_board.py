"""The emulated Cortex-M4: its RAM, and TLS against OpenSSL, with faults from a relay."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from mceliece import demonstration
from mceliece.demonstration import enrol, loopback, start
from mceliece.library import SETS, Key

from commands import require
from engines.exhaustive import usually

pytestmark = pytest.mark.slow

HELLO = len("crosstls mceliece 1\0mceliece348864f\0device.example\0") + 32
KEY_END = 32 + 261120
FLIGHT = KEY_END + 17088


@pytest.fixture(scope="module")
def meter(dependency):
    require("arm-none-eabi-gcc")
    return demonstration.firmware(dependency("emulators.sh"))


@pytest.fixture(scope="module")
def board(meter, dependency):
    require("bzip2")
    return demonstration.firmware(meter.emulators, dependency("mbedtls.sh"))


def residues(folder, measure):
    """What two runs with other secrets leave on the stack differs in less than a seed."""
    left = []
    for seed in (1, 2):
        cost = measure(seed)
        left.append((folder / "residue").read_bytes())
    assert sum(a != b for a, b in zip(*left, strict=True)) < 16
    return cost


@pytest.mark.parametrize("name", usually(SETS[-1:], SETS))
def test_encapsulating_takes_3_kb(meter, name, tmp_path):
    key = Key(name, "seed", bytes(32))
    cost = residues(tmp_path, lambda seed: demonstration.encapsulate(meter, tmp_path, key, seed))
    assert cost.ram <= 3000


def test_receiving_takes_128_kb(meter, tmp_path):
    cost = residues(tmp_path, lambda n: demonstration.receive(meter, tmp_path, bytes([n]) * 32))
    assert cost.ram <= 128_000


@pytest.mark.parametrize(("role", "ram"), [("client", 32_000), ("server", 192_000)])
def test_tls(board, role, ram, tmp_path):
    def connect(number):
        folder = tmp_path / str(number)
        folder.mkdir()
        cost = demonstration.connect(board, folder, role)
        (folder / role / "residue").replace(tmp_path / "residue")
        return cost

    assert residues(tmp_path, connect).ram <= ram


def forward(source, sink, offset=None, edit=None):
    """Replaces the byte at `offset` by `edit(byte)`, or ends there. Returns how many bytes came."""
    count = 0
    with suppress(OSError):
        while piece := source.recv(1 << 16):
            at, count = (-1 if offset is None else offset - count), count + len(piece)
            if 0 <= at < len(piece):
                if edit is None:
                    sink.sendall(piece[:at])
                    break
                piece = piece[:at] + edit(piece[at]) + piece[at + 1 :]
            sink.sendall(piece)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
    return count


def relayed(folder, client, server, down=(), up=()):
    """What each end printed, and how many bytes the client sent. Both must fail."""
    (near, to_client), (far, to_server) = loopback(), loopback()
    ends = [start(folder / "client", near, client), start(folder / "server", far, server)]
    with to_client, to_server, ThreadPoolExecutor() as pool:
        pool.submit(forward, to_server, to_client, *down)
        sent = pool.submit(forward, to_client, to_server, *up)
        outcomes = [end.outcome() for end in ends]
    assert [it.status for it in outcomes] == [1, 1], outcomes
    return outcomes[0].output, outcomes[1].output, sent.result()


def flipped(byte):
    return bytes([byte ^ 1])


FAULTS = {
    "key cut short": ((KEY_END - 1,), "cut short"),
    "signature cut short": ((FLIGHT - 1,), "cut short"),
    "key too long": ((KEY_END - 1, lambda byte: bytes([byte, 0])), "does not verify"),
    "key changed": ((5000, flipped), "does not verify"),
    "wrong signer": ((), "does not verify"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("on_board", usually([True], [True, False]))
def test_a_client_releases_nothing_for_a_bad_stream(board, on_board, fault, tmp_path):
    down, complaint = FAULTS[fault]
    enrol(tmp_path)
    if not down:
        (tmp_path / "client/trusted").write_bytes(bytes(32))
    client, _, sent = relayed(tmp_path, board if on_board else None, None, down)
    assert complaint in client and sent == HELLO


def test_a_changed_ciphertext_fails_the_handshake(board, tmp_path):
    enrol(tmp_path)
    client, server, _ = relayed(tmp_path, board, None, up=(HELLO, flipped))
    assert "handshake failed" in client and "handshake failed" in server


@pytest.mark.parametrize(("offset", "what"), [(18, "protocol"), (28, "set"), (36, "server")])
def test_a_server_refuses_another_hello(board, offset, what, tmp_path):
    enrol(tmp_path)
    _, server, _ = relayed(tmp_path, None, board, up=(offset, flipped))
    assert f"another {what}" in server


def test_a_server_gives_up_on_a_host_that_stops_reading(board, tmp_path):
    enrol(tmp_path)
    near, far = loopback()
    near.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    with far:
        far.sendall(b"crosstls mceliece 1\0mceliece348864f\0device.example\0" + bytes(32))
        outcome = start(tmp_path / "server", near, board, patience_s=1).outcome()
    assert outcome.status == 1 and "stopped reading" in outcome.output
