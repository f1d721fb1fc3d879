"""What a parameter set costs on a board, from the programs of measure/."""

import hashlib
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from microcontrollers import Cost, Firmware, FirmwareError, host_program, tool

RESULTS = ("public_key", "signature", "ciphertext", "shared_secret")
Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Footprint:
    costs: dict[str, Cost]  # by task
    files: Files  # as the board left them


def all_sets() -> list[str]:
    """Those of libcrosstls whose engines have a heapless side."""
    engines = Path(__file__).parents[2] / "engines"
    rows = map(str.split, tool(host_program()).decode().splitlines())
    return [name for engine, name in rows if (engines / engine / "fixed").is_dir()]


def _write(files: Files, folder: Path) -> None:
    for name, contents in files.items():
        (folder / name).write_bytes(contents)


def _read(folder: Path) -> Files:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def on_host(name: str, secrets: bytes = b"", **given: bytes) -> Files:
    """The files of measure/host.c, for a key that `secrets` selects, unless they are `given`."""
    drawn = hashlib.shake_128(secrets).digest(512)
    with tempfile.TemporaryDirectory() as path:
        usual = {"seed": drawn[:256], "randomness": drawn[256:], "message": bytes(32)}
        _write(usual | given, Path(path))
        tool(host_program(), name, folder=Path(path))
        return _read(Path(path))


def on_board(firmware: Firmware, files: Files) -> Footprint:
    with tempfile.TemporaryDirectory() as path:
        _write(files, Path(path))
        outcome = firmware.run("measure", Path(path))
        if outcome.status != 0:
            said = outcome.output + outcome.complaints
            raise FirmwareError(f"{firmware.set} failed on {firmware.board.title}:\n{said}")
        return Footprint(outcome.costs(), _read(Path(path)))


def measure(firmware: Firmware, secrets: bytes = b"") -> Footprint:
    """Runs every operation. The board must get the host's bytes."""
    expected = on_host(firmware.set, secrets)
    footprint = on_board(firmware, expected)
    if any(footprint.files.get(name) != expected.get(name) for name in RESULTS):
        where = firmware.board.title
        raise FirmwareError(f"{firmware.set} gives other bytes on {where} than on this host")
    return footprint
