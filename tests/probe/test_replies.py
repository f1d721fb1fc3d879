"""The reply to the request: our server's page, and the forms in which web servers send theirs."""

import socket
import ssl
import threading
from contextlib import contextmanager

import pytest

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"transfer-encoding: chunked\r\n\r\n"


@contextmanager
def web_server(chain, pieces, requests):
    """Answers one request with a TLS record for each piece."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(chain / "chain.pem", chain / "server.key")

    def answer():
        with context.wrap_socket(listener.accept()[0], server_side=True) as connection:
            requests.append(connection.recv(4096))
            try:
                for piece in pieces:
                    connection.sendall(piece)
            except OSError:
                pass  # The client has refused the reply.

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=answer, daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        thread.join()


@pytest.fixture
def fetch(client, issue):
    def fetch(*pieces):
        with web_server(issue(), pieces, fetch.requests) as port:
            return client(port, "--last-byte", "--path=/a?b=c").ask("1 0")

    fetch.requests = []
    return fetch


@pytest.mark.parametrize("size", [0, 1, 16_342, 16_384, 1_000_000])
def test_our_server_sends_a_body_of_the_size_asked_for(server, client, size):
    line = client(server(f"--response={size}"), "--last-byte").ask("1 0")
    assert line["response_bytes"] == size < line["bytes_received"]


def test_the_first_byte_stops_the_clock_but_the_page_is_read_whole(server, client):
    line = client(server("--response=1000000"), "--first-byte").ask("1 0")
    assert line["bytes_received"] < 100_000
    assert line["response_bytes"] == 1_000_000


@pytest.mark.parametrize(
    ("reply", "size"),
    [
        (OK + b"content-length:  5 \r\n\r\nhello", 5),
        (OK + b"Set-Cookie: " + b"x" * 300 + b"\r\nContent-Length: 0\r\n\r\n", 0),
        (b"HTTP/1.0 200 ok\nServer: plain\n\nuntil the end", 13),
        (CHUNKED + b"2;note\r\nhe\r\nA\r\n0123456789\r\n0\r\nTrailer: 1\r\n\r\n", 12),
        (b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK + b"Content-Length: 1\r\n\r\nx", 1),
        (b"HTTP/1.1 204 No Content\r\n\r\n", 0),
    ],
    ids=["length", "long header", "until closed", "chunked", "early hints", "no content"],
)
def test_the_end_of_a_reply_is_found_however_it_is_cut(fetch, reply, size):
    assert fetch(reply)["response_bytes"] == size
    assert fetch(*(bytes([byte]) for byte in reply))["response_bytes"] == size
    assert fetch.requests[0].startswith(b"GET /a?b=c HTTP/1.1\r\nHost: localhost:")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (b"HTTP/1.1 404 Not Found\r\n\r\n", "the server answered HTTP/1.1 404"),
        (b"HTTP/1.1 301 Moved\r\n\r\n", "the server answered HTTP/1.1 301"),
        (b"\xff\x1b[2J220 mail\r\n", 'not HTTP: it starts with "??[2J220 mail"'),
        (OK + b"Content-Length: 9\r\n\r\nshort", "reading the reply failed: the server closed"),
        (CHUNKED + b"2\r\nhe\r\n", "reading the reply failed: the server closed"),
        (CHUNKED + b"2\r\nhello\r\n", "a chunk is longer than it says"),
        (OK + b"Content-Length: -1\r\n\r\n", "is no size"),
        (OK + b"Content-Length: 99999999999999999999\r\n\r\n", "longer than 1 GiB"),
    ],
)
def test_a_reply_that_is_not_the_page_is_refused(fetch, reply, reason):
    assert reason in fetch(reply)["error"]


def test_a_path_cannot_add_a_header(client):
    assert "the path has a space" in client(1, "--path=/\r\nCookie:x").greeting["error"]
