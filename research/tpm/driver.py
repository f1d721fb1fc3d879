"""The host's use of the registers of firmware/registers.c."""

from collections.abc import Callable

from tpm.messages import TpmError

LOCALITY_0 = 0xD40000
ACCESS, STS, DATA_FIFO, DID_VID = 0x000, 0x018, 0x024, 0xF00
STREAM_STS, STREAMSIZE, IOSTREAM = 0xF90, 0xF94, 0xF98
REQUEST_USE, ACTIVE_LOCALITY = 1 << 1, 1 << 5
RETRY, EXPECT, DATA_AVAIL, GO, COMMAND_READY, CANCEL = (1 << bit for bit in (1, 3, 4, 5, 6, 24))
OFFERS, ASKS = 1, 2
TRANSFER_BYTES = 64
MOST_BUS_BYTES = 4096  # in one call of a bus, which is more than any burst needs

Bus = Callable[[bytes], bytes]  # Clocks whole SPI transfers out, and as many bytes in.


class Driver:
    def __init__(self, bus: Bus) -> None:
        self.bus = bus

    def _move(self, reads: bool, register: int, data: bytes) -> bytes:
        """This TPM asks for no wait states, so the transfers of a burst go together."""
        address = (LOCALITY_0 + register).to_bytes(3)
        pieces = (data[at : at + TRANSFER_BYTES] for at in range(0, len(data), TRANSFER_BYTES))
        sent = b"".join(bytes([reads << 7 | len(it) - 1]) + address + it for it in pieces)
        received = self.bus(sent)
        if len(received) != len(sent):
            raise TpmError("the TPM is off")
        step = 4 + TRANSFER_BYTES
        return b"".join(received[at + 4 : at + step] for at in range(0, len(sent), step))

    def read(self, register: int, length: int) -> bytes:
        return self._move(True, register, bytes(length))

    def write(self, register: int, data: bytes) -> None:
        self._move(False, register, data)

    def get(self, register: int) -> int:
        return int.from_bytes(self.read(register, 4), "little")

    def signal(self, bit: int) -> None:
        self.write(STS, bit.to_bytes(4, "little"))

    def _burst(self) -> int:
        return self.get(STS) >> 8 & 0xFFFF

    def start(self, command: bytes) -> None:
        """Aborts whatever an earlier host left unfinished."""
        self.write(ACCESS, bytes([REQUEST_USE]))
        self.signal(COMMAND_READY)
        while command:
            burst = self._burst()
            self.write(DATA_FIFO, command[:burst])
            command = command[burst:]
        self.signal(GO)

    def finish(self, incoming: bytes = b"") -> tuple[bytes, bytes]:
        """Serves the stream. Returns the response, and bytes that are void if that is an error."""
        outgoing = b""
        while not self.get(STS) & DATA_AVAIL:
            direction, count = self.get(STREAM_STS), self.get(STREAMSIZE)
            if direction == OFFERS:
                outgoing += self.read(IOSTREAM, count)
            elif direction != ASKS:
                raise TpmError("the TPM is running no command")
            elif len(incoming) < count:
                self.signal(CANCEL)
            else:
                self.write(IOSTREAM, incoming[:count])
                incoming = incoming[count:]
        if incoming:
            self.write(IOSTREAM, incoming[:1])  # The TPM must know, or its verdict is on a prefix.
        response = self.read(DATA_FIFO, self._burst())
        self.signal(COMMAND_READY)
        return response, outgoing

    def run(self, command: bytes, incoming: bytes = b"") -> tuple[bytes, bytes]:
        self.start(command)
        return self.finish(incoming)
