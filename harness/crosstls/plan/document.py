"""A plan's file as a TOML table, within limits that keep reading it quick."""

import re
import tomllib
from pathlib import Path
from typing import Any

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import decode, read_bytes
from crosstls.plan.model import PlanError

MAX_PLAN_BYTES = 1 << 20
MAX_NESTING = 16

_MAX_INTEGER_BITS = 4000  # Python refuses to print much larger ones.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*",
    re.DOTALL,
)


def read_toml(origin: str, path: Path) -> dict[str, Any]:
    text = _text(origin, path)
    # tomllib takes time and memory that grow with the square of a key's parts.
    keys = re.split(r"[,=\n]", _STRING_OR_COMMENT.sub("", text))
    if any(key.count(".") >= MAX_NESTING for key in keys):
        raise PlanError(origin, "", f"has a key of over {MAX_NESTING} dotted parts")
    try:
        table = tomllib.loads(text)
        _check_values(origin, "", table, MAX_NESTING)
    except RecursionError:
        raise PlanError(origin, "", "nests lists too deeply") from None
    except ValueError as error:
        raise PlanError(origin, "", f"is not valid TOML: {error}{_place(error, text)}") from None
    return table


def _text(origin: str, path: Path) -> str:
    try:
        text, encoding = decode(read_bytes(path, MAX_PLAN_BYTES >> 20, "a plan"))
    except CrosstlsError as error:
        raise PlanError("", "", str(error)) from None
    # Which 8-bit code page it is cannot be known, and a wrong guess would change a path.
    if not encoding.startswith("utf") and (stray := re.search(r"[^\0-\x7f]", text)):
        line = text.count("\n", 0, stray.start()) + 1
        raise PlanError(origin, f"line {line}", "is not UTF-8; save the file as UTF-8")
    # Text copied from a web page has no-break spaces, which TOML does not take for spaces.
    return re.sub(r"\r\n?", "\n", text).replace("\u00a0", " ")


def _check_values(origin: str, key: str, value: object, levels: int) -> None:
    if levels < 0:
        raise PlanError(origin, key, f"nests too deeply; the limit is {MAX_NESTING} levels")
    if isinstance(value, int) and value.bit_length() > _MAX_INTEGER_BITS:
        raise PlanError(origin, key, "the number is far too large")
    if isinstance(value, dict):
        for name, each in value.items():
            _check_values(origin, name, each, levels - 1)
    elif isinstance(value, list):
        for each in value:
            _check_values(origin, key, each, levels - 1)


def _place(error: ValueError, text: str) -> str:
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
    detail = f" in `{line:.80}`" if line else ""
    if "=" in line and not str(error).startswith("Cannot"):
        detail += '; text and values with a unit need straight quotes, as in delay = "20ms"'
    return detail
