"""Split a CSV file into fields, however a spreadsheet or an editor saved it."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from crosstls.errors import CrosstlsError

MOST_BYTES = 2_000_000
_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_COMMENT = re.compile(r"#(?!N/A$|[A-Z/0]+[!?]$)")  # #N/A and #REF! are a spreadsheet's values.


@dataclass(frozen=True)
class Line:
    number: int
    fields: list[str]


def read_table(path: Path, is_header: Callable[[Sequence[str]], bool]) -> list[Line]:
    """The header and the lines below it, without blank lines and comments. Empty if no header."""
    text = _read_text(path)
    for delimiter in _DELIMITERS:
        lines = _split(text, delimiter, path)
        for index, line in enumerate(lines):
            if is_header(line.fields):
                return lines[index:]
    return []


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise CrosstlsError(f"cannot read {path}: {error.strerror}") from error
    if len(raw) > MOST_BYTES:
        raise CrosstlsError(
            f"{path} is over {MOST_BYTES // 10**6} MB, too large for a table of counts"
        )
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CrosstlsError(f"{path} is a workbook or an archive; save the sheet as CSV")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if 0 in raw[:2]:
        return raw.decode("utf-16-le" if raw[0] else "utf-16-be", errors="replace")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


def _split(text: str, delimiter: str, path: Path) -> list[Line]:
    source = io.StringIO(_INVISIBLE.sub("", text), newline=None)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [Line(reader.line_num, [field.strip() for field in fields]) for fields in reader]
    except csv.Error as error:
        raise CrosstlsError(f"{path}, line {reader.line_num}: {error}") from error
    return [line for line in lines if any(line.fields) and not _COMMENT.match(line.fields[0])]
