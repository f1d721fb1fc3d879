"""A client counts only the handshake that its cell describes. All of this runs on loopback."""

import base64
import socket
from contextlib import ExitStack
from dataclasses import replace

import pytest

from crosstls.base.errors import ProbeError
from crosstls.measure.chains import authority
from crosstls.measure.endpoints import (
    Credentials,
    Identity,
    client,
    configure,
    start_client,
    start_server,
)
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import LocalHost
from harness.plans import CROSS

CELL = Cell(chain=(CROSS,) * 3, link=LinkProfile())
MUTUAL = CELL.model_copy(update={"mutual": True, "until": "first-byte"})
PATIENT = 60


def changed(cell=CELL, **axes):
    return cell.model_copy(update=axes)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def chains():
    with authority({"default": Stack()}) as issued:
        yield issued


@pytest.fixture
def side(tmp_path):
    return configure(LocalHost("127.0.0.1", tmp_path), Stack())


@pytest.fixture
def serve(side, chains):
    def serve(cell, credentials=None, port=None):
        credentials = credentials or chains.chain(cell).server
        return start_server(side, cell, credentials, port=port or free_port(), timeout=PATIENT)

    return serve


@pytest.fixture
def connect(side, chains):
    def connect(cell, port, credentials=None, scheme=None, timeout=PATIENT):
        credentials = credentials or chains.chain(cell).client
        where = {"address": "127.0.0.1", "port": port}
        return start_client(side, cell, credentials, **where, scheme=scheme, timeout=timeout)

    return connect


@pytest.fixture
def refusal(serve, connect):
    """Why a client for `asked` rejects a server for `served`."""

    def refusal(asked=CELL, served=CELL, server=None, **options):
        with (
            serve(served, server) as running,
            pytest.raises(ProbeError) as caught,
            connect(asked, running.port, **options) as sampler,
        ):
            sampler.batch(1, 0)
        return str(caught.value)

    return refusal


@pytest.fixture(params=["probe", "nginx"])
def server_kind(request, monkeypatch):
    if request.param == "nginx":
        monkeypatch.setenv("CROSSTLS_NGINX", f"{request.getfixturevalue('stock_prefix')}/bin/nginx")
    return request.param


def with_flipped_bit(identity, path):
    """The last bytes of a certificate are its signature's."""
    header, footer = "-----BEGIN CERTIFICATE-----\n", "-----END CERTIFICATE-----\n"
    leaf, _, rest = identity.chain.read_text().removeprefix(header).partition(footer)
    der = bytearray(base64.b64decode(leaf))
    der[-1000] ^= 1
    path.write_text(header + base64.encodebytes(der).decode() + footer + rest)
    return Identity(path, identity.key, identity.secret)


@pytest.mark.parametrize("probe", ["probe", "s_time"])
def test_an_unrelated_root_is_a_verify_error(refusal, chains, probe):
    stranger = chains.chain(changed(padding=1)).client
    assert "verify error 20" in refusal(changed(probe=probe), credentials=stranger)


def test_a_flipped_signature_bit_is_a_verify_error(refusal, chains, tmp_path):
    forged = with_flipped_bit(chains.chain(CELL).server.identity, tmp_path / "forged.pem")
    reason = refusal(server=Credentials(identity=forged))
    assert "verify error 7: certificate signature failure" in reason


def test_the_host_name_is_verified(refusal, monkeypatch):
    monkeypatch.setattr(client, "HOST_NAME", "other.example")
    assert "hostname mismatch" in refusal()


def test_s_time_itself_verifies(serve, connect):
    cell, port = changed(probe="s_time", server="s_server"), free_port()
    with ExitStack() as stack:
        with serve(changed(cell, server="probe"), port=port):
            sampler = stack.enter_context(connect(cell, port))
        stack.enter_context(serve(changed(cell, padding=1), port=port))
        with pytest.raises(ProbeError, match=r"s_time failed: .*unable to get local issuer"):
            sampler.batch(1, 1)


def test_a_server_without_the_group_is_refused(refusal):
    assert "handshake failure" in refusal(served=changed(group="x25519"))


def test_a_server_that_picks_another_group_is_refused(refusal, monkeypatch):
    options = client.tls_options
    monkeypatch.setattr(client, "tls_options", lambda *a: [*options(*a), "--group=MLKEM512:x25519"])
    reason = refusal(served=changed(group="x25519"))
    assert reason == "group: asked for MLKEM512, but the handshake had x25519"


def test_a_server_with_another_chain_is_refused(refusal, chains):
    served = changed(chain=(CROSS, CROSS, "Ed25519"))
    reason = refusal(served=served, credentials=chains.chain(served).client)
    assert reason.endswith(f"but the handshake had {CROSS}/{CROSS}/ED25519")


def test_a_server_that_picks_another_signature_scheme_is_refused(refusal):
    reason = refusal(scheme="mldsa44")
    assert reason == f"signature: asked for mldsa44, but the handshake had {CROSS}"


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ({"compression": "zlib"}, "compression: asked for zlib, but the handshake had none"),
        ({"send_intermediates": False}, "certificates sent: asked for 1, but the handshake had 2"),
        ({"resumption": True}, "the server issued no session ticket, so nothing can be resumed"),
    ],
)
def test_a_server_that_ignores_an_axis_is_refused(refusal, asked, reason):
    assert refusal(changed(**asked)) == reason


def test_every_resumption_is_confirmed(serve, connect):
    cell, port = changed(resumption=True), free_port()
    with connect(cell, port) as sampler:
        with serve(cell, port=port):
            assert sampler.batch(3, 0).handshakes == 3
        # A new server has a new key for its tickets.
        with serve(cell, port=port), pytest.raises(ProbeError, match="resumed: asked for yes"):
            sampler.batch(1, 0)


def test_a_client_that_the_server_rejects_is_not_counted(refusal, chains, server_kind, tmp_path):
    honest = chains.chain(MUTUAL).client
    forged = replace(honest, identity=with_flipped_bit(honest.identity, tmp_path / "forged.pem"))
    reason = refusal(MUTUAL, changed(MUTUAL, server=server_kind), credentials=forged)
    assert reason.startswith("client authentication failed: ")
    # nginx sends no alert. It answers 400, or hangs up if the client's flight comes in parts.
    from_nginx = ("HTTP/1.1 400", "unexpected eof while reading", "Connection reset by peer")
    assert reason.endswith(from_nginx if server_kind == "nginx" else "alert decrypt error")


def test_a_client_from_another_root_is_not_counted(refusal, chains, server_kind):
    stranger = chains.chain(changed(MUTUAL, padding=1)).client.identity
    foreign = replace(chains.chain(MUTUAL).client, identity=stranger)
    reason = refusal(MUTUAL, changed(MUTUAL, server=server_kind), credentials=foreign)
    assert ("HTTP/1.1 400" if server_kind == "nginx" else "alert unknown ca") in reason


def test_a_server_that_asks_for_no_client_certificate_is_refused(refusal, chains):
    careless = replace(chains.chain(MUTUAL).server, trust=None)
    reason = refusal(MUTUAL, MUTUAL, careless)
    assert reason == "client certificate: asked for yes, but the handshake had no"


def test_a_silent_server_times_out(connect):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        connect(CELL, listener.getsockname()[1], timeout=0.2) as sampler,
        pytest.raises(ProbeError, match=r"timed out: the server was silent for 0\.2 s"),
    ):
        sampler.batch(1, 0)
