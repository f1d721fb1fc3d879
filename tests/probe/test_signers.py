"""Each side says which provider did its signature work."""

import pytest

CROSS = "CROSSrsdp128fast"


def test_each_key_of_a_mixed_chain_has_its_own_verifier(server, client, issue):
    chain = issue(f"RSA-2048/{CROSS}/Ed25519")
    running = server(chain=chain)
    _, totals = client(running, chain=chain).batch(1)
    assert totals["providers"] == {"signed": None, "verified": ["default", "cross", "default"]}
    assert running.ask("cpu")["providers"] == {"signed": "default", "verified": []}


@pytest.fixture
def twins(tmp_path, build_dir, tool_env):
    """An environment with our provider, and a copy of it that goes by the name `other`."""
    code = (build_dir / "modules/cross.so").read_bytes()
    (tmp_path / "other.so").write_bytes(code.replace(b"provider=cross", b"provider=other"))
    (tmp_path / "openssl.cnf").write_text(
        "openssl_conf = init\n[init]\nproviders = all\n[all]\ndefault = on\ncross = on\n"
        f"other = copy\n[on]\nactivate = 1\n[copy]\nactivate = 1\nmodule = {tmp_path}/other.so\n"
    )
    return tool_env | {"OPENSSL_CONF": str(tmp_path / "openssl.cnf")}


@pytest.mark.parametrize(
    ("query", "provider"),
    [
        ("?provider=cross", "cross"),
        ("?provider=other", "other"),
        ("provider!=other", "cross"),
        ("provider!=cross", "other"),
    ],
)
def test_a_query_picks_the_provider_on_both_sides(server, client, issue, twins, query, provider):
    chain = issue(CROSS, "--client", CROSS)
    both = {"chain": chain, "environment": twins}
    running = server(f"--properties={query}", f"--trust={chain}/root.pem", **both)
    identity = [f"--chain={chain}/client-chain.pem", f"--key={chain}/client.key"]
    _, totals = client(running, f"--properties={query}", *identity, **both).batch(1)
    expected = {"signed": provider, "verified": [provider] * 3}
    assert totals["providers"] == running.ask("cpu")["providers"] == expected


def test_a_resumed_handshake_verifies_nothing(server, client):
    _, totals = client(server("--resume"), "--resume").batch(1)
    assert totals["providers"]["verified"] == []
