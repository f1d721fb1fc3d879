"""libcross as its users get it."""

import re

import pytest

from commands import require, run_tool

GREETING = "CROSSrsdp128balanced, 13152 bytes: success\n"


@pytest.fixture(scope="module")
def prefix(build_dir, tool_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run_tool("cmake", "--install", build_dir / "engines/cross", "--prefix", folder, env=tool_env)
    return folder


@pytest.mark.slow
def test_the_example_builds_with_cmake(repo, prefix, tool_env, tmp_path):
    source = repo / "engines/cross/example"
    run_tool("cmake", "-S", source, "-B", tmp_path, f"-Dcross_ROOT={prefix}", env=tool_env)
    run_tool("cmake", "--build", tmp_path, env=tool_env)
    assert run_tool(tmp_path / "sign") == GREETING


def test_the_example_builds_with_pkg_config(repo, prefix, tmp_path):
    require("pkg-config")
    flags = run_tool("pkg-config", "--cflags", "--libs", next(prefix.rglob("libcross.pc"))).split()
    run_tool(
        "cc", repo / "engines/cross/example/sign.c", *flags, "-static", "-o", tmp_path / "sign"
    )
    assert run_tool(tmp_path / "sign") == GREETING


def test_one_header_declares_all_that_is_exported_and_only_libc_is_needed(prefix):
    (header,) = prefix.rglob("*.h")
    library = next(prefix.rglob("libcross.so"))
    declared = re.findall(r"^CROSS_API [^(]*\b(cross_\w+)\(", header.read_text(), re.MULTILINE)
    exported = run_tool("nm", "--dynamic", "--defined-only", "--just-symbols", library)
    assert sorted(exported.split()) == sorted(declared)
    assert re.findall(r"NEEDED\s+(\w+)", run_tool("objdump", "-p", library)) == ["libc"]
