"""From a plan to its cells."""

import pytest

from crosstls.plan import PlanError
from crosstls.plan.cells import expand
from crosstls.plan.names.known import known_algorithms
from harness.plans import NO_DELAY, plan_of

GROUPS = ["MLKEM512", "X25519MLKEM768", "x25519", "secp256r1"]


def cells_of(text):
    return expand(plan_of(text), list(known_algorithms()), GROUPS)


def test_the_defaults_are_those_of_the_paper_on_a_real_path():
    cells = cells_of('algorithms = "ed25519"')
    assert [cell.link.delay_ms for cell in cells] == [0, 2, 20, 120]
    assert {(cell.chain, cell.group) for cell in cells} == {(("Ed25519",) * 3, "MLKEM512")}
    links = {(c.link.mtu, c.link.congestion_control, c.link.initial_window) for c in cells}
    assert links == {(1500, "cubic", 10)}


def test_every_combination_is_a_cell_with_an_id_of_its_own():
    cells = cells_of(
        'ca = ["falcon512", "mldsa44"]\nleaf = ["mldsa44", "p256", "mayo1"]\n'
        'groups = ["ml-kem-512", "P-256"]\ndepth = [2, 4]\npadding = [0, "1 KiB"]\n'
        "[stacks.a]\n[stacks.b]"
    )
    assert len({cell.id for cell in cells}) == len(cells) == 2 * 3 * 2 * 2 * 2 * 2 * 4
    assert ("falcon512",) * 3 + ("ECDSA-P256",) in {cell.chain for cell in cells}
    assert {cell.padding for cell in cells} == {0, 1024}


def test_a_chain_with_slashes_has_its_own_depth_and_may_hold_globs():
    cells = cells_of(f'{NO_DELAY}algorithms = "rsa / ed*"\ndepth = [3, 4]')
    assert [cell.algorithm for cell in cells] == ["RSA-2048/Ed25519", "RSA-2048/Ed448"]


def test_a_name_given_twice_is_measured_twice_but_globs_that_overlap_are_not():
    cells = cells_of(f'{NO_DELAY}algorithms = ["ed*", "*448", "ed25519", "ED-25519"]')
    found = [(cell.algorithm, cell.repeat) for cell in cells]
    assert found == [("Ed25519", 0), ("Ed448", 0), ("Ed25519", 1)]


def test_cells_beside_mutual_tls_also_wait_for_a_reply():
    cells = cells_of(f'{NO_DELAY}algorithms = "ed25519"\nmutual = [false, true]')
    assert [cell.until for cell in cells] == ["first-byte"] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "algorithms: missing; add algorithms"),
        ('ca = "ed25519"', "ca: needs a list `leaf`"),
        ('algorithms = "a//b"', "algorithms: .* ROOT/INTERMEDIATE/LEAF"),
        ('algorithms = "CROSSrsdp128balance"', "algorithms: .* did you mean CROSSrsdp128balanced"),
        ('algorithms = "rainbow*"', "algorithms: no algorithm here matches"),
        ('algorithms = "ed25519"\ngroups = "MLKEM513"', "groups: .* did you mean MLKEM512"),
        ('algorithms = "*/*/*/*/*/*/*/*"', "has [0-9,]+ cells or more, and the limit is 20,000"),
        ('ca = "*"\nleaf = "*"', "has [0-9,]+ cells or more, and the limit is 20,000"),
    ],
)
def test_a_plan_that_names_no_cells_or_too_many_is_refused(text, message):
    with pytest.raises(PlanError, match=rf"plan\.toml: {message}"):
        cells_of(text)
