"""The boot loaders start what `openssl` signed, and nothing else."""

import struct
from dataclasses import replace

import pytest
import secure_boot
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


@pytest.mark.parametrize(
    ("parameters", "key_bytes"),
    [
        ("H5/W1,H5/W8,H5/W2", 60),
        ("SHA256-192:H5/W4", 52),
        ("SHAKE256:H5/W2", 60),
        ("SHAKE256-192:H5/W4,H5/W1", 52),
    ],
)
def test_one_boot_loader_takes_every_kind_of_hss_key(firmware, parameters, key_bytes, tmp_path):
    example = secure_boot.hss_example(parameters, key_bytes)
    assert secure_boot.demonstrate(firmware, example, tmp_path).cost.ram < 2_000


def test_a_fault_ends_the_run(firmware, tmp_path):
    """The image's entry is outside Thumb mode on the Cortex-M4, and no instruction on RISC-V."""
    example = EXAMPLES[0]
    application = firmware.flash_contents("application")
    image = struct.pack("<II", 0x2001_0000, 0) + application[8:]
    flash = secure_boot.sign(example, image, tmp_path)
    outcome = firmware.run(example.program, tmp_path, flash.areas())
    assert (outcome.status, outcome.output.splitlines()[-1]) == (1, "the CPU faulted")
