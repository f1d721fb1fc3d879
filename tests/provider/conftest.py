"""Builds of the provider. Most tests run on both engines, and again under ASan and UBSan.

PROVIDER_OPENSSL names the prefix of another OpenSSL to build the provider for and test it on.
With it, PROVIDER_PREFERRED adds the property query, which HSS needs where OpenSSL has its own LMS.
"""

import dataclasses
import os
import platform
from pathlib import Path

import pytest

from commands import run_tool, try_tool
from provider import variants
from provider.support import PREFER_CROSS, Setup


@pytest.fixture(scope="session")
def built(tool_env, build_dir, tmp_path_factory):
    """What `make build` made."""
    folder = tmp_path_factory.mktemp("provider")
    return Setup(tool_env, folder, str(build_dir / "openssl/bin/openssl"), build_dir)


@pytest.fixture(scope="session")
def builder(repo, built):
    prefix = os.environ.get("PROVIDER_OPENSSL", built.build / "openssl")
    return variants.Builder(repo, built, Path(prefix).resolve())


@pytest.fixture(scope="session")
def base(built, builder):
    if "PROVIDER_OPENSSL" in os.environ:
        made = builder.provider("plain", builder.with_liboqs)
        ending = PREFER_CROSS if "PROVIDER_PREFERRED" in os.environ else ""
        return dataclasses.replace(made, ending=ending).configured("")
    return built


@pytest.fixture(scope="session")
def fixed_addresses():
    """A launcher, where allowed: older sanitizers crash under newer kernels' randomisation."""
    launcher = ("setarch", platform.machine(), "-R")
    allowed = try_tool(*launcher, "true").returncode == 0
    return launcher if allowed else ()


@pytest.fixture(scope="session")
def sanitized_base(builder, fixed_addresses):
    made = builder.project("asan", "-DCROSSTLS_SANITIZE=address,undefined", builder.with_liboqs)
    compiler = os.environ.get("CC", "cc")
    runtime = run_tool(compiler, "-print-file-name=libasan.so").strip()
    # LeakSanitizer misreads the thread-local storage of a module that was opened at run time.
    variables = (f"LD_PRELOAD={runtime}", "ASAN_OPTIONS=detect_leaks=1:intercept_tls_get_addr=0")
    return dataclasses.replace(made, launcher=(*fixed_addresses, "env", *variables))


@pytest.fixture(scope="session")
def without_liboqs(builder):
    return builder.provider("alone", variants.WITHOUT_LIBOQS, "-DS2N_BIGNUM=")  # as the package is


@pytest.fixture(params=["native", "liboqs"])
def engine(request):
    return request.param


@pytest.fixture
def plain(base, tmp_path):
    """The module that `make build` makes, with its default settings."""
    return base.at(tmp_path).configured("")


@pytest.fixture(params=["plain", pytest.param("sanitized", marks=pytest.mark.slow)])
def each_build(request, tmp_path):
    """The plain module, and in the slow tier one with sanitizers and leak checks."""
    setup = request.getfixturevalue("base" if request.param == "plain" else "sanitized_base")
    return setup.at(tmp_path).configured("")


@pytest.fixture
def openssl(each_build, engine):
    return each_build.configured(f"engine = {engine}")
