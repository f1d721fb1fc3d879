"""Runs the board against the host. Each function fails unless the two agree."""

import random
import socket
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from microcontrollers import BOARDS, TIMEOUT_S, Cost, Firmware, FirmwareError, Outcome, tool

from crosstls.system.toolchain import locate
from mceliece.library import Key

HERE = Path(__file__).resolve().parent
RECEIVER = "mceliece348864f"
PATIENCE_S = 120


def firmware(emulators: Path, mbedtls: Path | None = None) -> Firmware:
    """The meter, or with `mbedtls` the TLS end. The signer's set brings Keccak to both."""
    sources = [*sorted((HERE / "src").iterdir()), HERE / "mceliece.h", HERE / "board/keccak.c"]
    flags = "-O2 -fno-schedule-insns -fdata-sections -ffreestanding -fbuiltin -DENGINE_FAST=1"
    flags += f" -Imeasure -I../engines/core/include -I{HERE}"
    if mbedtls is None:
        sources.append(HERE / "board/measure.c")
    else:
        sources += [HERE / "tls" / name for name in ("board.c", "exchange.c", "exchange.h")]
        sources.append(mbedtls / "libmbedtls.a")
        flags += f" -I{mbedtls}/include"
    settings = (f"TEST_SOURCES={' '.join(map(str, sources))}", f"EXTRA={flags}")
    variant = "-mceliece-tls" if mbedtls else "-mceliece"
    return Firmware(BOARDS[0], emulators, "SLH-DSA-SHAKE-128f", "fast", variant, settings)


def _cost(task: str, *outcomes: Outcome) -> Cost:
    if any(it.status != 0 for it in outcomes):
        raise FirmwareError("".join(it.output + it.complaints for it in outcomes))
    return outcomes[0].costs()[task]


def encapsulate(meter: Firmware, folder: Path, key: Key, seed: int = 0) -> Cost:
    (folder / "set").write_text(key.name)
    (folder / "public_key").write_bytes(key.public())
    (folder / "randomness").write_bytes(random.Random(seed).randbytes(1 << 16))
    cost = _cost("encapsulate", meter.run("test", folder))
    expected = key.decapsulate((folder / "ciphertext").read_bytes())
    if (folder / "shared_secret").read_bytes() != expected:
        raise FirmwareError("the board's secret is not the host's")
    return cost


def receive(meter: Firmware, folder: Path, seed: bytes = bytes(32)) -> Cost:
    key = Key(RECEIVER, "seed", seed)
    ciphertext, shared = key.encapsulate()
    (folder / "seed").write_bytes(seed)
    (folder / "ciphertext").write_bytes(ciphertext)
    cost = _cost("receive", meter.run("test", folder))
    found = [(folder / name).read_bytes() for name in ("public_key", "shared_secret")]
    if found != [key.public(), shared]:
        raise FirmwareError("the board's key or secret is not the host's")
    return cost


def loopback() -> tuple[socket.socket, socket.socket]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return socket.create_connection(listener.getsockname()), listener.accept()[0]


def enrol(folder: Path) -> None:
    """Makes client/ and server/, with a new signer that the client trusts."""
    for role in ("client", "server"):
        (folder / role).mkdir()
        (folder / role / "name").write_text("device.example")
    tool(locate().build / "bin/mceliece-tls", "keys", folder=folder / "server")
    (folder / "server/trusted").rename(folder / "client/trusted")


@dataclass(frozen=True)
class End:
    process: subprocess.Popen[bytes]
    log: Path

    def outcome(self) -> Outcome:
        try:
            return Outcome(self.process.wait(TIMEOUT_S), self.log.read_text(), "")
        finally:
            self.process.kill()


def start(
    folder: Path, link: socket.socket, board: Firmware | None, patience_s: int = PATIENCE_S
) -> End:
    """Plays the role that `folder` is named after, on the board or the host. Takes over `link`."""
    command: list[str | Path] = [locate().build / "bin/mceliece-tls", folder.name]
    if board is not None:
        emulator, *machine = board.board.emulator
        command = [board.emulators / emulator, *machine, "-kernel", board.program("test")]
        command += ["-nodefaults", "-display", "none", "-icount", "shift=0"]
        command += ["-chardev", "file,id=out,path=log,append=on"]
        command += ["-semihosting-config", "enable=on,chardev=out"]
    for direction in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        link.setsockopt(socket.SOL_SOCKET, direction, struct.pack("ll", patience_s, 0))
    with link, (folder / "log").open("a") as log:
        process = subprocess.Popen(command, cwd=folder, stdin=link.fileno(), stdout=log, stderr=log)
    return End(process, folder / "log")


def connect(board: Firmware, folder: Path, role: str) -> Cost:
    """The board plays `role`, and OpenSSL the other."""
    enrol(folder)
    near, far = loopback()
    other = "client" if role == "server" else "server"
    ends = [start(folder / role, near, board), start(folder / other, far, None)]
    return _cost("connection", *(end.outcome() for end in ends))
