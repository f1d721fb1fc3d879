"""crosstls/fixed.h on this CPU: its names and sizes, and its promises under the sanitizers."""

import os
from pathlib import Path

import footprints
import pytest

from commands import run_tool, try_tool
from crosstls.engines.library import named
from engines.builds import FIXED_ADDRESSES, SANITIZE
from engines.exhaustive import usually
from stateful.model import LMS_SETS, XMSS_SETS

HERE = Path(__file__).parent
ENGINES = HERE.parents[1] / "engines"
MAKEFILE = f"""
include {ENGINES}/engines.mk
front: {HERE}/front.c $(ENGINE_OBJECTS)
\t$(CC) $(CFLAGS) $(ENGINE_CPPFLAGS) -Wl,--gc-sections $^ -o $@
sizes:
\techo '_Static_assert($(WANTED), "");' >sizes.c
\t$(CC) $(ENGINE_CPPFLAGS) -include crosstls/fixed.h -fsyntax-only sizes.c
"""


def make(folder, name, *arguments):
    (folder / "Makefile").write_text(MAKEFILE)
    environment = {"PATH": os.environ["PATH"]}
    return try_tool("make", f"ENGINE_SET={name}", *arguments, cwd=folder, env=environment)


def has_sizes(folder, name, key, signature):
    wanted = f"FIXED_PUBLIC_KEY_BYTES == {key} && FIXED_SIGNATURE_BYTES == {signature}"
    return make(folder, name, "sizes", f"WANTED={wanted}").returncode == 0


def check_promises(folder, name, goal, flags, *wrapper):
    for file, contents in footprints.on_host(name, message=bytes(range(250)) * 3).items():
        (folder / file).write_bytes(contents)
    readings = 4 if (name, goal) == ("ML-DSA-44", "small") else 1
    built = make(folder, name, f"ENGINE_GOAL={goal}", f"CFLAGS={flags} -DREADINGS={readings}")
    assert built.returncode == 0, built.stderr
    run_tool(*wrapper, "./front", cwd=folder)


@pytest.mark.parametrize(
    "name", ["HSS-H10/W4", "lms h10/w4", "hss_H10_w4 ", '"HSS-H10/W4"', "HSS-SHA256:H10/W4"]
)
def test_a_name_is_read_as_people_type_it(name, tmp_path):
    assert has_sizes(tmp_path, name, 60, 2512)
    assert not has_sizes(tmp_path, name, 60, 2513)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("", "name a set of: "),
        ("Falcon-512", "name a set of: "),
        ("HSS-H10", "no set of HSS"),
        ("HSS-H11/W4", "no set of HSS"),
        ("HSS-H10/W3", "no set of HSS"),
        ("HSS-SHA512:H10/W4", "no set of HSS"),
        ("HSS-" + ",".join(["H5/W8"] * 9), "no set of HSS"),
        ("XMSS-SHA2_12_256", "no set of XMSS"),
        ("XMSS-SHA2_20/2_256", "no set of XMSS"),
        ("XMSS-SHAKE256_10_512", "no set of XMSS"),
        ("SLH-DSA-SHA2-128", "no set of SLH-DSA"),
        ("SLH-DSA-SHA3-128s", "no set of SLH-DSA"),
        ("CROSSrsdp128", "no set of CROSS"),
        ("ML-KEM", "no set of ML-KEM"),
        ("ML-KEM-44", "no set of ML-KEM"),
        ("ML-DSA-44-65", "no set of ML-DSA"),
    ],
)
def test_a_wrong_name_stops_the_build(name, complaint, tmp_path):
    done = make(tmp_path, name, "sizes", "WANTED=1")
    assert done.returncode != 0
    assert complaint in done.stderr


def test_a_wrong_goal_stops_the_build(tmp_path):
    assert "It can be small or fast" in make(tmp_path, "HSS", "ENGINE_GOAL=tiny").stderr


@pytest.mark.slow
def test_every_set_has_the_librarys_sizes(tmp_path):
    names = [it for it in footprints.all_sets() if it.startswith(("CROSS", "SLH-DSA"))]
    names += [f"HSS-{it.name}" for it in LMS_SETS] + [it.name for it in XMSS_SETS]
    sizes = [(it.name, it.public_key_bytes, it.signature_bytes) for it in map(named, names)]
    assert len(sizes) == 18 + 12 + 80 + 77
    sizes = usually(sizes[::7], sizes)
    assert [name for name, *both in sizes if not has_sizes(tmp_path, name, *both)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "goal"),
    [
        ("HSS-H5/W8,H5/W2", "small"),
        ("HSS-SHAKE256-192:H5/W1", "fast"),
        ("XMSSMT-SHA2_20/4_192", "fast"),
        ("XMSSMT-SHA2_20/4_512", "small"),
        ("XMSSMT-SHAKE_20/4_256", "fast"),
        ("XMSSMT-SHAKE256_20/4_192", "small"),
        ("SLH-DSA-SHA2-128f", "fast"),
        ("CROSSrsdpg128balanced", "small"),
        ("ML-DSA-44", "small"),
        ("ML-DSA-65", "fast"),
    ],
)
def test_the_promises_hold_under_the_sanitizers(name, goal, tmp_path):
    check_promises(tmp_path, name, goal, SANITIZE, *FIXED_ADDRESSES)


@pytest.mark.parametrize("name", ["HSS-H5/W4", "ML-DSA-44"])
def test_a_firmwares_build_agrees_with_the_library(name, tmp_path):
    """These two have front ends of their own, on parts that they share with the library's."""
    check_promises(tmp_path, name, "fast", "")
