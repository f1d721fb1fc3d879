"""A prediction's folder. It cannot be taken for a run, and only its own files are replaced."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import has_files, read_bytes, write_file
from crosstls.predict.memo import FIGURE_FILE, MARKDOWN_FILE, PAGE_FILE

FORMAT = 2
RECORD_FILE, CELLS_FILE, RANKING_FILE = "prediction.json", "results.csv", "ranking.csv"
CHAIN_FILE = "chain.pem"
ACCURACY_TABLE, ACCURACY_FIGURE = "accuracy.csv", "accuracy.png"

_MEMO_FILES = (MARKDOWN_FILE, FIGURE_FILE, PAGE_FILE)
_TABLES = (CELLS_FILE, RANKING_FILE, ACCURACY_TABLE, ACCURACY_FIGURE)
_MOST_RECORD_MIB = 256


def require_free(folder: Path, *, with_chain: bool) -> None:
    """A folder is free if it is empty, or if a prediction made all that another would replace."""
    if not folder.exists():
        return
    digests = _digests(folder)
    if digests is None:
        if has_files(folder):
            raise CrosstlsError(f"{folder} has files but holds no prediction; give another --out")
        return
    for name in (*_TABLES, *_MEMO_FILES, *[CHAIN_FILE] * with_chain):
        path = folder / name
        if path.exists() and digests.get(name, "") not in (None, _digest(path.read_bytes())):
            raise CrosstlsError(
                f"{path} is not as a prediction wrote it; move it away, or give another --out"
            )


def write(folder: Path, record: Mapping[str, object], contents: Mapping[str, bytes]) -> None:
    """Replace what an earlier prediction left.

    An earlier chain stays, since this prediction may have been made from it.
    """
    require_free(folder, with_chain=CHAIN_FILE in contents)
    digests = {name: own for name, own in (_digests(folder) or {}).items() if name == CHAIN_FILE}
    digests |= {name: _digest(own) for name, own in contents.items()}
    for name in (*_TABLES, *_MEMO_FILES, *{CHAIN_FILE} & contents.keys()):
        (folder / name).unlink(missing_ok=True)
    whole = {"format": FORMAT, "source": "prediction", **record, "files": digests}
    write_file(folder / RECORD_FILE, json.dumps(whole, indent=1).encode())
    for name, content in contents.items():
        write_file(folder / name, content)


def _digests(folder: Path) -> dict[str, str | None] | None:
    """Of the files that the folder's prediction wrote, where known. None if it holds none."""
    path = folder / RECORD_FILE
    try:
        record = json.loads(read_bytes(path, _MOST_RECORD_MIB, "a prediction"))
    except (CrosstlsError, ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or record.get("source") != "prediction":
        return None
    if record.get("format") == 1:
        return dict.fromkeys(_TABLES)
    if record.get("format") != FORMAT:
        raise CrosstlsError(
            f"{path} has format {record.get('format')!r:.20}, and this release reads up to "
            f"{FORMAT}: upgrade crosstls, or give another --out"
        )
    return files if isinstance(files := record.get("files"), dict) else {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
