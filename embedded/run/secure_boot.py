"""The secure-boot example: signs an image, and boots it."""

import functools
import re
import struct
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import footprints
from microcontrollers import Board, Firmware, FirmwareError, Outcome, tool

IMAGE_BYTES = 256 * 1024
STARTED = "boot: accepted\napplication: running\n"
REJECTED = "boot: rejected: the signature does not verify\n"


@dataclass(frozen=True)
class Example:
    set: str
    expanded: bool = False

    @property
    def title(self) -> str:
        return f"{self.set}, matrix in flash" if self.expanded else self.set

    @property
    def program(self) -> str:
        return "boot-expanded" if self.expanded else "boot"


EXAMPLES = (
    Example("HSS-H10/W4"),
    Example("XMSS-SHA2_10_256"),
    Example("SLH-DSA-SHA2-128s"),
    Example("SLH-DSA-SHAKE-128s"),
    Example("CROSSrsdp128balanced"),
    Example("CROSSrsdp128balanced", expanded=True),
    Example("ML-DSA-44"),
)


@dataclass(frozen=True)
class Flash:
    """What secure-boot/boot.c finds there."""

    public_key: bytes
    expanded: bytes
    signature: bytes
    image: bytes

    def areas(self) -> dict[str, bytes]:
        key_lengths = struct.pack("<II", len(self.public_key), len(self.expanded))
        manifest = struct.pack("<II", len(self.image), len(self.signature))
        return {
            "flash_key": key_lengths + self.public_key + self.expanded,
            "flash_signature": manifest + self.signature,
            "flash_image": self.image,
        }


@dataclass(frozen=True)
class Figures:
    flash: int
    ram: int
    instructions: int


@functools.cache
def _plain(board: Board, emulators: Path, program: str) -> bytes:
    """A program that is the same for every set."""
    return Firmware(board, emulators, EXAMPLES[0].set, "small").flash_contents(program)


def application(board: Board, emulators: Path) -> bytes:
    return _plain(board, emulators, "application")


def arrays_of(key: Path, *options: str) -> list[bytes]:
    """What `cross-keys array` writes."""
    source = tool("cross-keys", "array", key, *options).decode()
    bodies = re.findall(r"= \{(.*?)\};", source, re.DOTALL)
    return [bytes.fromhex(re.sub("0x|,", "", body)) for body in bodies]


@functools.cache
def sign(example: Example, image: bytes) -> Flash:
    """Always with the same key and randomness, since the count of instructions varies with them."""
    files = footprints.on_host(example.set, message=image)
    expanded = b""
    if example.expanded:
        with tempfile.TemporaryDirectory() as folder:
            key, seed = Path(folder, "key"), f"hexseed:{files['seed'].hex()}"
            tool("openssl", "genpkey", "-algorithm", example.set, "-pkeyopt", seed, "-out", key)
            _, expanded = arrays_of(key, "--expanded")
    return Flash(files["public_key"], expanded, files["signature"], image)


def _expect(outcome: Outcome, status: int, text: str, what: str) -> None:
    if outcome.status != status or text not in outcome.output:
        raise FirmwareError(f"{what}. The board said:\n{outcome.output}{outcome.complaints}")


def demonstrate(board: Board, emulators: Path, example: Example, goal: str) -> Figures:
    """Boots the signed image, and then one whose greeting has changed by a bit."""
    firmware = Firmware(board, emulators, example.set, goal)
    flash = sign(example, application(board, emulators).ljust(IMAGE_BYTES, b"\xff"))
    changed = replace(flash, image=flash.image.replace(b"running", b"Running"))
    where = f"{example.title} on {board.title}"
    with tempfile.TemporaryDirectory() as folder:
        genuine = firmware.run(example.program, Path(folder), flash.areas())
        forged = firmware.run(example.program, Path(folder), changed.areas())
    _expect(genuine, 0, STARTED, f"{where} did not start the signed image")
    _expect(forged, 1, REJECTED, f"{where} did not reject the changed image")

    empty = len(_plain(board, emulators, "boot-none"))
    cost = genuine.costs()["verify"]
    code = len(firmware.flash_contents(example.program)) - empty
    return Figures(code, cost.ram, cost.instructions)
