"""Read a run's folder: run.json, and cells/ID.json.gz for each finished cell."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import read_bytes
from crosstls.results.cell import Cell
from crosstls.results.model import FORMAT, CellResult, Run

RUN_FILE = "run.json"
CELLS_FOLDER = "cells"
MAX_RUN_MIB = 32
# A cell's file may inflate to the larger of these. Real samples shrink less than twentyfold.
MAX_INFLATED_MIB = 32
MAX_INFLATION = 40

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
        if cell_path(folder / CELLS_FOLDER, cell).is_file():
            yield read_cell(folder / CELLS_FOLDER, cell)


def read_cell(folder: Path, cell: Cell) -> CellResult:
    path = cell_path(folder, cell)
    result = read_record(path, CellResult)
    if result.cell != cell:
        other = f"{result.cell.algorithm} at {result.cell.setting}"
        raise CrosstlsError(f"{path} is misplaced: it holds {other:.200}; move it away")
    return result


def cell_path(folder: Path, cell: Cell) -> Path:
    return folder / f"{cell.id}.json.gz"


def read_record(path: Path, model: type[Stored]) -> Stored:
    try:
        fields = json.loads(_content(path))
    except (OSError, EOFError, ValueError, RecursionError, zlib.error) as error:
        raise CrosstlsError(f"cannot read {path}: {error}") from error
    version = fields.get("format") if isinstance(fields, dict) else None
    if not isinstance(version, int):
        raise CrosstlsError(f"{path} is not a crosstls result: it has no format version")
    if version not in range(1, FORMAT + 1):
        raise CrosstlsError(
            f"{path} has format {version}, and this release reads up to {FORMAT}: upgrade crosstls"
        )
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise CrosstlsError(f"{path} is damaged: {key:.100}: {first['msg']:.200}") from error


def _content(path: Path) -> bytes:
    if path.suffix != ".gz":
        return read_bytes(path, MAX_RUN_MIB, "a run's description")
    most = max(MAX_INFLATED_MIB << 20, MAX_INFLATION * path.stat().st_size)
    with gzip.open(path) as file:
        content = file.read(most + 1)
    if len(content) > most:
        raise ValueError(f"it inflates past {most >> 20} MiB, which no samples of its size do")
    return content
