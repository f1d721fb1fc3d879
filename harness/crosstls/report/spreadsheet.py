"""Records as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Mapping

# A spreadsheet runs a field that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(lines: Iterable[Mapping[str, object]]) -> bytes:
    """The first record's keys are the header."""
    text = io.StringIO()
    writer = csv.writer(text)
    for index, record in enumerate(lines):
        if index == 0:
            writer.writerow(record)
        writer.writerow(map(_field, record.values()))
    return text.getvalue().encode(errors="replace")


def _field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.0f}" if value >= 1e5 else f"{value:.6g}"
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return str(value)
