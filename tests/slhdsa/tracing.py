"""Builds leakage.c with a probe after each instruction of the code that hashes secrets.

Those files are compiled as in the main build, but to x86-64 assembly. A probe appends the 64-bit
words that its instruction wrote to `trace_next`, and changes no register and no flag.
"""

import json
import re
import shlex

from commands import run_tool
from engines.builds import in_parallel

INSTRUCTION = re.compile(r"\s+([a-z]\w*)\s+(.*?)\s*(#.*)?")
VECTOR_BYTES = {"%xmm": 16, "%ymm": 32, "%zmm": 64}
# A pop only brings back what the caller had.
WRITES_NOTHING_NEW = re.compile(r"j|call|ret|push|popq?$|cmp|test|prefetch|rep|nop")
# By the last letter of an instruction that changes memory in place.
LOADS = {"q": "movq", "l": "movl", "w": "movzwq", "b": "movzbq"}


def copying(mnemonic, target, pointer, spare):
    """Instructions that copy the target to where `pointer` points, and how many bytes they take."""
    if target[:4] in VECTOR_BYTES:
        move = "vmovups" if mnemonic.startswith("v") else "movups"
        return [f"{move} {target}, ({pointer})"], VECTOR_BYTES[target[:4]]
    if re.fullmatch(r"%(?!k)\w+", target):
        return [f"movq $0, ({pointer})", f"mov {target}, ({pointer})"], 8
    if "(" in target and not re.match("v|k|mov|set|pextr|extract", mnemonic):
        load = f"{LOADS[mnemonic[-1]]} {target}, {spare}{'d' * mnemonic.endswith('l')}"
        return [load, f"movq {spare}, ({pointer})"], 8
    return [], 0  # a store, whose value was in a register before


def probe_of(line):
    found = INSTRUCTION.fullmatch(line)
    if not found or WRITES_NOTHING_NEW.match(found[1]):
        return []
    target = re.split(r",\s*(?![^(]*\))", found[2])[-1].partition("{")[0].strip()
    pointer, spare, *_ = (name for name in ("%r8", "%r9", "%r10", "%r11") if name not in target)
    copy, size = copying(found[1], target, pointer, spare)
    if not copy:
        return []
    return [
        f"movq {pointer}, trace_saved(%rip)",
        f"movq {spare}, trace_saved+8(%rip)",
        f"movq trace_next(%rip), {pointer}",
        *copy,
        f"leaq {size}({pointer}), {pointer}",
        f"movq {pointer}, trace_next(%rip)",
        f"movq trace_saved(%rip), {pointer}",
        f"movq trace_saved+8(%rip), {spare}",
    ]


def build_traced(build_dir, widths, folder):
    """Makes the program in `folder`. The widths must include portable, which PRF_msg uses."""
    width = f"({'|'.join(widths)})"
    wanted = re.compile(
        rf"slhdsa_masked_{width}\.dir|slhdsa_kernels_{width}\.dir/kernels/shake\.c|"
        rf"slhdsa_protocol\.dir/src/message\.c|cthash_\w+\.dir/(src/sponge|keccak/{width})\.c"
    )
    entries = json.loads((build_dir / "compile_commands.json").read_text())
    commands = [shlex.split(entry["command"]) for entry in entries]
    by_object = {command[command.index("-o") + 1]: command for command in commands}

    def assemble(name):
        command = ["-" if word == name else word for word in by_object[name]]
        lines = run_tool(*command, "-S", cwd=build_dir).splitlines()
        probed = "".join(f"{each}\n" for line in lines for each in (line, *probe_of(line)))
        output = folder / name.replace("/", "-")
        run_tool(command[0], "-c", "-x", "assembler", "-", "-o", output, input=probed)
        return output

    objects = in_parallel(assemble, filter(wanted.search, by_object))
    main = next(name for name in by_object if "slhdsa-test-leakage.dir" in name)
    program = folder / "bin/slhdsa-test-leakage"
    program.parent.mkdir()
    library = "engines/slhdsa/libslhdsa.a"
    run_tool(by_object[main][0], main, *objects, library, "-lm", "-o", program, cwd=build_dir)
