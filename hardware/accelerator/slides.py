"""The published accelerator that ours is compared with.

slides.csv has the figures of Karl, Antognazza, Barenghi, Pelosi and Sigl, "High-Performance FPGA
Accelerator for the Post-quantum Signature Scheme CROSS", slides of NIST's Sixth PQC Standardization
Conference, 2025. They are from Vivado 2023.1 after place and route, for an Artix-7.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

from accelerator.netlist import Resources
from accelerator.simulation import Cycles


@dataclass(frozen=True)
class Published:
    resources: Resources
    kilo_slices: float
    mhz: int
    cycles: Cycles


def _cycles(row: dict[str, str], operation: str) -> int:
    """The slides give cycles only for category 1. The rest follow from their time and clock."""
    stated = row.get(f"{operation}_cycles")
    return int(stated) if stated else round(float(row[f"{operation}_ms"]) * int(row["mhz"]) * 1000)


def load() -> dict[str, Published]:
    return {
        row["name"]: Published(
            Resources(int(row["luts"]), int(row["flip_flops"]), float(row["block_rams"])),
            float(row["kilo_slices"]),
            int(row["mhz"]),
            Cycles(_cycles(row, "generate"), _cycles(row, "sign"), _cycles(row, "verify")),
        )
        for row in csv.DictReader(Path(__file__).with_suffix(".csv").read_text().splitlines())
    }
