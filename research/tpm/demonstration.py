"""tpm2-tools have the TPM make a key, sign and verify, and OpenSSL checks the signature."""

import subprocess
import tempfile
from pathlib import Path

from microcontrollers import tool

from tpm.chip import RAM_BYTES, Cost, bridged, powered
from tpm.messages import Command, TpmError, body_of, packed, sized

# In the order of their object identifiers.
SETS = [
    f"SLH-DSA-{hashes}-{bits}{kind}"
    for hashes in ("SHA2", "SHAKE")
    for bits in (128, 192, 256)
    for kind in "sf"
]
MESSAGE, CONTEXT = b"Thirty-two bytes, like a digest.", b"tpm"


def tpm2(environment: dict[str, str], *command: str, given: bytes = b"") -> bytes:
    done = subprocess.run(command, input=given, env=environment, capture_output=True, check=False)
    if done.returncode != 0:
        raise TpmError(f"{command[0]} failed:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def check_with_openssl(
    name: str, public_key: bytes, context: bytes, message: bytes, signature: bytes
) -> None:
    """By OpenSSL's own SLH-DSA, which shares no code with the TPM's."""
    algorithm = bytes.fromhex("300b06096086480165030403") + bytes([20 + SETS.index(name)])
    fields = algorithm + bytes([3, 1 + len(public_key), 0]) + public_key
    files = {"inkey": bytes([0x30, len(fields)]) + fields, "in": message, "sigfile": signature}
    command = ["openssl", "pkeyutl", "-verify", "-rawin", "-pubin", "-keyform", "DER"]
    command += ["-propquery", "provider=default", "-pkeyopt", f"hexcontext-string:{context.hex()}"]
    with tempfile.TemporaryDirectory() as path:
        for flag, contents in files.items():
            (Path(path) / flag).write_bytes(contents)
            command += [f"-{flag}", flag]
        tool(*command, folder=Path(path))


def demonstrate(emulators: Path, name: str) -> tuple[int, dict[int, Cost]]:
    """The signature's length, and the cost of each command by its code."""
    costs: list[Cost] = []
    with (
        powered(emulators, name, costs) as bus,
        bridged(bus) as environment,
        tempfile.NamedTemporaryFile() as stream,
    ):
        environment["TPM_STREAM"] = stream.name

        def send(code: Command, body: bytes = b"") -> bytes:
            return body_of(tpm2(environment, "tpm2_send", given=packed(code, body)))

        tpm2(environment, "tpm2_startup", "--clear")
        created = send(Command.CREATE)
        handle, public_key = created[:4], created[6:]
        send(Command.SIGN, handle + sized(CONTEXT, MESSAGE))
        send(Command.VERIFY, sized(public_key, CONTEXT, MESSAGE))
        signature = stream.read()
    check_with_openssl(name, public_key, CONTEXT, MESSAGE, signature)
    if max(cost.ram for cost in costs) >= RAM_BYTES:
        raise TpmError(f"{name} does not fit in {RAM_BYTES} bytes of RAM")
    return len(signature), {cost.code: cost for cost in costs}
