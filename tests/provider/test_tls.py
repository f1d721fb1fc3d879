"""Handshakes, and what a ClientHello offers."""

import pytest

from provider.support import (
    OTHER_SCHEMES,
    QUICK,
    TLS_SETS,
    assert_signed_by,
    manual_block,
    served_from,
    signatures_offered,
    tiered,
)


@pytest.fixture
def chain_of(base, built):
    """Only our patched OpenSSL takes a chain over 100 KiB. For others, one CA is of a small set."""

    def chain_of(root, intermediate, leaf):
        fits = base.program == built.program or "rsdp256" not in intermediate
        return f"{root}/{intermediate if fits else QUICK}/{leaf}"

    return chain_of


@pytest.mark.parametrize("name", tiered(TLS_SETS))
def test_each_set_signs_a_handshake_that_the_other_engine_accepts(
    plain, repo, tmp_path, chain_of, name
):
    liboqs = plain.configured("engine = liboqs", tmp_path / "liboqs.cnf")
    plain.issue(repo, chain_of(name, name, name), "chain")
    for server, client in (plain, plain), (plain, liboqs), (liboqs, plain):
        done = server.handshake(served_from("chain"), "-CAfile chain/root.pem", client)
        assert_signed_by(done, name)
        assert "depth=2 CN=crosstls root" in done.stderr


@pytest.mark.parametrize("name", OTHER_SCHEMES)
def test_other_schemes_sign_handshakes(plain, repo, name):
    if not plain.has(name):
        pytest.skip(f"this liboqs has no {name}")
    plain = plain.configured(f"tls_algorithms = {name}")
    plain.issue(repo, name, "chain")
    assert_signed_by(plain.handshake(served_from("chain"), "-CAfile chain/root.pem"), name)


def test_async_jobs_have_stack_enough(plain, repo, chain_of, engine):
    """OpenSSL runs these on stacks of 32 KiB."""
    openssl = plain.configured(f"engine = {engine}")
    openssl.issue(repo, chain_of(*["CROSSrsdp256small"] * 3), "chain")
    done = openssl.handshake(f"{served_from('chain')} -async", "-CAfile chain/root.pem -async")
    assert_signed_by(done, "CROSSrsdp256small")


def test_the_largest_set_is_a_ca_only(plain, repo, chain_of):
    assert [name for name in plain.tls_algorithms() if name.startswith("CROSS")] == TLS_SETS
    plain.issue(repo, chain_of("CROSSrsdp256fast", "CROSSrsdp256fast", QUICK), "chain")
    assert_signed_by(plain.handshake(served_from("chain"), "-CAfile chain/root.pem"), QUICK)


def test_an_unrelated_root_is_refused(plain, repo):
    for folder in "chain", "other":
        plain.issue(repo, QUICK, folder)
    done = plain.handshake(served_from("chain"), "-CAfile other/root.pem")
    assert done.returncode != 0
    assert "certificate verify failed" in done.stderr


@pytest.mark.parametrize("first", ["cross", "ecdsa"])
def test_a_server_with_two_certificates_prefers_cross(plain, repo, tmp_path, first):
    name = "CROSSrsdp128balanced"
    plain.issue(repo, name, "cross")
    plain.issue(repo, "ECDSA-P256", "ecdsa")
    roots = "".join((tmp_path / chain / "root.pem").read_text() for chain in ("cross", "ecdsa"))
    (tmp_path / "roots.pem").write_text(roots)
    second = served_from("ecdsa" if first == "cross" else "cross").replace(" -", " -d")
    options = f"{served_from(first)} -d{second[1:]}"
    settings = manual_block(repo, "# openssl.cnf") + manual_block(repo, "# Prefer CROSS")
    (tmp_path / "server.cnf").write_text(settings)
    server = plain.changed(OPENSSL_CONF="server.cnf")
    unaware = plain.changed(OPENSSL_CONF="/dev/null")

    assert_signed_by(server.handshake(options, "-CAfile roots.pem", plain), name)
    done = server.handshake(options, "-CAfile roots.pem", unaware)
    assert_signed_by(done, "ecdsa_secp256r1_sha256")


@pytest.fixture
def offered(plain, repo):
    """The private-use code points in a client's hello, and its result against a default server."""
    plain.issue(repo, QUICK, "chain")

    def connect(client):
        done = plain.handshake(served_from("chain"), "-CAfile chain/root.pem -trace", client)
        return [point for point in signatures_offered(done) if point >= "fe00"], done

    return connect


def test_a_setting_trims_the_client_hello(plain, offered, tmp_path):
    def trimmed(names):
        return offered(plain.configured(f"tls_algorithms = {names}", tmp_path / "trimmed.cnf"))

    assert trimmed("CROSS*")[0] == [
        f"{point:x}" for point in [*range(0xFF53, 0xFF59), 0xFFC7, *range(0xFF59, 0xFF63)]
    ]
    points, done = trimmed("crossrsdp128balanced, CROSSrsdpg128*:falcon512")
    assert points == ["ff53", "ff5a", "ff5b", "ff5c", "fed7"]
    assert_signed_by(done, QUICK)
    points, done = trimmed("none")
    assert points == []
    assert done.returncode != 0


@pytest.mark.parametrize("value", ["65000", "0xFDE8"])
def test_the_environment_overrides_a_code_point(plain, offered, value):
    moved = plain.changed(OQS_CODEPOINT_CROSSRSDPG128FAST=value)
    points, done = offered(moved)
    assert "(0xfde8)" in done.stdout
    assert "ff5b" not in points
    assert done.returncode != 0
    assert_signed_by(moved.handshake(served_from("chain"), "-CAfile chain/root.pem"), QUICK)
