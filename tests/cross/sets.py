"""The CROSS team's 18 parameter sets, with the SHA-512 of each one's NIST response file."""

import csv
from pathlib import Path
from types import SimpleNamespace


def _parse(row):
    fields = {key: int(text) if text.isdigit() else text or None for key, text in row.items()}
    return SimpleNamespace(seed_bytes=fields.pop("lambda") // 8, **fields)


_TABLE = Path(__file__).with_name("parameters.csv").read_text().splitlines()
SETS = {row["name"]: _parse(row) for row in csv.DictReader(_TABLE)}
# The vector code is compiled once for each shape, which three sets share.
EACH_SHAPE = [name for name in SETS if name.endswith("balanced" if "rsdpg128" in name else "fast")]
BOTH_FIELDS = ["CROSSrsdpg128fast", "CROSSrsdp128balanced"]  # and both kinds of tree
