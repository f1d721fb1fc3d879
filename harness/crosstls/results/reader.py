"""Read a run's folder: run.json, and cells/ID.json.gz for each finished cell."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from crosstls.base.errors import CrosstlsError
from crosstls.results.cell import Cell
from crosstls.results.model import FORMAT, CellResult, Run

RUN_FILE = "run.json"
CELLS_FOLDER = "cells"

Stored = TypeVar("Stored", Run, CellResult)


def load_run(folder: Path) -> Run:
    path = folder / RUN_FILE
    if not path.is_file():
        raise CrosstlsError(f"{folder} holds no run: it has no {RUN_FILE}")
    return read_record(path, Run)


def iter_results(folder: Path, run: Run) -> Iterator[CellResult]:
    """Yield the finished cells one at a time, in the plan's order.

    An interrupted run has fewer results than cells.
    """
    for cell in run.cells:
        path = cell_path(folder / CELLS_FOLDER, cell)
        if path.is_file():
            yield read_record(path, CellResult)


def cell_path(folder: Path, cell: Cell) -> Path:
    return folder / f"{cell.id}.json.gz"


def read_record(path: Path, model: type[Stored]) -> Stored:
    try:
        raw = path.read_bytes()
        fields = json.loads(gzip.decompress(raw) if path.suffix == ".gz" else raw)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise CrosstlsError(f"cannot read {path}: {error}") from error
    version = fields.get("format") if isinstance(fields, dict) else None
    if not isinstance(version, int):
        raise CrosstlsError(f"{path} is not a crosstls result: it has no format version")
    if version > FORMAT:
        raise CrosstlsError(
            f"{path} has format {version}, and this release reads up to {FORMAT}: upgrade crosstls"
        )
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise CrosstlsError(f"{path} is damaged: {key}: {first['msg']}") from error
