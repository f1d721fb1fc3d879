"""Write a run's folder, so that a crash at any moment leaves it whole and resumable."""

import fcntl
import gzip
import hashlib
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import UNFINISHED, has_files, lock_folder, write_file
from crosstls.results.cell import Cell
from crosstls.results.model import Batch, CellResult, Host, Run
from crosstls.results.reader import CELLS_FOLDER, RUN_FILE, cell_path, load_run, read_cell

PARTIAL_FOLDER = "partial"
DAMAGED_FOLDER = "damaged"

_ELSEWHERE = "choose another folder with --out"


class StoreError(CrosstlsError):
    """The folder cannot take the results."""


def write_record(path: Path, record: Run | CellResult) -> None:
    raw = record.model_dump_json().encode() + b"\n"
    try:
        write_file(path, gzip.compress(raw, 6, mtime=0) if path.suffix == ".gz" else raw)
    except CrosstlsError as error:
        raise StoreError(f"{error}. Fix that, and the same command resumes") from error


def difference(stored: Run, wanted: Run) -> str | None:
    """What keeps `wanted` from going on where `stored` stopped, or None."""
    if keys := [
        key for key in stored.plan if _differs(key, stored.plan[key], wanted.plan.get(key))
    ]:
        return f"a different plan (it differs in {', '.join(keys)})"
    if stored.software != wanted.software:
        parts = [key for key, value in stored.software if value != getattr(wanted.software, key)]
        return f"a different build (it differs in {', '.join(parts)})"
    if not same_machine(stored.host, wanted.host):
        return f"a different machine ({stored.host.cpu}, {stored.host.cores} cores)"
    return None if stored.cells == wanted.cells else "a different plan (it has other cells)"


def _differs(key: str, stored: Any, wanted: Any) -> bool:
    """An earlier release stored fewer keys of a sweep. The cells themselves settle those."""
    if key == "sweeps" and isinstance(stored, list) and len(stored) == len(wanted or ()):
        return any(map(_differs, ["sampling"] * len(stored), stored, wanted))
    if key == "sampling" and isinstance(stored, dict) and isinstance(wanted, dict):
        return stored != {name: wanted.get(name) for name in stored}
    return bool(stored != wanted)


def same_machine(one: Host, other: Host) -> bool:
    """Older runs do not record `cpu_id`."""
    identities = {one.cpu_id, other.cpu_id} - {None}
    return (one.cpu, one.cores) == (other.cpu, other.cores) and len(identities) < 2


class Store:
    """A run's folder, held by this process.

    partial/ keeps the cells in progress, and stays until the run has written its report.
    """

    def __init__(self, folder: Path, run: Run) -> None:
        self.folder = folder
        self.run = run
        self._measured: set[Cell] = set()
        self._earlier: dict[Cell, CellResult] = {}
        self._conditions: dict[str, str] = {}
        for cell in run.cells:
            if (result := self._read(CELLS_FOLDER, cell)) and result.status == "ok":
                self._measured.add(cell)
            elif result := self._read(PARTIAL_FOLDER, cell):
                self._earlier[cell] = result
            self._conditions = _conditions(result) | self._conditions
            if result and result.status == "ok" and result.lacks_offload:
                raise StoreError(
                    f"{folder} was measured on a testbed without segmentation offload, and this "
                    f"one has it. Samples are never mixed: {_ELSEWHERE}"
                )

    def is_measured(self, cell: Cell) -> bool:
        """A cell that failed, or whose file is damaged, is measured again."""
        return cell in self._measured

    def earlier_batches(self, cell: Cell) -> tuple[Batch, ...]:
        return self._earlier[cell].batches if cell in self._earlier else ()

    def keep_partial(self, result: CellResult) -> None:
        self._admit(result)
        write_record(cell_path(self.folder / PARTIAL_FOLDER, result.cell), result)

    def keep(self, result: CellResult) -> None:
        """A failure or a skip replaces no samples, and leaves an earlier run's batches waiting."""
        cell, is_ok = result.cell, result.status == "ok"
        if cell in self._measured and not is_ok:
            return
        self._admit(result)
        write_record(cell_path(self.folder / CELLS_FOLDER, cell), result)
        partial = cell_path(self.folder / PARTIAL_FOLDER, cell)
        if is_ok:
            self._measured.add(cell)
        if cell in self._earlier and not is_ok:
            write_record(partial, self._earlier[cell])
        else:
            partial.unlink(missing_ok=True)

    def finish(self) -> None:
        for leftover in list(self.folder.rglob(f"*{UNFINISHED}")):
            leftover.unlink()
        with suppress(OSError):  # It still has batches of cells that could not go on.
            (self.folder / PARTIAL_FOLDER).rmdir()

    def _admit(self, result: CellResult) -> None:
        for what, now in _conditions(result).items():
            if (before := self._conditions.setdefault(what, now)) != now:
                raise StoreError(
                    f"{self.folder} was measured with the {what} {before}, and this is {now}. "
                    f"Samples are never mixed: restore the {what}, or {_ELSEWHERE}"
                )

    def _read(self, part: str, cell: Cell) -> CellResult | None:
        path = cell_path(self.folder / part, cell)
        try:
            return read_cell(path.parent, cell) if path.exists() else None
        except CrosstlsError:
            # It may be somebody's samples, so it is set aside and not overwritten.
            digest = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
            (self.folder / DAMAGED_FOLDER).mkdir(exist_ok=True)
            path.rename(self.folder / DAMAGED_FOLDER / f"{digest}-{path.name}")
            return None


