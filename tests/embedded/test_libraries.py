"""The engines as parts of someone else's firmware."""

import shutil

import pytest
from microcontrollers import Firmware, tool

from commands import require, run_tool
from docs.marks import adapted

pytestmark = pytest.mark.slow

STRING_FUNCTIONS = {
    *("memchr", "memcmp", "memcpy", "memmove", "memset"),
    *("strchr", "strcmp", "strlen", "strncmp", "strspn"),
}
VENDOR_CPU = "-mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard"
# Of the kind that a vendor's tool writes: newlib, and no word of a freestanding build.
VENDOR_TOOLCHAIN = f"""
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "{VENDOR_CPU} -ffunction-sections -fdata-sections")
set(CMAKE_EXE_LINKER_FLAGS_INIT "--specs=nano.specs --specs=nosys.specs -Wl,--gc-sections")
"""


def symbols(tools, file, kind="--defined-only"):
    return set(tool(f"{tools}nm", kind, "--just-symbols", file).decode().split())


def needs_of(tools, archive):
    needed = symbols(tools, archive, "--undefined-only") - symbols(tools, archive)
    return {name for name in needed if not name.startswith("__")}  # Those are libgcc's.


@pytest.fixture
def vendor(repo, tmp_path):
    """Builds a CMake project with a Debug build of the engines, and returns its folder."""
    require("arm-none-eabi-gcc")
    if "/" not in run_tool("arm-none-eabi-gcc", "-print-file-name=nano.specs"):
        pytest.skip("libnewlib-arm-none-eabi is not installed")
    shutil.copytree(repo / "embedded/newlib", tmp_path, dirs_exist_ok=True)
    (tmp_path / "board.cmake").write_text(VENDOR_TOOLCHAIN)

    def vendor(settings, libraries):
        (tmp_path / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.18)\nproject(own C)\n{settings}\n"
            f"add_subdirectory({repo}/engines engines EXCLUDE_FROM_ALL)\n"
            f"add_executable(firmware main.c)\ntarget_link_libraries(firmware {libraries})\n"
        )
        options = ("-GNinja", "--toolchain", "board.cmake", "-DCMAKE_BUILD_TYPE=Debug")
        tool("cmake", "-B", "out", *options, folder=tmp_path)
        tool("cmake", "--build", "out", folder=tmp_path)
        return tmp_path / "out"

    return vendor


def test_one_set_builds_with_newlib_by_make_and_by_cmake(vendor, repo, tmp_path):
    name = "SLH-DSA-SHA2-128s"
    tool("cross-keys", "generate", "key.pem", "--algorithm", name, folder=tmp_path)
    tool("make", f"ENGINES={repo}/engines", "KEY=key.pem", f"ENGINE_SET={name}", folder=tmp_path)
    out = vendor(f"set(ENGINE_SET {name})", "crosstls::fixed")
    by_make = next(tmp_path.glob("engine-objects/*/front.o"))
    by_cmake = next(out.rglob("front.c.o*"))
    sizes = [tool("arm-none-eabi-size", it).split()[6] for it in (by_make, by_cmake)]
    assert sizes[0] == sizes[1]
    for program in (tmp_path / "firmware.elf", out / "firmware"):
        linked = " ".join(symbols("arm-none-eabi-", program))
        assert "engine_sha256_blocks" in linked
        for unwanted in ("keccak", "sha512", "fixed_sign", "grow_trees", "malloc"):
            assert unwanted not in linked


def test_the_whole_libraries_link_with_newlib_and_need_only_string_functions(vendor, tmp_path):
    engines = ("cross", "slhdsa", "stateful")
    (tmp_path / "main.c").write_text(
        "".join(f"#include <{engine}.h>\n" for engine in engines)
        + "int main(void) { cross_message_init(0, 0); return cross_verify_stream(0, 0, 0, 0, 0)"
        " + slhdsa_verify_stream(0, 0, 0, 0, 0, 0) + stateful_hss_verify_stream(0, 0, 0, 0)"
        " + stateful_xmss_verify_stream(0, 0, 0, 0, 0); }"
    )
    settings = 'set(CROSS_SHAPES rsdpg128 CACHE STRING "")'
    out = vendor(settings, " ".join(f"{engine}::static" for engine in engines))
    for engine in engines:
        needed = needs_of("arm-none-eabi-", out / f"engines/{engine}/lib{engine}.a")
        assert {"memcpy"} <= needed <= STRING_FUNCTIONS


def test_a_firmware_holds_two_sets(firmware, board, tmp_path):
    folders = [firmware(name).program("boot").parent for name in ("HSS", "CROSSrsdp128balanced")]
    objects = [file for folder in folders for file in folder.glob("*.o")]
    cpu = ["-melf32lriscv"] if board.name == "rv32" else []
    tool(f"{board.tools}ld", *cpu, "--relocatable", *objects, "-o", tmp_path / "both.o")
    both = {"fixed_verify_hss", "fixed_verify_crossrsdp128balanced"}
    assert both <= symbols(board.tools, tmp_path / "both.o")
    assert needs_of(board.tools, tmp_path / "both.o") <= STRING_FUNCTIONS


def test_libcross_builds_alone(board, emulators, manual, repo, tmp_path):
    (block,) = manual("libraries.md", "In your own firmware")
    commands = adapted(block, {"cortex-m4": board.name, "build-firmware": tmp_path})
    tool("bash", "-ec", commands, folder=repo)
    defined = symbols(board.tools, tmp_path / "cross/libcross.a")
    assert {"cross_verify_stream", "cross_sign_stream", "cross_stream_round_rsdp128"} <= defined
    assert not {"cross_verify", "cross_stream_round_rsdp192"} & defined
    assert needs_of(board.tools, tmp_path / "cross/libcross.a") <= STRING_FUNCTIONS
    sources = f"{repo}/tests/embedded/whole_library.c {tmp_path}/cross/libcross.a"
    settings = (f"TEST_SOURCES={sources}", f"EXTRA=-I{repo}/engines/cross/include")
    outcome = Firmware(board, emulators, "HSS", "small", "-whole", settings).run("test", tmp_path)
    assert outcome.status == 0, outcome.output
