"""Streams Classic McEliece keys to and from the emulated Cortex-M4, alone and to key TLS 1.3."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from microcontrollers import Cost, FirmwareError

from mceliece import demonstration
from mceliece.library import SETS, Key


def print_table(title: str, rows: dict[str, Callable[[Path], Cost]]) -> None:
    print(f"\n{title:<44}{'RAM, bytes':>12}{'Instructions, millions':>24}", flush=True)
    for name, measure in rows.items():
        with tempfile.TemporaryDirectory() as folder:
            cost = measure(Path(folder))
        print(f"  {name:<42}{cost.ram:>12,}{cost.instructions / 1e6:>24,.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/mceliece.sh", description=__doc__)
    parser.add_argument("--emulators", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--mbedtls", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    print(
        "\nClassic McEliece claims no security category, and this use of it in TLS is unreviewed."
    )
    meter = demonstration.firmware(arguments.emulators)
    board = demonstration.firmware(arguments.emulators, arguments.mbedtls)
    keys = {name: Key(name, "seed", bytes(32)) for name in SETS}
    print_table(
        "Encapsulate to a streamed key",
        {name: partial(demonstration.encapsulate, meter, key=key) for name, key in keys.items()},
    )
    print_table(
        "Make a key, stream it, decapsulate",
        {demonstration.RECEIVER: partial(demonstration.receive, meter)},
    )
    print_table(
        "TLS 1.3 and data, against OpenSSL",
        {role: partial(demonstration.connect, board, role=role) for role in ("client", "server")},
    )
    print("\nThese are figures of QEMU's Cortex-M4, which counts instructions and not cycles.")


try:
    main()
except (FirmwareError, subprocess.TimeoutExpired) as error:
    sys.exit(f"crosstls: {error}")
