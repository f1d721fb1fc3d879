"""Split a CSV file into fields, however a spreadsheet or an editor saved it."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import decode, read_bytes

MOST_MIB = 2
_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile("[\ufeff\u200b\x1a\x00]")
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
    raw = read_bytes(path, MOST_MIB, "a table of counts")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CrosstlsError(f"{path} is a workbook or an archive; save the sheet as CSV")
    return decode(raw)[0]


def _split(text: str, delimiter: str, path: Path) -> list[Line]:
    source = io.StringIO(_INVISIBLE.sub("", text), newline=None)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [Line(reader.line_num, [field.strip() for field in fields]) for fields in reader]
    except csv.Error as error:
        raise CrosstlsError(f"{path}, line {reader.line_num}: {error}") from error
    return [line for line in lines if any(line.fields) and not _COMMENT.match(line.fields[0])]
