"""Runs the firmware on the emulated Cortex-M4, and lets tpm2-tools reach it."""

import os
import re
import shlex
import socket
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from microcontrollers import BOARDS, Firmware, FirmwareError

from tpm.driver import DID_VID, MOST_BUS_BYTES, Bus, Driver

HERE = Path(__file__).resolve().parent
BOARD = next(board for board in BOARDS if board.name == "cortex-m4")
RAM_BYTES = 8000
REPORT = re.compile(r"(\d+) bytes of RAM.*\ncode (\w+), transfer (\d+), work (\d+)")


@dataclass(frozen=True)
class Cost:
    """Of one command, from claiming the locality to reading the response."""

    code: int
    ram: int
    transfer: int
    work: int


@contextmanager
def powered(emulators: Path, name: str, costs: list[Cost]) -> Iterator[Bus]:
    """The bus of a TPM for one set. Switching it off adds each command's cost to `costs`."""
    sources = " ".join(f"../research/tpm/firmware/{it.name}" for it in HERE.glob("firmware/*.[ch]"))
    settings = (f"TEST_SOURCES={sources}", f"EXTRA=-Wl,--defsym=__stack=__ram+{RAM_BYTES}")
    firmware = Firmware(BOARD, emulators, name, "fast", "-tpm", settings)
    with tempfile.TemporaryDirectory() as path, ThreadPoolExecutor(1) as pool, ExitStack() as wires:
        folder = Path(path)
        os.mkfifo(folder / "mosi")
        os.mkfifo(folder / "miso")
        # A FIFO opens at once for both directions. The spare end stands in for the emulator's, and
        # closes when that ends, so a board that never starts hangs nobody.
        mosi = wires.enter_context((folder / "mosi").open("r+b", buffering=0))
        spare = (folder / "miso").open("r+b", buffering=0)
        miso = wires.enter_context((folder / "miso").open("rb"))
        running = pool.submit(firmware.run, "test", folder)
        running.add_done_callback(lambda _: spare.close())

        def bus(sent: bytes) -> bytes:
            mosi.write(sent)
            return miso.read(len(sent))

        try:
            Driver(bus).get(DID_VID)
            yield bus
        finally:
            mosi.close()
            outcome = running.result()
            if outcome.status != 0:
                raise FirmwareError(f"the TPM failed:\n{outcome.output}{outcome.complaints}")
    for ram, code, transfer, work in REPORT.findall(outcome.output):
        costs.append(Cost(int(code, 16), int(ram), int(transfer), int(work)))


def _serve(listener: socket.socket, bus: Bus) -> None:
    """One host at a time. A packet is whole transfers, so one that dies leaves none half done."""
    while True:
        try:
            connection, _ = listener.accept()
        except OSError:
            return
        with connection, suppress(ConnectionError):
            while (sent := connection.recv(MOST_BUS_BYTES)) and (received := bus(sent)):
                connection.send(received)


@contextmanager
def bridged(bus: Bus) -> Iterator[dict[str, str]]:
    """An environment in which tpm2-tools use this bus, through a socket in a private folder."""
    with (
        tempfile.TemporaryDirectory() as path,
        socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener,
    ):
        listener.bind(f"{path}/bus")
        listener.listen()
        Thread(target=_serve, args=(listener, bus), daemon=True).start()
        bridge = ["env", f"PYTHONPATH={HERE.parent}", sys.executable, "-SPm", "tpm.bridge"]
        tcti = "cmd:exec " + shlex.join([*bridge, listener.getsockname()])
        try:
            yield os.environ | {"TPM2TOOLS_TCTI": tcti}
        finally:
            listener.shutdown(socket.SHUT_RDWR)