def _conditions(result: CellResult | None) -> dict[str, str]:
    """What all the samples of a folder must share, beyond the plan, the build and the machine."""
    if result is None or result.status != "ok":
        return {}
    found = {
        "emulator": None if result.emulator == "none" else result.emulator,
        "testbed": result.testbed,
        "keep-awake setting": _kept_awake(result),
        f"{result.cell.server} version": result.software and result.software.server,
    }
    return {what: value for what, value in found.items() if value}


def _kept_awake(result: CellResult) -> str | None:
    """Only a delayed link of a testbed leaves the cores idle for long."""
    if not (result.is_emulated and result.cell.link.delay_ms):
        return None
    return "yes" if result.kept_awake else "no"


@contextmanager
def open_store(folder: Path, run: Run) -> Iterator[Store]:
    """Start `run` in an empty folder, or resume it there. The store's run has the first seed."""
    with _locked(folder):
        if (folder / RUN_FILE).exists():
            stored = load_run(folder)
            if found := difference(stored, run):
                raise StoreError(f"{folder} holds a run of {found}; {_ELSEWHERE}")
            run = stored
        elif has_files(folder):
            raise StoreError(f"{folder} has files but holds no run; {_ELSEWHERE}")
        else:
            write_record(folder / RUN_FILE, run)
        (folder / PARTIAL_FOLDER).mkdir(exist_ok=True)
        yield Store(folder, run)


def default_folder(parent: Path, run: Run) -> Path:
    """The latest folder in which this very run was cut short, or else a new one."""
    stem = re.sub(r"[^\w-]+", "-", run.name).strip("-")[:50] or "run"
    for folder in sorted(parent.glob(f"{stem}-[0-9]*"), reverse=True):
        with suppress(CrosstlsError):
            stored = load_run(folder)
            if difference(stored, run) is None and not _is_complete(folder, stored):
                return folder
    return parent / f"{stem}-{run.started:%Y%m%d-%H%M%S}"


def _is_complete(folder: Path, run: Run) -> bool:
    paths = (cell_path(folder / CELLS_FOLDER, cell) for cell in run.cells)
    return not (folder / PARTIAL_FOLDER).exists() and all(path.exists() for path in paths)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(lock_folder(folder, fcntl.LOCK_EX | fcntl.LOCK_NB))
        except BlockingIOError:
            raise StoreError(f"another run is using {folder}; wait, or {_ELSEWHERE}") from None
        except OSError as error:
            raise StoreError(f"cannot use {folder} as a folder: {error.strerror}") from error
        yield
