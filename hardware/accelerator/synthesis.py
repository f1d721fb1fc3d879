"""Maps the core to Xilinx 7 series cells with Yosys. Nothing is placed or routed."""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path

from accelerator import netlist
from accelerator.software import Software
from accelerator.tools import RTL, cached, design, elaboration, run, version

# The largest units depend only on the category or the code, so sets share their netlists.
SHARED = ("cross_xof", "cross_hasher", "cross_arithmetic")
# The slides' formula charges a DSP as 538 LUTs, far more than these narrow multipliers take.
SYNTH = "synth_xilinx -family xc7 -flatten -nodsp -nowidelut -noiopad -noclkbuf"


def _yosys(script: str, folder: Path) -> None:
    run("yosys", "-q", "-p", script, folder=folder)


def _map(name: str, top: str, rtlil: str) -> Path:
    """Maps `top`, leaving out the shared units below it."""
    others = " ".join(unit for unit in SHARED if unit != top)

    def make(folder: Path) -> None:
        (folder / "design.il").write_text(rtlil)
        mapping = f"read_rtlil design.il; blackbox {others}; {SYNTH} -top {top}"
        _yosys(f"{mapping}; select {top}; write_rtlil -selected mapped.il", folder)

    return cached(name, [design(), SYNTH, version("yosys")], make) / "mapped.il"


def synthesize(software: Software) -> netlist.Resources:
    def make(folder: Path) -> None:
        elaborated = folder / "elaborated.il"
        run("yosys", "-q", "-p", elaboration(software.number), "-o", elaborated, folder=RTL)
        rtlil = elaborated.read_text()
        # A module's generated name stands for its parameters.
        variants = {}
        for unit in SHARED:
            [generated] = re.findall(rf"^module (\S*\\{unit}\b\S*)$", rtlil, re.MULTILINE)
            variants[unit] = f"{unit}-{hashlib.sha256(generated.encode()).hexdigest()[:8]}"
            rtlil = rtlil.replace(generated, f"\\{unit}")
        variants["cross_core"] = f"cross_core-{software.name}"
        parts = [_map(f"netlists/{name}", unit, rtlil) for unit, name in variants.items()]

        (folder / "parts.il").write_text("".join(part.read_text() for part in parts))
        joining = "read_verilog -lib -nowb +/xilinx/cells_sim.v; read_rtlil parts.il"
        joining += "; hierarchy -top cross_core -purge_lib; flatten; opt_clean"
        _yosys(f"{joining}; write_json netlist.json", folder)
        module = json.loads((folder / "netlist.json").read_text())["modules"]["cross_core"]
        (folder / "resources.json").write_text(json.dumps(asdict(netlist.measure(module))))

    flow = [Path(file).read_bytes() for file in (__file__, netlist.__file__)]
    folder = cached(f"synthesis/{software.name}", [design(), flow, version("yosys")], make)
    return netlist.Resources(**json.loads((folder / "resources.json").read_text()))
