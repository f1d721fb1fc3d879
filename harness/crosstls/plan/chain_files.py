"""The user's own chains, which a plan carries as text so that it can go to another host."""

import re
from collections.abc import Iterable
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import decode, expand_home, read_bytes
from crosstls.base.spelling import choices
from crosstls.results.cell import CERTIFICATE_PROFILES

MAX_CHAIN_MIB = 16
CERTIFICATE_LABEL = "(?:TRUSTED |X509 )?CERTIFICATE"

_CERTIFICATE = f"-----BEGIN {CERTIFICATE_LABEL}-----[^-]*(?:-----END {CERTIFICATE_LABEL}-----)?"
_STRAY_END = f"END {CERTIFICATE_LABEL}(?! REQUEST)"
_OTHER_HEADING = r"-----BEGIN [A-Z0-9 ]{1,40}-----"


def read_chain_files(values: Iterable[str], folder: Path) -> dict[str, str]:
    """The text of each value of `certificates` that is no profile."""
    files = (value for value in dict.fromkeys(values) if value not in CERTIFICATE_PROFILES)
    return {typed: _public_part(_read(typed, folder)) for typed in files}


def _read(typed: str, folder: Path) -> str:
    path = folder / expand_home(typed)
    try:
        return decode(read_bytes(path, MAX_CHAIN_MIB, "a certificate chain"))[0]
    except CrosstlsError as error:
        if re.search(r"[./]", typed) or path.exists():
            raise
        hint = choices(typed, CERTIFICATE_PROFILES)
        raise CrosstlsError(f"{typed!r} is neither a profile nor a file; {hint}") from error


def _public_part(text: str) -> str:
    """A private key goes no further than here. Headings stay, to say what a wrong file holds."""
    kept = re.findall(f"{_CERTIFICATE}|{_OTHER_HEADING}|{_STRAY_END}", text.replace("\u00a0", " "))
    return "\n".join(kept) or "?" * bool(text.strip())
