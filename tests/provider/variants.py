"""Other builds of the provider. Each has a folder under build/variants, which later runs reuse."""

import contextlib
import dataclasses
import fcntl
import importlib.metadata
from pathlib import Path

from commands import run_tool
from provider.support import Setup

WITHOUT_LIBOQS = "-DCMAKE_DISABLE_FIND_PACKAGE_liboqs=ON"
# The engine's own tests sanitize its vector back ends, which take a minute to compile that way.
QUICK_TO_COMPILE = [
    "-DCMAKE_C_FLAGS_RELEASE=-O1",
    "-DCTHASH_TARGETS_X86_64=OFF",
    "-DCTHASH_TARGETS_AARCH64=OFF",
]


@dataclasses.dataclass(frozen=True)
class Builder:
    repo: Path
    built: Setup
    openssl: Path  # the prefix to build against

    @property
    def with_liboqs(self):
        return f"-Dliboqs_ROOT={(self.built.build / 'liboqs').resolve()}"

    @property
    def with_s2n_bignum(self):
        source = self.built.build / "s2n-bignum"
        return f"-DS2N_BIGNUM={source.resolve() if source.exists() else ''}"

    @property
    def engines(self):
        """The static libraries that `make build` made, each in the folder of its name."""
        names = ("crosstls", "cross", "slhdsa", "stateful")
        return [
            path for name in names for path in self.built.build.glob(f"engines/{name}/lib{name}.a")
        ]

    @contextlib.contextmanager
    def folder(self, name):
        """Locked, since tests run in several processes."""
        folder = self.built.build / "variants" / f"provider-{name}-{self.openssl.name}"
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield folder

    def project(self, name, *options):
        """The whole project, so that sanitizers see the engine too."""
        options = ["-DCROSSTLS_TOOLS=ON", self.with_s2n_bignum, *QUICK_TO_COMPILE, *options]
        targets = ["cross_provider", "provider-api", "provider-sequences"]
        return self._build(name, self.repo, options, targets)

    def provider(self, name, *options, source=None, targets=("all",)):
        """The provider alone, unoptimised, which takes seconds."""
        options = [
            f"-DPROVIDER={source or self.repo / 'provider'}",
            f"-DENGINES={self.built.build}",
            f"-DVERSION={importlib.metadata.version('crosstls')}",
            self.with_s2n_bignum,
            *options,
        ]
        return self._build(name, self.repo / "tests/provider/variant", options, targets)

    def _build(self, name, source, options, targets):
        environment = self.built.environment
        with self.folder(name) as folder:
            configure = ["-S", source, "-B", folder, "-G", "Ninja", *options]
            configure.append(f"-DOPENSSL_ROOT_DIR={self.openssl}")
            for arguments in configure, ["--build", folder, "-t", *targets]:
                run_tool("cmake", *arguments, env=environment)
        environment = environment | {
            "OPENSSL_MODULES": str(folder / "modules"),
            "PATH": f"{self.openssl / 'bin'}:{environment['PATH']}",
        }
        return Setup(environment, self.built.folder, str(self.openssl / "bin/openssl"), folder)
