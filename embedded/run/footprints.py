"""What each parameter set costs on a board, from the programs of measure/."""

import hashlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import host_cross
from microcontrollers import Board, Cost, Firmware, FirmwareError, tool

SLH_DSA = tuple(
    f"SLH-DSA-{function}-{bits}{kind}"
    for function in ("SHA2", "SHAKE")
    for bits in (128, 192, 256)
    for kind in "sf"
)


@dataclass(frozen=True)
class Footprint:
    answers: bytes
    costs: dict[str, Cost]  # by task, in the last record
    residues: dict[str, bytes]


def all_sets() -> list[str]:
    return [*host_cross.sets(), *SLH_DSA]


def program_for(name: str) -> str:
    return "measure-slhdsa" if name in SLH_DSA else "measure-cross"


def build(board: Board, emulators: Path, names: list[str]) -> Firmware:
    return Firmware.build(board, emulators, sorted(set(map(program_for, names))))


def ask(firmware: Firmware, name: str, questions: bytes) -> Footprint:
    """`questions` are records, as measure/main.c describes them."""
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        (folder / "questions").write_bytes(name.encode().ljust(32, b"\0") + questions)
        outcome = firmware.run(program_for(name), folder)
        if outcome.status != 0:
            said = outcome.output + outcome.complaints
            raise FirmwareError(f"{name} failed on {firmware.board.title}:\n{said}")
        costs = outcome.costs()
        residues = {task: (folder / task).read_bytes() for task in costs}
        return Footprint((folder / "answers").read_bytes(), costs, residues)


def _openssl_answer(name: str, seed: bytes, randomness: bytes, message: bytes) -> bytes:
    """From OpenSSL's own SLH-DSA."""
    with tempfile.TemporaryDirectory() as path:

        def openssl(command: str, *arguments: str) -> bytes:
            theirs = ("-provider", "default", "-propquery", "provider=default")
            return tool("openssl", command, *theirs, *arguments, folder=Path(path))

        Path(path, "message").write_bytes(message)
        openssl("genpkey", "-algorithm", name, "-pkeyopt", f"hexseed:{seed.hex()}", "-out", "key")
        public_key = openssl("pkey", "-in", "key", "-pubout", "-outform", "DER")
        entropy = ("-pkeyopt", f"hextest-entropy:{randomness.hex()}")
        signature = openssl("pkeyutl", "-sign", "-inkey", "key", "-in", "message", *entropy)
        return public_key[-2 * len(randomness) :] + signature


def measure(firmware: Firmware, name: str, secrets: bytes = b"") -> Footprint:
    """Signs 32 bytes with a key that `secrets` selects. The host must get the same bytes."""
    on_host: Callable[[str, bytes, bytes, bytes], bytes]
    if name in SLH_DSA:
        n = int(name[-4:-1]) // 8
        lengths, on_host = (3 * n, n), _openssl_answer
    else:
        found = host_cross.sets()[name]
        lengths, on_host = (found.private_key_bytes, found.randomness_bytes), host_cross.answer
    drawn = hashlib.shake_128(secrets).digest(sum(lengths))
    seed, randomness, message = drawn[: lengths[0]], drawn[lengths[0] :], bytes(32)
    footprint = ask(firmware, name, drawn + len(message).to_bytes(2, "little") + message)
    if footprint.answers != on_host(name, seed, randomness, message):
        raise FirmwareError(f"{name} gives other bytes on {firmware.board.title} than on this host")
    return footprint
