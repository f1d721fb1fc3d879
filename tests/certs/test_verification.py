"""The client verifies all that a profile sends. Each case changes one bit of it, on loopback."""

import socket
from dataclasses import replace

import pytest

from certs.folders import blocks, issue, openssl, pem
from crosstls.base.errors import ProbeError
from crosstls.measure.chains import Chain
from crosstls.measure.endpoints import configure, start_client, start_server
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import LocalHost

ALGORITHM, S = "ML-DSA-44", 2420
# From a certificate's end: its signature, and before that the signature's header and algorithm.
AFTER_BODY = S + 5 + 13
SCT = S + 49


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    chains = {}

    def issued(profile, number=0):
        if (profile, number) not in chains:
            staple = profile == "webpki"
            folder = tmp_path_factory.mktemp(profile) / "out"
            issue(f"--profile={profile}", *["--ocsp"] * staple, ALGORITHM, folder)
            axes = {"certificates": profile, "staple": staple}
            cell = Cell(chain=(ALGORITHM,) * 3, link=LinkProfile(), **axes)
            chains[profile, number] = Chain(folder, cell)
        return chains[profile, number]

    return issued


@pytest.fixture
def verdict(tmp_path):
    side = configure(LocalHost("127.0.0.1", tmp_path), Stack())

    def verdict(chain, server=None, client=None, **served):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            where = {"port": listener.getsockname()[1], "timeout": 60}
        cell, trust = chain.cell, client or chain.client
        with start_server(side, cell.model_copy(update=served), server or chain.server, **where):
            try:
                with start_client(
                    side, cell, trust, address="127.0.0.1", scheme=None, **where
                ) as it:
                    it.batch(2, 0)
            except ProbeError as error:
                return str(error)
        return "accepted"

    return verdict


def flipped(data, place):
    changed = bytearray(data)
    if place is not None:
        changed[data.index(place) if isinstance(place, bytes) else place] ^= 1
    return bytes(changed)


def serving(chain, leaf, tmp_path):
    _, *rest = blocks(chain.folder / "chain.pem")
    (tmp_path / "changed.pem").write_text("".join(map(pem, [leaf, *rest])))
    identity = replace(chain.server.identity, chain=tmp_path / "changed.pem")
    return replace(chain.server, identity=identity)


@pytest.mark.parametrize(
    ("place", "outcome"),
    [
        (None, "accepted"),
        (-1000, "an SCT's signature does not verify"),
        (-SCT - 1000, "an SCT's signature does not verify"),
        (-SCT + 2, "an SCT is missing or malformed"),  # the version
        (-SCT + 10, "an SCT comes from an unknown log"),
        (-SCT + 42, "an SCT's signature does not verify"),  # the time
        (-SCT + 46, "an SCT comes from an unknown log"),  # the algorithm
        (b"shard-17", "an SCT's signature does not verify"),
    ],
)
def test_a_bit_of_an_sct_in_a_leaf_that_its_ca_signed(issued, verdict, tmp_path, place, outcome):
    chain = issued("webpki")
    leaf = blocks(chain.folder / "server.pem")[0]
    body = flipped(leaf[4:-AFTER_BODY], place)
    (tmp_path / "body").write_bytes(body)
    key = chain.folder / "intermediate-1.key"
    openssl(f"pkeyutl -sign -rawin -in body -inkey {key} -out signature", tmp_path)
    signed = leaf[:4] + body + leaf[-AFTER_BODY:-S] + (tmp_path / "signature").read_bytes()
    assert outcome in verdict(chain, serving(chain, signed, tmp_path))


@pytest.mark.parametrize(
    ("place", "outcome"),
    [
        (6, "the OCSP response is malformed"),  # its status
        (-S - 60, "the OCSP response's signature does not verify"),
        (-1000, "the OCSP response's signature does not verify"),
    ],
)
def test_a_bit_of_the_staple(issued, verdict, tmp_path, place, outcome):
    chain = issued("webpki")
    (tmp_path / "ocsp.der").write_bytes(flipped(chain.server.staple.read_bytes(), place))
    assert outcome in verdict(chain, replace(chain.server, staple=tmp_path / "ocsp.der"))


def test_a_staple_must_be_there(issued, verdict):
    chain = issued("webpki")
    assert "stapled no OCSP response" in verdict(chain, replace(chain.server, staple=None))


def test_a_staple_must_say_good(issued, verdict, tmp_path):
    chain = issued("webpki")
    (tmp_path / "index").write_text("")
    ca = "-CA intermediate-1.pem -rsigner intermediate-1.pem -rkey intermediate-1.key"
    question = "-issuer intermediate-1.pem -cert server.pem -no_nonce -noverify"
    files = f"-index {tmp_path}/index -respout {tmp_path}/unknown.der"
    openssl(f"ocsp {ca} {question} {files}", chain.folder)
    server = replace(chain.server, staple=tmp_path / "unknown.der")
    assert "does not say that the certificate is good" in verdict(chain, server)


COSIGNATURE = S + 11


@pytest.mark.parametrize(
    ("profile", "place", "outcome"),
    [
        ("mtc", None, "accepted"),
        ("mtc", -1000, "a cosignature does not verify"),
        ("mtc", -COSIGNATURE - 1000, "a cosignature does not verify"),
        ("mtc", -COSIGNATURE, "a trusted cosigner's signature is missing"),
        ("mtc", -2 * COSIGNATURE - 100, "a cosignature does not verify"),  # the proof
        ("mtc", b"shard-17", "a cosignature does not verify"),
        ("mtc-landmark", None, "accepted"),
        ("mtc-landmark", -4, "does not lead to the landmark"),
        ("mtc-landmark", -3 - 736, "does not lead to the landmark"),
        ("mtc-landmark", -3 - 736 - 3, "missing or malformed"),  # the subtree's end
        ("mtc-landmark", b"shard-17", "does not lead to the landmark"),
    ],
)
def test_a_bit_of_a_merkle_tree_certificate(issued, verdict, tmp_path, profile, place, outcome):
    chain = issued(profile)
    leaf = blocks(chain.folder / "server.pem")[0]
    assert outcome in verdict(chain, serving(chain, flipped(leaf, place), tmp_path))


def test_a_merkle_tree_certificate_must_name_the_host(issued, verdict):
    chain = issued("mtc")
    client = replace(chain.client, host_name="other.example")
    assert "hostname mismatch" in verdict(chain, client=client)


def test_a_raw_key_must_be_the_trusted_one(issued, verdict):
    chain = issued("raw-key")
    assert verdict(chain) == "accepted"
    assert "not the trusted one" in verdict(chain, issued("raw-key", 1).server)
    assert verdict(chain, certificates="bare") != "accepted"


def test_a_client_that_knows_no_logs_cannot_pass_for_webpki(issued, verdict):
    chain = issued("webpki")
    client = replace(chain.client, trust=chain.folder / "root.pem")
    assert "asked for 2 SCTs, OCSP, but the handshake had OCSP" in verdict(chain, client=client)
