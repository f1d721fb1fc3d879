"""An emulated TPM that streams SLH-DSA signatures. It is not a conforming TPM."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from microcontrollers import FirmwareError

from tpm.chip import bridged, powered
from tpm.demonstration import SETS, demonstrate
from tpm.messages import Command, TpmError

# QuantumRISC's table 3.13: the per cent of the time that I/O took in signing and verifying, for
# SPHINCS+ "simple". It does not name the hash.
PAPER = {
    "128s": (10.2, 92.8),
    "128f": (48.9, 90.5),
    "192s": (11.6, 94.5),
    "192f": (54.3, 93.1),
    "256s": (14.7, 95.8),
    "256f": (45.8, 94.9),
}
ROW = "{:18}{:>10}{:>7}" + "{:>10}{:>10}{:>7}" * 2
CAVEAT = """
OpenSSL verified each signature. Signatures and RAM are in bytes, and Sign and Verify in millions of
instructions under QEMU. Transfer is a share of those, and Paper a share of the time on a real chip,
which also waits for the bus, and is interrupted whenever its host polls."""


def print_table(emulators: Path, names: list[str]) -> None:
    print("\nSLH-DSA through a TPM's registers, on a Cortex-M4. It is not a conforming TPM.")
    shares = ("Transfer", "Paper")
    print(ROW.format("", "Signature", "RAM", "Sign", *shares, "Verify", *shares), flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(partial(demonstrate, emulators), names)
        for name, (length, costs) in zip(names, results, strict=True):
            cells = [name, f"{length:,}", f"{max(cost.ram for cost in costs.values()):,}"]
            for code, theirs in zip((Command.SIGN, Command.VERIFY), PAPER[name[-4:]], strict=True):
                total = costs[code].transfer + costs[code].work
                cells += [f"{total / 1e6:,.1f}", f"{costs[code].transfer / total:.3%}"]
                cells.append(f"{theirs}%")
            print(ROW.format(*cells), flush=True)
    print(CAVEAT)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/tpm.sh", description=__doc__)
    parser.add_argument("--emulators", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("part", nargs="?", default="", help="only sets whose names contain this")
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, help="run this with the TPM on, and print no table"
    )
    arguments = parser.parse_args()
    names = [name for name in SETS if arguments.part.lower() in name.lower()]
    if not names or (arguments.command and len(names) > 1):
        parser.error(f"{arguments.part!r} does not name one of: {' '.join(names or SETS)}")
    if not arguments.command:
        print_table(arguments.emulators, names)
        return 0
    with powered(arguments.emulators, names[0], []) as bus, bridged(bus) as environment:
        return subprocess.run(arguments.command, env=environment, check=False).returncode


try:
    sys.exit(main())
except (FirmwareError, TpmError, OSError, subprocess.TimeoutExpired) as error:
    sys.exit(f"crosstls: {error}")
