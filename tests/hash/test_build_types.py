"""However a project builds an engine, it is optimised, so that wiping its stack covers it."""

import json
import re

import pytest

from commands import run_tool, try_tool


@pytest.mark.parametrize(
    ("settings", "level"),
    [
        ([], "-O2"),
        (["-DCMAKE_BUILD_TYPE=Debug"], "-O2"),
        (["-DCMAKE_C_FLAGS=-O3 -Og"], "-O2"),
        (["-DCMAKE_BUILD_TYPE=Release", "-DOPTIONS=-O0"], "-O2"),
        (["-DCMAKE_BUILD_TYPE=MinSizeRel"], "-Os"),
    ],
)
def test_cmake_optimises_the_engines_alone(repo, tool_env, tmp_path, settings, level):
    (tmp_path / "app.c").touch()
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.18)
        project(app C)
        add_compile_options(${{OPTIONS}})
        add_subdirectory("{repo}/engines" engines)
        add_executable(app app.c)
        target_link_libraries(app cross::static)
    """)
    export = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    run_tool("cmake", "-GNinja", "-Bbuild", export, *settings, cwd=tmp_path, env=tool_env)
    levels = {
        each["file"]: re.findall(r" (-O\w*)", " -O0 " + each["command"])[-1]
        for each in json.loads((tmp_path / "build/compile_commands.json").read_text())
    }
    assert (levels.pop(str(tmp_path / "app.c")) == level) == (level == "-Os")
    assert set(levels.values()) == {level}


def test_any_other_unoptimised_build_is_refused(repo):
    command = ["cc", "-fsyntax-only", "-Iinclude", "src/secrets.c"]
    done = try_tool(*command, cwd=repo / "engines/core")
    assert done.returncode != 0
    assert "Compile with -O2" in done.stderr
