"""Where the scripts, the profiles and the built programs are: in a checkout, or in a wheel."""

import functools
import hashlib
import importlib.metadata
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from crosstls.errors import CrosstlsError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the C sources, scripts and data here.
_BUNDLED_SOURCE = _PACKAGE / "_source"
_BUILD_SETTINGS = ("CC", "LIBOQS_PREFIX", "OPENSSL_TARBALL")


class ToolchainError(CrosstlsError):
    """The programs are not built, or building them failed."""


@dataclass(frozen=True)
class Toolchain:
    """Reading `source` costs nothing. The rest needs the build, which a wheel makes on demand."""

    source: Path

    @functools.cached_property
    def build(self) -> Path:
        if self.source == _BUNDLED_SOURCE:
            return _build_into_cache(self.source)
        build = Path(os.environ.get("CROSSTLS_BUILD") or self.source / "build")
        if not _is_built(build):
            raise ToolchainError(f"{build} holds no finished build; run `make build`")
        return build

    @property
    def openssl(self) -> Path:
        return self.build / "openssl" / "bin" / "openssl"

    @property
    def probe(self) -> Path:
        return self.build / "bin" / "crosstls-probe"

    @property
    def delayline(self) -> Path:
        return self.build / "bin" / "crosstls-delayline"

    def environment(self) -> dict[str, str]:
        """This process's environment as after `. build/env.sh`, with `ip` and `tc` in reach."""
        inherited = os.environ.get("PATH", os.defpath)
        folders = (self.build / "bin", self.openssl.parent, inherited, "/usr/sbin", "/sbin")
        return {
            **os.environ,
            "PATH": os.pathsep.join(map(str, folders)),
            "OPENSSL_CONF": str(self.build / "openssl.cnf"),
            "OPENSSL_MODULES": str(self.build / "modules"),
        }


@functools.cache
def locate() -> Toolchain:
    return Toolchain(_BUNDLED_SOURCE if _BUNDLED_SOURCE.is_dir() else _PACKAGE.parents[1])


def _is_built(build: Path) -> bool:
    return (build / "env.sh").is_file() and (build / "openssl").is_dir()


def _build_into_cache(source: Path) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    build = cache / "crosstls" / f"build-{_build_key(source)}"
    if not _is_built(build):
        settings = {"CROSSTLS_BUILD": str(build), "CROSSTLS_VENV": str(_tools_prefix())}
        script = source / "scripts" / "build.sh"
        if subprocess.run(["bash", script], env=os.environ | settings, check=False).returncode:
            raise ToolchainError("the first-use build failed, for the reason above")
    return build


def _tools_prefix() -> Path:
    """Where pip put bin/ninja and bin/cmake, which need not be on PATH."""
    for file in importlib.metadata.files("ninja") or ():
        if file.match("bin/ninja") and ".." in file.parts:
            return Path(file.locate()).resolve().parents[1]
    raise ToolchainError("the package `ninja` came without its program; reinstall it with pip")


def _build_key(source: Path) -> str:
    digest = hashlib.sha256(repr([source, *map(os.environ.get, _BUILD_SETTINGS)]).encode())
    for file in sorted(source.rglob("*")):
        if file.is_file():
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]
