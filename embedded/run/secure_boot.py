"""The secure-boot example: signs an image with `openssl`, and boots it."""

import struct
from dataclasses import dataclass, replace
from pathlib import Path

import host_cross
from microcontrollers import Board, Cost, Firmware, FirmwareError, Outcome, tool

OURS = ("-propquery", "?provider=cross")
STARTED = "boot: accepted\napplication: running\n"
REJECTED = "boot: rejected: the signature does not verify\n"


@dataclass(frozen=True)
class Example:
    """A boot loader of CMakeLists.txt, and how to make its key."""

    program: str
    title: str
    algorithm: str
    key_bytes: int
    options: tuple[str, ...] = ()
    expanded: bool = False


def hss_example(parameters: str, key_bytes: int) -> Example:
    options = ("-pkeyopt", f"parameters:{parameters}", "-pkeyopt", "state:key.state")
    return Example("boot-hss", f"LMS {parameters}", "HSS", key_bytes, options)


CROSS = "CROSSrsdp128balanced"
EXAMPLES = (
    Example("boot-cross", CROSS, CROSS, 77),
    Example("boot-cross-expanded", f"{CROSS}, matrix in flash", CROSS, 77, expanded=True),
    Example("boot-slhdsa", "SLH-DSA-SHA2-128s", "SLH-DSA-SHA2-128s", 32),
    hss_example("H10/W4", 60),
)


@dataclass(frozen=True)
class Flash:
    """What secure-boot/boot.c finds there."""

    public_key: bytes
    matrix: bytes
    signature: bytes
    image: bytes

    def areas(self) -> dict[str, bytes]:
        key_lengths = struct.pack("<II", len(self.public_key), len(self.matrix))
        manifest = struct.pack("<II", len(self.image), len(self.signature))
        return {
            "flash_key": key_lengths + self.public_key + self.matrix,
            "flash_signature": manifest + self.signature,
            "flash_image": self.image,
        }


@dataclass(frozen=True)
class Result:
    cost: Cost
    code_bytes: int
    signature_bytes: int


def build(board: Board, emulators: Path) -> Firmware:
    programs = ["application", "boot-none", *(example.program for example in EXAMPLES)]
    return Firmware.build(board, emulators, programs, shape="rsdp128")


def sign(example: Example, image: bytes, folder: Path) -> Flash:
    """Makes a new key in `folder`, and signs with it."""

    def openssl(command: str, *arguments: str) -> bytes:
        return tool("openssl", command, *OURS, *arguments, folder=folder)

    (folder / "image.bin").write_bytes(image)
    openssl("genpkey", "-algorithm", example.algorithm, *example.options, "-out", "key.pem")
    signature = openssl("pkeyutl", "-sign", "-rawin", "-inkey", "key.pem", "-in", "image.bin")
    # A SubjectPublicKeyInfo ends with the raw key.
    public_key = openssl("pkey", "-in", "key.pem", "-pubout", "-outform", "DER")
    public_key = public_key[-example.key_bytes :]
    matrix = host_cross.expand_matrix(example.algorithm, public_key) if example.expanded else b""
    return Flash(public_key, matrix, signature, image)


def _expect(outcome: Outcome, status: int, text: str, what: str) -> None:
    if outcome.status != status or text not in outcome.output:
        raise FirmwareError(f"{what}. The board said:\n{outcome.output}{outcome.complaints}")


def demonstrate(firmware: Firmware, example: Example, folder: Path) -> Result:
    """Boots the signed image, and then one whose greeting has changed by a bit."""
    flash = sign(example, firmware.flash_contents("application"), folder)
    where = f"{example.title} on {firmware.board.title}"
    genuine = firmware.run(example.program, folder, flash.areas())
    _expect(genuine, 0, STARTED, f"{where} did not start the signed image")
    changed = replace(flash, image=flash.image.replace(b"running", b"Running"))
    forged = firmware.run(example.program, folder, changed.areas())
    _expect(forged, 1, REJECTED, f"{where} did not reject the changed image")

    code = len(firmware.flash_contents(example.program)) - len(firmware.flash_contents("boot-none"))
    return Result(genuine.costs()["verify"], code, len(flash.signature))
