"""Builds of the provider. Most tests run on both engines, under ASan and UBSan with leak checks."""

import dataclasses
import os
import platform
import subprocess

import pytest

from provider.support import Setup

# The engine's own tests sanitize its vector back ends, which take a minute to compile that way.
QUICK_TO_COMPILE = [
    "-DCMAKE_C_FLAGS_RELEASE=-O1",
    "-DCROSS_TARGETS_X86_64=OFF",
    "-DCROSS_TARGETS_AARCH64=OFF",
]


@pytest.fixture(scope="session")
def base(tool_env, build_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("provider")
    return Setup(tool_env, folder, str(build_dir / "openssl/bin/openssl"), build_dir)


@pytest.fixture(scope="session")
def build_variant(repo, base):
    """Builds the module and the API tests again with other options. Later runs reuse the folder."""

    def build(name, *options):
        folder = base.build / "variants" / f"provider-{name}"
        configure = ["-S", repo, "-B", folder, "-G", "Ninja", "-DCROSSTLS_TOOLS=ON", *options]
        configure += [f"-DOPENSSL_ROOT_DIR={(base.build / 'openssl').resolve()}", *QUICK_TO_COMPILE]
        for arguments in configure, ["--build", folder, "-t", "cross_provider", "provider-api"]:
            done = subprocess.run(
                ["cmake", *arguments], env=base.environment, capture_output=True, check=False
            )
            assert done.returncode == 0, (done.stdout + done.stderr).decode()
        environment = base.environment | {"OPENSSL_MODULES": str(folder / "modules")}
        return Setup(environment, base.folder, base.program, folder)

    return build


@pytest.fixture(scope="session")
def fixed_addresses():
    """A launcher, where allowed: older sanitizers crash under newer kernels' randomisation."""
    launcher = ("setarch", platform.machine(), "-R")
    allowed = subprocess.run([*launcher, "true"], capture_output=True, check=False).returncode == 0
    return launcher if allowed else ()


@pytest.fixture(scope="session")
def sanitized_base(base, build_variant, fixed_addresses):
    liboqs = f"-Dliboqs_ROOT={(base.build / 'liboqs').resolve()}"
    built = build_variant("asan", "-DCROSSTLS_SANITIZE=address,undefined", liboqs)
    compiler = os.environ.get("CC", "cc")
    runtime = subprocess.check_output([compiler, "-print-file-name=libasan.so"], text=True).strip()
    variables = (f"LD_PRELOAD={runtime}", "ASAN_OPTIONS=detect_leaks=1")
    return dataclasses.replace(built, launcher=(*fixed_addresses, "env", *variables))


@pytest.fixture(scope="session")
def without_liboqs(build_variant):
    return build_variant("alone", "-DCMAKE_DISABLE_FIND_PACKAGE_liboqs=ON")


@pytest.fixture(params=["native", "liboqs"])
def engine(request):
    return request.param


@pytest.fixture
def plain(base, tmp_path):
    """The module that `make build` makes, with its default settings."""
    return base.at(tmp_path).configured("")


@pytest.fixture
def sanitized(sanitized_base, tmp_path):
    return sanitized_base.at(tmp_path).configured("")


@pytest.fixture
def openssl(sanitized, engine):
    return sanitized.configured(f"engine = {engine}")
