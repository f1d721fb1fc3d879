"""Algorithms as people spell them."""

import csv
import re
from pathlib import Path

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.plan.names.known import known_algorithms, post_quantum_half
from crosstls.plan.names.resolve import resolve_algorithms, resolve_groups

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


@pytest.mark.parametrize(
    ("glob", "count", "first"),
    [
        ("mldsa*", 3, "ML-DSA-44"),
        ("MLDSA*", 3, "ML-DSA-44"),
        ("rsa*", 3, "RSA-2048"),
        ("*falcon*", 4, "falcon512"),
        ("*", 85, "Ed25519"),
        ("MLDSA44-*", 4, "MLDSA44-RSA2048-PSS-SHA256"),
        ("mldsa*-*", 18, "MLDSA44-RSA2048-PSS-SHA256"),
        ("p256cross*", 6, "p256_CROSSrsdp128balanced"),
        ("*_falcon512", 2, "p256_falcon512"),
        ("SLH-DSA-*", 12, "SLH-DSA-SHA2-128f"),
        ("*-WITH-*", 12, "SLH-DSA-SHA2-128f-WITH-SHA256"),
    ],
)
def test_a_glob_takes_combinations_only_if_it_asks_for_them(glob, count, first):
    names = resolve_algorithms(glob, KNOWN)
    assert (len(names), names[0]) == (count, first)


def test_every_signature_of_the_provider_is_known_with_its_category(repo):
    tables = [repo / "provider/algorithms.def", repo / "provider/schemes/composite/composite.def"]
    rows = re.findall(r"^ALGORITHM\(([\w-]+), (\d)", "".join(map(Path.read_text, tables)), re.M)
    assert len(rows) > 140
    assert {name: known_algorithms()[name].category for name, _ in rows} == {
        name: int(category) for name, category in rows
    }
    halves = re.findall(r'^ALGORITHM\(([\w-]+),.*, "(\S+) [^"]*"\)', tables[1].read_text(), re.M)
    assert {name: half for name in KNOWN if (half := post_quantum_half(name))} == dict(halves)


def test_groups_go_by_their_other_names_and_by_globs():
    offered = ["X25519", "frodo640aes", "p256_frodo640aes"]
    assert resolve_groups("FrodoKEM-640-AES", offered) == ["frodo640aes"]
    assert resolve_groups("p256_efrodo640aes", offered) == ["p256_frodo640aes"]
    assert resolve_groups("*frodo*", offered) == offered[1:]
    for typed, cause in (("hqc128", "unsafe"), ("BIKE-L1", "provider"), ("frodo1", "unknown")):
        with pytest.raises(CrosstlsError, match=cause):
            resolve_groups(typed, offered)


def test_the_labels_and_categories_are_those_of_the_reference(shared):
    with (shared / "interop/algorithms.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["paper_label"]]
    assert len(rows) > 50
    for row in rows:
        (name,) = resolve_algorithms(row["paper_label"], KNOWN)
        assert [name] == resolve_algorithms(row["name"], KNOWN)
        claimed = 1 if name == "mayo2" else int(row["category"] or 0)  # The reference has 2.
        assert known_algorithms()[name].category == claimed
