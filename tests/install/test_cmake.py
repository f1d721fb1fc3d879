"""The manual's three CMake commands install the provider for a stock OpenSSL."""

import os
import shutil

import pytest

from commands import run_tool
from docs.marks import adapted

pytestmark = pytest.mark.slow


def test_the_provider_installs_alone(repo, build_dir, stock_prefix, manual, tmp_path):
    source, prefix = tmp_path / "source", tmp_path / "a prefix"
    for folder in repo.iterdir():
        if folder.name in ("engines", "provider"):
            shutil.copytree(folder, source / folder.name)
    for file in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(repo / file, source)
    install, use = manual("install.md", "The provider with CMake")
    environment = {
        "PATH": os.pathsep.join([f"{stock_prefix}/bin", f"{build_dir}/venv/bin", os.defpath]),
        "CMAKE_INSTALL_PREFIX": str(prefix),
        "OPENSSL_ROOT_DIR": str(build_dir / "openssl"),
    }

    def shell(script):
        command = ["bash", "-ec", script]
        return run_tool(*command, cwd=source, env=environment)

    shell(adapted(install, {"sudo ": ""}))
    shutil.rmtree(source / "build-provider")
    installed = {path.name for path in prefix.rglob("*")}
    assert {"cross.so", "libcross.so", "cross.h"} <= installed
    assert "crosstls-probe" not in installed
    providers = shell(adapted(use, {"/usr/local": '"$CMAKE_INSTALL_PREFIX"'})).split()
    assert {"cross", "default"} <= set(providers)
