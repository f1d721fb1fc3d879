"""`make hardware`, and its two tools."""

import re

import pytest

from accelerator import simulation, software
from accelerator.core import Command, Core, Status, build
from accelerator.tools import RTL, HardwareError, cached, design, elaboration, run
from commands import try_tool
from docs.pages import PAGES


def rows(text):
    return [re.split(r" *\| *", line) for line in text.splitlines() if line.startswith("|")]


@pytest.fixture
def command(repo):
    def command(*arguments):
        argv = [repo / "scripts/hardware.sh", *arguments]
        return try_tool(*argv)

    return command


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["CROSSrsdp128"], "no set is called 'CROSSrsdp128'. The sets are CROSSrsdp128fast, "),
        (["--all", "CROSSrsdp128fast"], "not both"),
    ],
)
def test_a_mistake_is_named_before_anything_is_built(command, arguments, complaint):
    done = command(*arguments)
    assert (done.returncode != 0, done.stdout) == (True, "")
    assert complaint in done.stderr


@pytest.mark.slow
def test_it_prints_fewer_cycles_in_less_block_ram_than_the_slides(command):
    done = command("--no-tests", "cross-rsdp-128-fast")
    assert done.returncode == 0, done.stderr
    table = rows(done.stdout)
    # Areas vary with Yosys's version.
    assert table[2] in rows(PAGES["hardware/README.md"].read_text())
    cells = dict(zip(table[0] + table[3], table[2] + table[5], strict=True))

    def pair(column):
        return [float(figure.replace(",", "")) for figure in cells[column].split(" / ")]

    for column in ("Sign", "Verify", "Block RAMs", "AT, sign", "AT, verify"):
        ours, theirs = pair(column)
        assert 0 < ours < theirs, column
    assert pair("Flip-flops")[0] > 3 * 1600  # No Keccak state was optimized away.
    assert cells["MHz"] == "- / 125"


@pytest.mark.slow
def test_a_difference_from_libcross_stops_it(monkeypatch):
    ours = software.named(software.USUAL[0])
    monkeypatch.setattr(ours, "sign", lambda *_: bytes(ours.signature_bytes))
    with pytest.raises(HardwareError, match="signing differs from libcross"):
        simulation.simulate(ours)


@pytest.mark.slow
def test_there_is_no_nineteenth_set():
    last = software.all_sets()[-1]
    last.number, last.name = 18, "no-such-set"
    with pytest.raises(HardwareError, match="SET must be from 0 to 17"):
        build(last)


@pytest.mark.slow
def test_yosys_reads_the_sources_as_verilator_does():
    """Simulates the Verilog that Yosys writes, in which it has evaluated every constant."""
    ours = software.named(software.USUAL[1])

    def make(folder):
        script = f"{elaboration(ours.number)}; proc; opt_clean; memory_collect"
        run("yosys", "-q", "-p", script, "-o", folder / "from-yosys.v", folder=RTL)

    core = Core(ours, cached("yosys-verilog", design(), make) / "from-yosys.v")
    secret_key, randomness = bytes(range(32)), bytes(range(48))
    signature = ours.sign(secret_key, b"m", randomness)
    assert core.run(Command.SIGN, secret_key, b"m", randomness=randomness).packets == [signature]
    verdict = core.run(Command.VERIFY, ours.public_key(secret_key), b"m", signature)
    assert verdict.status == Status.OK
