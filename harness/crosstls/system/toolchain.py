"""Where the scripts, the profiles and the built programs are: in a checkout, or in a wheel."""

import functools
import hashlib
import importlib.metadata
import os
import site
import subprocess
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import BUNDLED_SOURCE, SOURCE, checkout_build

_BUILD_SETTINGS = ("CC", "LIBOQS_PREFIX", "OPENSSL_TARBALL")


class Toolchain:
    """Reading `source` costs nothing. The rest needs the build, which a wheel makes on demand."""

    source = SOURCE

    @functools.cached_property
    def build(self) -> Path:
        if SOURCE == BUNDLED_SOURCE:
            return _build_into_cache()
        build = checkout_build()
        if not _is_built(build):
            raise CrosstlsError(f"{build} holds no finished build; run `make build`")
        return build

    @property
    def openssl(self) -> Path:
        return self.build / "openssl" / "bin" / "openssl"

    @property
    def is_partial(self) -> bool:
        """A first sweep builds only what the default plan needs."""
        return (self.build / "partial").exists()

    def complete(self) -> None:
        if self.is_partial:
            _run_build(self.build)
            site.addsitedir(sysconfig.get_path("purelib"))  # It may have brought Dask.
            importlib.invalidate_caches()

    def require_quic(self) -> None:
        """Build ngtcp2, and the probe with it, the first time that a cell asks for QUIC."""
        if not (self.build / "ngtcp2").exists():
            options = ["--sweep"] if self.is_partial else []
            _run_build(self.build, *options, CROSSTLS_QUIC="1")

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

    def run(
        self, command: Sequence[str], text: str, environment: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Give `text` to a command, with `environment` added to ours, and wait for its end."""
        variables = {**self.environment(), **(environment or {})}
        return subprocess.run(
            command, input=text, env=variables, capture_output=True, errors="replace", check=False
        )


@functools.cache
def locate() -> Toolchain:
    return Toolchain()


def _is_built(build: Path) -> bool:
    return (build / "env.sh").is_file() and (build / "openssl").is_dir()


def _build_into_cache() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    build = cache / "crosstls" / f"build-{_build_key()}"
    if not _is_built(build):
        _run_build(build, "--sweep")
    return build


def _run_build(build: Path, *options: str, **settings: str) -> None:
    settings["CROSSTLS_BUILD"] = str(build)
    settings |= {"CROSSTLS_VENV": str(_tools_prefix())} if SOURCE == BUNDLED_SOURCE else {}
    command = ["bash", str(SOURCE / "scripts" / "build.sh"), *options]
    if subprocess.run(command, env=os.environ | settings, check=False).returncode:
        raise CrosstlsError("the build failed, for the reason above")


def _tools_prefix() -> Path:
    """Where pip put bin/ninja and bin/cmake, which need not be on PATH."""
    for file in importlib.metadata.files("ninja") or ():
        if file.match("bin/ninja") and ".." in file.parts:
            return Path(file.locate()).resolve().parents[1]
    raise CrosstlsError("the package `ninja` came without its program; reinstall it with pip")


def _build_key() -> str:
    digest = hashlib.sha256(repr([SOURCE, *map(os.environ.get, _BUILD_SETTINGS)]).encode())
    for file in sorted(SOURCE.rglob("*")):
        if file.is_file():
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]
