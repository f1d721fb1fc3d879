"""The standing of algorithms, chains and groups."""

import pytest

from crosstls.plan.names.known import known_algorithms
from crosstls.plan.names.standing import algorithm_standing, cell_standing, group_standing
from crosstls.results import Cell
from crosstls.results.link import LinkProfile


def test_every_known_algorithm_has_a_standing():
    assert "unrated" not in set(map(algorithm_standing, known_algorithms()))


def test_the_weakened_sets_and_their_hybrids():
    uov = {f"OV_{size}{form}" for size in ("Ip", "III", "V") for form in ("", "_pkc", "_pkc_skc")}
    plain = {"mayo2", *uov, *(f"snova{n}" for n in (37172, 2583, 56252, 2455, 2965))}
    hybrids = {name for name in known_algorithms() if name.partition("_")[2] in plain}
    weakened = {name for name in known_algorithms() if algorithm_standing(name) == "weakened"}
    assert (weakened, len(hybrids)) == (plain | hybrids, len(plain))
    assert [known_algorithms()[name].category for name in ("mayo2", "p256_mayo2")] == [1, 1]


@pytest.mark.parametrize(
    ("chain", "axes", "standing"),
    [
        ("ECDSA-P256", {}, "standard"),
        ("HSS-H10W4/SLH-DSA-SHA2-128s/ML-DSA-44", {}, "standard"),
        ("ML-DSA-44/SLH-DSA-SHA2-128s", {}, "draft"),
        ("ML-DSA-44", {"certificates": "mtc"}, "draft"),
        ("ML-DSA-44", {"group": "bikel1"}, "not chosen"),
        ("falcon512/ML-DSA-44", {}, "chosen"),
        ("p256_mldsa44", {}, "experimental"),
        ("mayo1", {}, "superseded"),
        ("CROSSrsdp128small", {}, "not chosen"),
        ("mayo2/mine", {}, "weakened"),
        ("mine", {}, "unrated"),
    ],
)
def test_a_cell_stands_as_its_worst_part(chain, axes, standing):
    assert cell_standing(Cell(chain=chain.split("/"), link=LinkProfile(), **axes)) == standing


@pytest.mark.parametrize(
    ("groups", "standing"),
    [
        ("X25519MLKEM768 SecP384r1MLKEM1024 MLKEM512 x25519 secp256r1 ffdhe2048", "standard"),
        ("x25519_mlkem512 bp384_mlkem768 SecP256r1MLKEM512 MLKEM512X25519", "experimental"),
        ("frodo640aes p256_bikel1", "not chosen"),
        ("mceliece348864", "weakened"),
        ("my-mlkem768", "unrated"),
    ],
)
def test_groups(groups, standing):
    assert set(map(group_standing, groups.split())) == {standing}
