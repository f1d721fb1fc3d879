"""What tpm2-tools start as their `cmd` TCTI: commands on standard input, responses on its output.

No TCTI knows the stream, so a signature goes to, or comes from, the file that TPM_STREAM names.
"""

import os
import socket
import sys
from pathlib import Path

from tpm.driver import MOST_BUS_BYTES, Driver
from tpm.messages import HEADER, Command, Response, TpmError, body_of, code_of, packed

MOST_STREAM_BYTES = 1 << 16  # more than any signature


def stream_file() -> Path:
    if not os.environ.get("TPM_STREAM"):
        raise TpmError("set TPM_STREAM to the name of the signature's file")
    return Path(os.environ["TPM_STREAM"])


def answer(driver: Driver, command: bytes) -> bytes:
    incoming = b""
    if code_of(command) == Command.VERIFY:
        with stream_file().open("rb") as file:
            incoming = file.read(MOST_STREAM_BYTES)
    target = stream_file() if code_of(command) == Command.SIGN else None
    response, outgoing = driver.run(command, incoming)
    if target and code_of(response) == Response.SUCCESS:
        target.write_bytes(outgoing)
    return response


def main(address: str) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
        connection.connect(address)

        def bus(sent: bytes) -> bytes:
            connection.send(sent)
            return connection.recv(MOST_BUS_BYTES)

        while len(header := sys.stdin.buffer.read(HEADER.size)) == HEADER.size:
            rest = max(HEADER.unpack(header)[1] - HEADER.size, 0)
            response = packed(Response.FAILURE)
            try:
                response = answer(Driver(bus), header + sys.stdin.buffer.read(rest))
                body_of(response)
            except (TpmError, OSError) as error:
                print(f"tpm: {error}", file=sys.stderr)  # tpm2_send would say nothing.
            sys.stdout.buffer.write(response)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(sys.argv[1])
