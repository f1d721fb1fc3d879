"""The boot loaders start what was signed, and nothing else, within their flash, RAM and time."""

import struct
from dataclasses import replace

import pytest
import secure_boot
from microcontrollers import tool
from secure_boot import EXAMPLES, Flash

pytestmark = pytest.mark.slow

# Flash, RAM and millions of instructions for 256 KiB, in the order of EXAMPLES. Each is a few per
# cent above what gcc 12.2 gives.
MOST = {
    ("cortex-m4", "small"): [
        (2150, 1140, 15.0),
        (2150, 1520, 22.1),
        (2750, 990, 21.7),
        (3800, 1250, 44.2),
        (8200, 9030, 32.1),
        (8250, 5070, 31.8),
        (10950, 3060, 22.5),
    ],
    ("cortex-m4", "fast"): [
        (3250, 1260, 9.1),
        (3350, 1680, 13.2),
        (3800, 1120, 13.2),
        (4100, 1260, 40.1),
        (9200, 9040, 29.4),
        (9250, 5080, 29.1),
        (12250, 8750, 19.6),
    ],
    ("rv32", "small"): [
        (3200, 1160, 28.4),
        (3250, 1570, 42.3),
        (3650, 1060, 40.0),
        (5050, 1380, 59.0),
        (10650, 9150, 48.3),
        (10700, 5190, 47.6),
        (12450, 3200, 30.6),
    ],
    ("rv32", "fast"): [
        (6300, 1110, 17.3),
        (6600, 1510, 25.5),
        (6850, 980, 24.7),
        (5450, 1350, 55.9),
        (12850, 9140, 41.2),
        (12850, 5170, 40.8),
        (14450, 8850, 28.6),
    ],
}


@pytest.fixture
def application(board, emulators):
    return secure_boot.application(board, emulators)


def flipped(data, position):
    changed = bytearray(data)
    changed[position] ^= 1
    return bytes(changed)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_the_published_figures_hold(board, emulators, example, goal):
    found = secure_boot.demonstrate(board, emulators, example, goal)
    flash, ram, millions = MOST[board.name, goal][EXAMPLES.index(example)]
    assert found.flash <= flash
    assert found.ram <= ram
    assert found.instructions <= millions * 1e6


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_only_the_signed_image_starts(firmware, application, example, tmp_path):
    loader, flash = firmware(example.set), secure_boot.sign(example, application)
    genuine = loader.run(example.program, tmp_path, flash.areas())
    assert genuine.status == 0
    assert genuine.output.endswith(secure_boot.STARTED)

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
        outcome = loader.run(example.program, tmp_path, areas)
        assert outcome.status == 1
        assert outcome.output.splitlines()[-1].startswith("boot: rejected: ")


def signed_by_cross_keys(parameters, image, folder):
    folder.mkdir()
    (folder / "image").write_bytes(image)
    tool("cross-keys", "generate", "key", "--parameters", parameters, folder=folder)
    tool("cross-keys", "sign", "key", "image", "--out", "image.sig", folder=folder)
    (key,) = secure_boot.arrays_of(folder / "key")
    return Flash(key, b"", (folder / "image.sig").read_bytes(), image)


@pytest.mark.parametrize(
    ("name", "parameters", "verdict"),
    [
        ("HSS", "H5/W1,H5/W8,H5/W2", "running"),
        ("HSS-SHA256-192", "SHA256-192:H5/W4", "running"),
        ("HSS-SHAKE256", "SHAKE256:H5/W2", "running"),
        ("HSS-SHAKE256-192", "SHAKE256-192:H5/W4,H5/W1", "running"),
        ("HSS", "SHAKE256:H5/W2", "the key is not canonical"),
        ("HSS-H10/W4", "H5/W4", "wrong length"),
    ],
)
def test_hss_without_levels_takes_any_key_of_its_hash(
    firmware, application, name, parameters, verdict, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    flash = signed_by_cross_keys(parameters, application, tmp_path / "keys")
    outcome = firmware(name).run("boot", tmp_path, flash.areas())
    assert verdict in outcome.output.splitlines()[-1]
    assert outcome.costs()["verify"].ram < 2_000


def test_a_fault_ends_the_run(firmware, application, tmp_path):
    """The image's entry is outside Thumb mode on the Cortex-M4, and no instruction on RISC-V."""
    example = EXAMPLES[0]
    flash = secure_boot.sign(example, struct.pack("<II", 0x2001_0000, 0) + application[8:])
    outcome = firmware(example.set).run(example.program, tmp_path, flash.areas())
    assert (outcome.status, outcome.output.splitlines()[-1]) == (1, "the CPU faulted")
