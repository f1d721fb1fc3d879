"""The boot loaders start what `openssl` signed, and nothing else."""

import struct
import subprocess
from dataclasses import replace

import pytest
import secure_boot
from microcontrollers import BOARDS
from secure_boot import EXAMPLES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def firmware(board, emulators):
    return secure_boot.build(board, emulators)


def flipped(data, position):
    changed = bytearray(data)
    changed[position] ^= 1
    return bytes(changed)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.program)
def test_only_the_signed_image_starts(firmware, example, tmp_path):
    flash = secure_boot.sign(example, firmware.flash_contents("application"), tmp_path)
    genuine = firmware.run(example.program, tmp_path, flash.areas())
    assert genuine.status == 0
    assert genuine.output.endswith(secure_boot.STARTED)
    assert genuine.costs()["verify"].ram < (12_000 if "cross" in example.program else 3_000)

    forgeries = [
        replace(flash, image=flipped(flash.image, -1)),
        replace(flash, image=flash.image + b"\0"),
        replace(flash, signature=flipped(flash.signature, len(flash.signature) // 2)),
        replace(flash, signature=flash.signature[:-1]),
        replace(flash, signature=flash.signature + b"\0"),
        replace(flash, public_key=flipped(flash.public_key, 20)),
    ]
    erased = flash.areas() | {"flash_signature": b"\xff" * 8}
    blank = flash.areas() | {"flash_signature": struct.pack("<II", 0, 0)}
    for areas in [*(forgery.areas() for forgery in forgeries), erased, blank]:
        outcome = firmware.run(example.program, tmp_path, areas)
        assert outcome.status == 1
        assert outcome.output.splitlines()[-1].startswith("boot: rejected: ")


def test_a_fault_ends_the_run(firmware, tmp_path):
    """The image's entry is outside Thumb mode on the Cortex-M4, and no instruction on RISC-V."""
    example = EXAMPLES[0]
    application = firmware.flash_contents("application")
    image = struct.pack("<II", 0x2001_0000, 0) + application[8:]
    flash = secure_boot.sign(example, image, tmp_path)
    outcome = firmware.run(example.program, tmp_path, flash.areas())
    assert (outcome.status, outcome.output.splitlines()[-1]) == (1, "the CPU faulted")


def test_the_script_prints_each_example_on_each_board(repo, firmware):
    command = [repo / "scripts/embedded.sh", "--board", firmware.board.name]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [line for line in printed.splitlines() if "started  rejected" in line]
    assert [row.split("  ")[0] for row in rows] == [example.title for example in EXAMPLES]
    assert [board for board in BOARDS if board.title in printed] == [firmware.board]
    assert "emulator" in printed
