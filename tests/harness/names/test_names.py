"""Algorithms as people spell them."""

import csv

import pytest

from crosstls.plan.names.known import known_algorithms
from crosstls.plan.names.resolve import resolve_algorithms

KNOWN = list(known_algorithms())


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("mldsa44", "ML-DSA-44"),
        ("ml-dsa-44", "ML-DSA-44"),
        ("ML\u2011DSA\u201144", "ML-DSA-44"),
        ("ED-25519", "Ed25519"),
        ("rsa", "RSA-2048"),
        ("P-256", "ECDSA-P256"),
        ("cross-rsdp-128-balanced", "CROSSrsdp128balanced"),
        ("cross-rsdpg-1-s", "CROSSrsdpg128small"),
        ("SPHINCS+-SHAKE-128f-simple", "sphincsshake128fsimple"),
        ("SPHINCS+-SHAKE-128f", "sphincsshake128fsimple"),
        ("Falcon-512", "falconpadded512"),
        ("falcon512", "falcon512"),
    ],
)
def test_a_spelling_means_one_algorithm(typed, name):
    assert resolve_algorithms(typed, KNOWN) == [name]


def test_every_name_and_every_label_means_its_own_algorithm():
    for name, facts in known_algorithms().items():
        assert resolve_algorithms(name.lower(), KNOWN) == [name]
        assert resolve_algorithms(facts.paper_label or name, KNOWN) == [name]


@pytest.mark.parametrize(
    ("glob", "names"),
    [
        ("ml-dsa-*", ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]),
        ("mayo[1-3]", ["mayo1", "mayo2", "mayo3"]),
        ("CROSS-RSDP-?-s", ["CROSSrsdp128small", "CROSSrsdp192small", "CROSSrsdp256small"]),
    ],
)
def test_a_glob_matches_names_or_else_labels(glob, names):
    assert resolve_algorithms(glob, KNOWN) == names


def test_the_labels_and_categories_are_those_of_the_reference(shared):
    with (shared / "interop/algorithms.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["paper_label"]]
    assert len(rows) > 50
    for row in rows:
        (name,) = resolve_algorithms(row["paper_label"], KNOWN)
        assert [name] == resolve_algorithms(row["name"], KNOWN)
        assert known_algorithms()[name].category == int(row["category"] or 0)
