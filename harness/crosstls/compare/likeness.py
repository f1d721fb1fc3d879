"""Whether two paired columns were measured alike."""

from crosstls.compare.pairing import Pair
from crosstls.report import axes
from crosstls.report.implementations import authors, implementation
from crosstls.report.rows import Row
from crosstls.results import store
from crosstls.results.cell import AXES
from crosstls.results.link import LINK_AXES


def unlike_settings(pair: Pair) -> list[str]:
    """Such as `mtu 1500 against 9000`. A CSV file does not tell its settings."""
    left, right = (column.example for column in pair)
    if left is None or right is None:
        return []
    first, second = _settings(left), _settings(right)
    return [
        f"{key} {_text(first[key])} against {_text(second[key])}"
        for key in first
        if key in second and first[key] != second[key]
    ]


def unlike_code(pair: Pair, algorithm: str) -> str | None:
    """Such as `crosstls avx2 against liboqs 0.13.0`. A newer version is still the same code."""
    if not all(algorithm in column.readings for column in pair):
        return None
    rows = [column.readings[algorithm].row for column in pair]
    if not any(row and row.family == "SPHINCS+" for row in rows) and not all(rows):
        return None
    # The authors' SPHINCS+ is liboqs's. A CSV file tells nothing of the other algorithms' code.
    first, second = (set(authors(row)) if row else {"liboqs"} for row in rows)
    if not first or not second or first == second:
        return None
    return " against ".join(implementation(row) if row else "the paper's liboqs" for row in rows)


def same_machine(pair: Pair) -> bool:
    left, right = (column.example for column in pair)
    if left is None or right is None:
        return False
    return left.host.name == right.host.name and store.same_machine(left.host, right.host)


def _settings(row: Row) -> dict[str, object]:
    cell = row.cell
    found = {name: getattr(cell, name) for name in AXES if name != "repeat"}
    found |= {"depth": cell.depth, "site": row.site}
    if not row.site:
        found |= {name: getattr(cell.link, name) for name in LINK_AXES}
    if row.testbed and not row.site:
        found["segmentation offload"] = not row.lacks_offload
    if row.emulator not in ("", "none"):
        found["emulator"] = axes.EMULATOR.describe(row)
    return found


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value).lower() if isinstance(value, bool) or value is None else str(value) or "none"
