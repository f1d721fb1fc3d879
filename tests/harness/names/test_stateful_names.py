"""Names that carry a stateful scheme's parameters."""

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.plan.cells import expand
from crosstls.plan.names.resolve import resolve_algorithms
from crosstls.plan.names.stateful import stateful_set
from harness.plans import NO_DELAY, plan_of


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("hss", "HSS-H10W4-H10W4"),
        ("XMSS^MT", "XMSSMT-SHA2_20_2_256"),
        ("lms-h5w8", "HSS-H5W8"),
        ("HSS:SHA256:H10/W4, H5/W8", "HSS-H10W4-H5W8"),
        ("hss_shake256_192_h25_w1", "HSS-SHAKE256-192-H25W1"),
        ("hss-sha256192h5w4h10w1", "HSS-SHA256-192-H5W4-H10W1"),
        ("HSS\u2013H10W4\u00a0H5W8", "HSS-H10W4-H5W8"),
        ("xmss-sha210256", "XMSS-SHA2_10_256"),
        ("XMSS-MT shake2566012192", "XMSSMT-SHAKE256_60_12_192"),
        ("xmss-shake256_16_192", "XMSS-SHAKE256_16_192"),
        ("XMSSMT-SHAKE_60/12_256", "XMSSMT-SHAKE_60_12_256"),
    ],
)
def test_a_spelling_means_one_set(typed, name):
    assert resolve_algorithms(typed, []) == resolve_algorithms(name, []) == [name]


@pytest.mark.parametrize(
    "typed",
    [
        *("HSS-H6W4", "HSS-H5W3", "HSS-H5", "HSS-192-H5W4", "HSS" + "-H5W8" * 9),
        *("XMSS-SHA2_12_256", "XMSS-SHAKE_10_192", "XMSS-SHA2_20_2_256", "XMSSMT-SHA2_20_3_256"),
    ],
)
def test_wrong_parameters_get_the_rule(typed):
    with pytest.raises(CrosstlsError, match=r"unknown set .*; .*(HSS|LMS|XMSS|Winternitz)"):
        resolve_algorithms(typed, [])


@pytest.mark.parametrize("form", ['"{}"', '["{}"]'])
def test_the_providers_punctuation_parts_no_chain(form):
    typed = form.format("HSS:H10/W4,H5/W8/XMSSMT-SHA2_20/2_256/Ed25519")
    (cell,) = expand(plan_of(f"{NO_DELAY}algorithms = {typed}"), ["Ed25519"], ["MLKEM512"])
    assert cell.chain == ("HSS-H10W4-H5W8", "XMSSMT-SHA2_20_2_256", "Ed25519")


def test_a_plug_in_cannot_pass_for_a_stateful_scheme():
    scheme = 'XMSS-mine = { public_key = 68, signature = 2500, sign = "1ms", verify = "1ms" }'
    with pytest.raises(CrosstlsError, match="already means XMSS; try my-XMSS-mine"):
        plan_of(f'algorithms = "Ed25519"\n[schemes]\n{scheme}')


@pytest.mark.parametrize(
    ("name", "category", "public_key", "signature"),
    [
        # tests/certs/test_stateful.py checks such sizes against real keys.
        ("HSS-H5W8-H5W8", 5, 60, 2644),
        ("HSS-H10W4-H5W8", 5, 60, 3860),
        ("XMSS-SHA2_10_256", 5, 68, 2500),
        ("XMSS-SHA2_20_512", 5, 132, 9732),
        ("XMSSMT-SHAKE_60_12_256", 1, 68, 27_688),
    ],
)
def test_the_sizes_follow_from_the_name(name, category, public_key, signature):
    facts = stateful_set(name)
    assert (facts.category, facts.public_key_bytes, facts.signature_bytes) == (
        category,
        public_key,
        signature,
    )
