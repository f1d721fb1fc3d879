"""The harness, installed by pip, builds itself and runs a sweep with no checkout in reach."""

import csv
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from commands import run_tool

pytestmark = pytest.mark.slow

# The libraries and the build back end are borrowed, not downloaded. pip reads 0 as "no isolation".
OFFLINE_PIP = {"PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
SIGN = """
import sys
from crosstls import kems, signatures
key = signatures.PrivateKey.from_pem(signatures.PrivateKey.generate("mldsa44").private_bytes_pem())
key.public_key().verify(key.sign(b"data"), b"data")
kems.PrivateKey.generate("mlkem768").public_key().encapsulate()
assert not {"matplotlib", "numpy", "scipy"} & sys.modules.keys()
"""


def install(venv, commands, checkout):
    """Run `commands` in a new environment that has this one's libraries, but not its crosstls."""
    run_tool(sys.executable, "-m", "venv", "--without-pip", venv)
    site = Path(sysconfig.get_path("purelib", vars={"base": str(venv)}))
    shutil.copy(Path(sysconfig.get_path("purelib")) / "shared.pth", site)
    environment = os.environ | OFFLINE_PIP | {"PATH": f"{venv / 'bin'}:{os.environ['PATH']}"}
    script = f'pip() {{ python3 -m pip "$@"; }}\n{commands}'
    run_tool("bash", "-ec", script, cwd=checkout, env=environment)
    return site / "crosstls"


def contents(package):
    files = (file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return {file.relative_to(package): (file.stat().st_mode, file.read_bytes()) for file in files}


def test_a_git_url_installs_what_the_wheel_does(checkout, manual, tmp_path, monkeypatch):
    monkeypatch.setenv("SKBUILD_CMAKE_DEFINE", "ENGINES=stateful")  # It compiles soonest.
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "copy"]):
        run_tool(*git, *arguments)
    from_git = install(tmp_path / "git", f"pip install git+{checkout.as_uri()}", checkout)
    (commands,) = manual("install.md", "The harness with pip")
    assert contents(from_git) == contents(install(tmp_path / "wheel", commands, checkout)) != {}


@pytest.mark.usefixtures("namespaces")
def test_only_a_run_builds_and_then_it_measures(checkout, manual, borrow, tmp_path):
    home = tmp_path / "a home"
    (commands,) = manual("install.md", "The harness with pip")
    package = install(home / "venv", commands, checkout)
    shutil.rmtree(checkout)
    assert (package / "py.typed").exists() and not list(package.rglob("*k2sn*"))
    run_tool(home / "venv/bin/python", "-c", SIGN, env={"PATH": "", "HOME": os.devnull})
    borrow(home / "cache", "openssl-*", "liboqs-*")
    environment = os.environ | {"XDG_CACHE_HOME": str(home / "cache")}

    def crosstls(*arguments, **settings):
        return run_tool(
            home / "venv/bin/crosstls", *arguments, cwd=home, env=environment | settings
        )

    assert crosstls("--version").startswith("crosstls ")
    assert "Examples:" in crosstls("--help")
    typed = {"_CROSSTLS_COMPLETE": "bash_complete", "COMP_WORDS": "crosstls ru", "COMP_CWORD": "1"}
    assert crosstls(**typed).split() == ["plain,run"]
    assert not list(home.glob("cache/crosstls/build-*"))

    algorithms = "Ed25519,CROSSrsdpg128fast,falcon512"
    crosstls("run", "--algs", algorithms, "--delays", "2", "--seconds", "0.2", "--out", "run")
    assert len(list(home.glob("cache/crosstls/build-*/modules/cross.so"))) == 1
    with (home / "run/results.csv").open(encoding="utf-8-sig") as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["ok"] * 3
    assert (home / "run/normalized.png").read_bytes().startswith(b"\x89PNG")
