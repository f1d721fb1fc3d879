"""The engines as parts of someone else's firmware."""

import pytest
from microcontrollers import Firmware, tool

from docs.marks import adapted

pytestmark = pytest.mark.slow

STRING_FUNCTIONS = {
    *("memchr", "memcmp", "memcpy", "memmove", "memset"),
    *("strchr", "strcmp", "strlen", "strspn"),
}


def symbols(board, archive, kind):
    return set(tool(f"{board.tools}nm", kind, "--just-symbols", archive).decode().split())


@pytest.mark.parametrize("engine", ["cross", "slhdsa", "stateful"])
def test_an_engine_needs_only_string_functions(board, emulators, engine):
    folder = Firmware.build(board, emulators, [f"{engine}_static"]).folder
    archive = folder / f"engines/{engine}/lib{engine}.a"
    needed = symbols(board, archive, "--undefined-only") - symbols(board, archive, "--defined-only")
    of_libgcc = {name for name in needed if name.startswith("__")}
    assert {"memcpy"} <= needed - of_libgcc <= STRING_FUNCTIONS


def test_libcross_builds_alone(board, manual, repo, tmp_path):
    (block,) = manual("embedded.md", "In your own firmware")
    commands = adapted(block, {"cortex-m4": board.name, "build-firmware": tmp_path})
    tool("bash", "-ec", commands, folder=repo)
    defined = symbols(board, tmp_path / "cross/libcross.a", "--defined-only")
    assert {"cross_verify_stream", "cross_sign_stream", "cross_stream_round_rsdp128"} <= defined
    assert not {"cross_verify", "cross_stream_round_rsdp192"} & defined
