"""What the provider keeps out of TLS is switched on for the cell that needs it, and no other."""

import pytest

from crosstls.plan import load_plan, override
from crosstls.report.implementations import in_our_provider
from crosstls.schedule import prepare
from harness.plans import measured, received, sent

pytestmark = pytest.mark.usefixtures("namespaces")

COMPOSITE, SLH_DSA = "MLDSA44-ECDSA-P256-SHA256", "SLH-DSA-SHA2-128f"


def test_a_cell_adds_only_its_own_leaf_to_the_hello():
    leaves = ["ML-DSA-44", COMPOSITE, "p256_CROSSrsdpg128fast", "mayo2", SLH_DSA]
    results = measured(f"algorithms = {[*leaves, f'{COMPOSITE}/Ed25519']}")
    plain, *named, only_as_ca = (each.negotiated["hello_bytes"] for each in results)
    assert [size - plain for size in named] == [2, 2, 2, 0]
    assert only_as_ca == plain
    assert [each.signed_by for each in results[:5]] == ["cross"] * 5
    assert results[4].negotiated["signature"] == "slhdsa_sha2_128f"


def test_a_stack_that_trims_the_hello_still_gets_its_leaf():
    (result,) = measured(
        f'algorithms = "{COMPOSITE}"\nmutual = true\nstacks.short.cross.tls_algorithms = "none"'
    )
    assert result.negotiated["client_signed_by"] == "cross"


def test_a_pkcs1_composite_is_only_a_ca():
    name = "MLDSA44-RSA2048-PKCS15-SHA256"
    plan = override(load_plan("default"), "algorithms", [name, f"{name}/Ed25519"], "--algs")
    skipped = prepare(plan).skipped
    assert {each.cell.leaf for each in skipped} == {name}
    assert "can only be a CA" in skipped[0].reason


def test_a_group_goes_by_its_earlier_name_too():
    (result,) = measured('algorithms = "Ed25519"\ngroups = "x25519_mlkem512"')
    assert result.negotiated["group"] == "MLKEM512X25519"


def test_the_providers_groups_need_only_their_name():
    plain, frodo = measured('algorithms = "Ed25519"\ngroups = ["X25519", "FrodoKEM-640-AES"]')
    assert sent(frodo) - sent(plain) == pytest.approx(9616 - 32, abs=16)
    assert received(frodo) - received(plain) == pytest.approx(9720 - 32, abs=16)


def test_stateful_cas_sign_every_kind_of_chain():
    chain = "HSS-H5W2-H5W2/XMSSMT-SHA2_20_4_192/Ed25519"
    results = measured(f'algorithms = "{chain}"\ncertificates = ["bare", "webpki", "mtc"]')
    assert results[0].negotiated["chain"] == ["HSS", "XMSSMT", "ED25519"]
    assert [each.negotiated["evidence"] for each in results] == ["none", "2 SCTs", "2 cosignatures"]


@pytest.mark.slow
def test_quic_is_switched_too():
    results = measured(f'algorithms = ["{COMPOSITE}", "Ed25519/{SLH_DSA}"]\ntransport = "quic"')
    assert [each.signed_by for each in results] == ["cross"] * 2


@pytest.mark.slow
def test_every_slh_dsa_set_is_a_leaf():
    results = measured('ca = "Ed25519"\nleaf = "SLH-DSA-*"')
    assert len({each.negotiated["signature"] for each in results}) == 12
    assert {(each.signed_by, each.verified_by[-1]) for each in results} == {("cross", "cross")}


@pytest.mark.slow
@pytest.mark.parametrize("server", ["nginx", "s_server"])
def test_other_servers_are_switched_too(server, stock_prefix, monkeypatch):
    monkeypatch.setenv("CROSSTLS_NGINX", f"{stock_prefix}/bin/nginx")
    measured(
        f'algorithms = ["{COMPOSITE}", "HSS-H5W2/{SLH_DSA}"]\n'
        f'server = "{server}"\ngroups = "x25519_bikel1"'
    )


@pytest.mark.parametrize(("plan", "author"), [("paper", "liboqs"), ("default", "crosstls")])
def test_only_the_paper_keeps_the_stock_sphincs(plan, author):
    short = override(load_plan(plan), "algorithms", ["Ed25519"], "--algs")
    software = prepare(short).run.software
    assert in_our_provider("SPHINCS+", software).startswith(author)
    assert in_our_provider("CROSS", software).startswith("crosstls")
