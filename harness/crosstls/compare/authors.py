"""Read a CSV file in the authors' format: `cat,sig,0ms,2ms,...`, with counts from `s_time`."""

import csv
import io
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import decode, read_bytes
from crosstls.base.quantities import milliseconds
from crosstls.base.spelling import fold
from crosstls.compare.side import Column, Reading, Side
from crosstls.plan.names.known import canonical_name, known_algorithms
from crosstls.stats import Estimate

SECONDS = 10.5
"""`s_time -time 10` counts whole seconds, so it runs for 10 to 11."""

MOST_MIB = 2
_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile("[\ufeff\u200b\x1a\x00]")
_COMMENT = re.compile(r"#(?!N/A$|[A-Z/0]+[!?]$)")  # #N/A and #REF! are a spreadsheet's values.
_NAME_HEADINGS = {"sig", "signature", "algorithm", "alg", "scheme"}
_CATEGORY_HEADINGS = {"cat", "category"}
_MISSING = {"", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none"}
_SUMMARIES = {"total", "totals", "sum", "grandtotal", "mean", "average"}
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'\u2019\s])\d{3}(\1\d{3})*")
_ZERO_FRACTION = re.compile(r"[.,]0{1,2}$")

# The authors' file of real networks reuses the headings of the emulated delays.
_AWS_SITES = {0.0: "Paris", 2.0: "Frankfurt", 20.0: "N. California"}
_AWS_ED25519_COUNTS = [3319, 571, 37]


@dataclass(frozen=True)
class Line:
    number: int
    fields: list[str]

    def at(self, index: int | None) -> str:
        return self.fields[index] if index is not None and index < len(self.fields) else ""

    def find(self, headings: Collection[str]) -> int | None:
        return next((i for i, text in enumerate(self.fields) if fold(text) in headings), None)


def from_csv(path: Path) -> Side:
    header, *body = _read_table(path)
    if "handshakes_per_s" in header.fields:
        raise CrosstlsError(f"{path} is a run's own table; give the run's folder instead")
    named = _named_lines(path, header, body)
    columns, notes = [], []
    for index, heading in enumerate(header.fields):
        if not heading or fold(heading) in _NAME_HEADINGS | _CATEGORY_HEADINGS:
            continue
        if _delay(heading) is None and not _holds_counts(named, index):
            notes.append(f"{path.name}: the column {heading!r} holds no counts, and is left out.")
        elif (column := _column(path, header, index, named)).readings:
            columns.append(column)
    _check_columns(path, columns)
    if _is_aws_file(columns):
        columns = [Column(_AWS_SITES[c.delay_ms or 0], None, c.readings) for c in columns]
        notes.append(
            f"{path.name} holds the authors' AWS data: its columns 0ms, 2ms and 20ms are the "
            "sites Paris, Frankfurt and N. California."
        )
    return Side(path.name, columns, notes)


def _read_table(path: Path) -> list[Line]:
    """The header and the lines below it, however a spreadsheet or an editor saved them."""
    raw = read_bytes(path, MOST_MIB, "a table of counts")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CrosstlsError(f"{path} is a workbook or an archive; save the sheet as CSV")
    text = _INVISIBLE.sub("", decode(raw)[0])
    for delimiter in _DELIMITERS:
        lines = _split(text, delimiter, path)
        for index, line in enumerate(lines):
            if len(line.fields) > 1 and line.find(_NAME_HEADINGS) is not None:
                return lines[index:]
    raise CrosstlsError(
        f"{path} has no header like cat,sig,0ms,2ms,20ms,120ms; give such a file, "
        "or the folder of a run"
    )


def _split(text: str, delimiter: str, path: Path) -> list[Line]:
    """Without blank lines and comments."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [Line(reader.line_num, [field.strip() for field in fields]) for fields in reader]
    except csv.Error as error:
        raise CrosstlsError(f"{path}, line {reader.line_num}: {error}") from error
    return [line for line in lines if any(line.fields) and not _COMMENT.match(line.fields[0])]


def _named_lines(path: Path, header: Line, body: Sequence[Line]) -> dict[str, Line]:
    """The lines by algorithm, without units, totals, footnotes and repeats of the header."""
    named: dict[str, Line] = {}
    for line in body:
        filled = [field for field in line.fields if field]
        if len(filled) == 1 or fold(filled[0]) in _SUMMARIES or line.fields == header.fields:
            continue
        where = f"{path}, line {line.number}"
        label = line.at(header.find(_NAME_HEADINGS))
        if fold(label) in _MISSING and not any(map(_count, filled)):
            continue
        if not label:
            raise CrosstlsError(f"{where}: no algorithm is named")
        if any(line.fields[len(header.fields) :]):
            raise CrosstlsError(
                f"{where}: {len(line.fields)} fields under {len(header.fields)} headings; "
                "write counts without thousands separators"
            )
        name = canonical_name(label) or label
        if name in named and named[name].fields != line.fields:
            raise CrosstlsError(f"{where}: {label} is on line {named[name].number} too; keep one")
        named[name] = line
    return named


def _delay(heading: str) -> float | None:
    try:
        return milliseconds(re.sub(r"(?i)delay|[()\[\]_]", " ", heading).replace(",", ".").strip())
    except ValueError:
        return None


def _count(text: str) -> int | None:
    """Counts are whole, so 1.234 and 1,234 can only be a thousand and more."""
    text = _ZERO_FRACTION.sub("", text.lstrip("'+"))
    if _GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    return int(text) if text.isdecimal() and len(text) < 16 else None


def _holds_counts(named: dict[str, Line], index: int) -> bool:
    return any(_count(line.at(index)) is not None for line in named.values())


def _column(path: Path, header: Line, index: int, named: dict[str, Line]) -> Column:
    heading = header.fields[index]
    delay = _delay(heading)
    category_at = header.find(_CATEGORY_HEADINGS)
    column = Column(heading if delay is None else f"{delay:g} ms", delay)
    for name, line in named.items():
        text = line.at(index)
        count = 0 if text.casefold() in _MISSING else _count(text)
        if count is None:
            raise CrosstlsError(
                f"{path}, line {line.number}: {text!r} under {heading} is not a count; write the "
                "whole number of handshakes in 10 seconds, or nothing"
            )
        known = known_algorithms().get(name)
        category = known.category if known else _count(line.at(category_at))
        if count:  # The authors write 0 for what they did not measure.
            column.readings[name] = Reading(_rate(count), category)
    return column


def _rate(count: int) -> Estimate:
    """The interval is that of counting: half a second, and half a handshake."""
    return Estimate(count / SECONDS, math.hypot(0.5 / SECONDS, 0.5 / count))


def _check_columns(path: Path, columns: Sequence[Column]) -> None:
    if not columns:
        raise CrosstlsError(f"{path} has a header but no counts")
    labels = [column.label for column in columns]
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise CrosstlsError(f"{path} has two columns for {twice[0]}; keep one")


def _is_aws_file(columns: Sequence[Column]) -> bool:
    """Known by its counts for Ed25519. A user's own file may well have the same name."""
    if any(column.delay_ms not in _AWS_SITES for column in columns):
        return False
    ed25519 = [column.readings.get("Ed25519") for column in columns]
    counts = sorted((round(each.rate.value * SECONDS) for each in ed25519 if each), reverse=True)
    return counts == _AWS_ED25519_COUNTS
