"""Names and the facts that no provider reports. An algorithm works without being listed here."""

import csv
from functools import cache
from importlib import resources

from crosstls.base.spelling import fold
from crosstls.plan.names.stateful import stateful_set
from crosstls.results import Algorithm

NICKNAMES = {"ecdsa": "ECDSA-P256", "p256": "ECDSA-P256", "p384": "ECDSA-P384"}


@cache
def known_rows() -> dict[str, dict[str, str]]:
    """The fields of known.csv that are not empty, by the algorithm's name."""
    table = resources.files(__package__).joinpath("known.csv").read_text(encoding="utf-8")
    rows = csv.DictReader(table.splitlines())
    return {row["name"]: {key: text for key, text in row.items() if text} for row in rows}


@cache
def known_algorithms() -> dict[str, Algorithm]:
    return {name: Algorithm.model_validate(row) for name, row in known_rows().items()}


def known_facts(name: str) -> Algorithm | None:
    return known_algorithms().get(name) or stateful_set(name)


def post_quantum_half(name: str) -> str | None:
    """Of a composite or a hybrid, such as MLDSA44-Ed25519-SHA512 or p256_falcon512."""
    family = known_algorithms()[name].family if name in known_algorithms() else ""
    if family.startswith("Composite"):
        return canonical_name(name.partition("-")[0])
    return canonical_name(name.partition("_")[2]) if family.endswith("hybrid") else None


def canonical_name(spelling: str) -> str | None:
    """Return the known algorithm that `spelling` means, or None.

    The paper's labels win when written exactly: its "Falcon-512" is falconpadded512.
    """
    known = known_algorithms().values()
    for algorithm in known:
        if algorithm.paper_label == spelling.strip():
            return algorithm.name
    if stateful := stateful_set(spelling):
        return stateful.name
    return _folded_names().get(fold(spelling))


@cache
def _folded_names() -> dict[str, str]:
    known = known_algorithms().values()
    labels = {fold(each.paper_label): each.name for each in known if each.paper_label}
    # Only the "simple" SPHINCS+ sets are left, so people drop the word.
    short = {fold(each.name).removesuffix("simple"): each.name for each in known}
    return NICKNAMES | labels | short | {fold(each.name): each.name for each in known}
