"""Our figures beside the slides', as Markdown."""

from accelerator import slides
from accelerator.netlist import Resources
from accelerator.simulation import MESSAGE_BYTES, TRIALS, Cycles

CYCLES_NOTE = f"""\
Each cell is ours / the slides'. Cycles are in thousands, from the command to the status: the most
in {TRIALS} trials without stalls, with a message of {MESSAGE_BYTES} bytes. The slides state cycles
for signing and verifying in category 1; their others are their time multiplied by their clock."""

AREA_NOTE = """\
Ours are from Yosys, before place and route. The slides' are from Vivado, after place and route.
Depth is the most LUTs on a path between registers. We have measured no clock frequency, so the
area-time product (AT) is in thousands of equivalent slices times thousands of cycles. Divide it
by a clock in MHz to get the slides' unit."""


def _table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(row: list[str]) -> str:
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        return f"| {' | '.join(cells)} |"

    return "\n".join(map(line, [header, rule, *rows]))


def _thousands(ours: float, theirs: float, form: str = ".1f") -> str:
    return f"{ours / 1000:{form}} / {theirs / 1000:{form}}"


def cycles(measured: dict[str, Cycles]) -> str:
    published, rows = slides.load(), []
    for name, ours in measured.items():
        rows.append([name, *map(_thousands, ours, published[name].cycles)])
    return f"{_table(['Set', 'Generate', 'Sign', 'Verify'], rows)}\n\n{CYCLES_NOTE}"


def area(measured: dict[str, Cycles], mapped: dict[str, Resources]) -> str:
    published, rows = slides.load(), []
    for name, ours in mapped.items():
        row, time = published[name], measured[name]
        theirs, cited = row.resources, row.cycles
        rows.append(
            [
                name,
                f"{ours.luts:,} / {theirs.luts:,}",
                f"{ours.flip_flops:,} / {theirs.flip_flops:,}",
                f"{ours.block_rams:g} / {theirs.block_rams:g}",
                f"{ours.kilo_slices:.1f} / {row.kilo_slices:.1f}",
                f"{ours.depth} / -",
                f"- / {row.mhz}",
                _thousands(ours.kilo_slices * time.sign, row.kilo_slices * cited.sign, ",.0f"),
                _thousands(ours.kilo_slices * time.verify, row.kilo_slices * cited.verify, ",.0f"),
            ]
        )
    header = ["Set", "LUTs", "Flip-flops", "Block RAMs", "k slices", "Depth", "MHz"]
    return f"{_table([*header, 'AT, sign', 'AT, verify'], rows)}\n\n{AREA_NOTE}"
