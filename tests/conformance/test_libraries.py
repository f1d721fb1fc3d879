"""libcrosstls, and each engine's own library, as their users get them."""

import re

import pytest

from commands import require, run_tool
from engines.builds import engine_folders

OWN = [name for name, folder in engine_folders().items() if (folder / f"include/{name}.h").exists()]


@pytest.fixture(scope="module")
def prefix(build_dir, tool_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run_tool("cmake", "--install", build_dir / "engines", "--prefix", folder, env=tool_env)
    return folder


@pytest.mark.parametrize("name", ["crosstls", *OWN])
def test_one_header_declares_all_that_is_exported_and_only_libc_is_needed(prefix, name):
    header = prefix / "include" / ("crosstls/engine.h" if name == "crosstls" else f"{name}.h")
    declared = re.findall(r"(?m)^[A-Z]+_(?:API|CHECKED) [^(#]*\b(\w+)\(", header.read_text())
    library = next(prefix.rglob(f"lib{name}.so"))
    exported = run_tool("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    # libcrosstls also has the engines' own calls, for what engine_key_native gives.
    own = [it for it in exported if name != "crosstls" or it.partition("_")[0] not in OWN]
    assert sorted(own) == sorted(declared)
    assert re.findall(r"NEEDED\s+(\w+)", run_tool("objdump", "-p", library)) == ["libc"]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("cross", "CROSSrsdp128balanced, 13152 bytes: success\n"),
        ("slhdsa", "SLH-DSA-SHA2-128f, 17088 bytes: success\n"),
    ],
)
def test_an_example_builds_with_cmake_and_pkg_config(prefix, tool_env, tmp_path, name, printed):
    source = engine_folders()[name] / "example"
    run_tool("cmake", "-S", source, "-B", tmp_path, f"-D{name}_ROOT={prefix}", env=tool_env)
    run_tool("cmake", "--build", tmp_path, env=tool_env)
    assert run_tool(tmp_path / "sign") == printed
    require("pkg-config")
    flags = run_tool("pkg-config", "--cflags", "--libs", next(prefix.rglob(f"lib{name}.pc")))
    run_tool("cc", source / "sign.c", *flags.split(), "-static", "-o", tmp_path / "static")
    assert run_tool(tmp_path / "static") == printed


def test_ignoring_a_status_is_a_warning(prefix):
    header = (prefix / "include/crosstls/engine.h").read_text()
    assert set(re.findall(r"(?m)^(ENGINE_\w+) engine_status ", header)) == {"ENGINE_CHECKED"}
    program = "#include <crosstls/engine.h>\nvoid f(void) { engine_verify(0, 0, 0, 0); }"
    command = ("cc", f"-I{prefix}/include", "-Werror", "-S", "-o", "-", "-xc", "-")
    assert "unused-result" in run_tool(*command, input=program, status=1, merged=True)
