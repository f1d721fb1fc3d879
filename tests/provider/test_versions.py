"""OpenSSL 3.6, 4.0 and 4.1. Everything else here runs on 3.5."""

import dataclasses
import os
import sys

import pytest

from commands import run_tool
from provider.support import QUICK, assert_signed_by, served_from

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("version", "suite"),
    [
        ("3.6", "provider"),
        ("4.0", "provider"),
        ("4.1", "provider"),
        ("4.1", "composite"),
        ("4.1", "state"),
    ],
)
def test_the_quick_tier_passes_with_a_module_built_for(
    newer_openssl, repo, tmp_path, version, suite
):
    preferred = {"PROVIDER_PREFERRED": "1"} if suite == "state" else {}
    options = ["-q", "-m", "not slow", "-p", "no:cacheprovider", "--basetemp", tmp_path]
    run_tool(
        sys.executable,
        "-m",
        "pytest",
        f"tests/{suite}",
        *options,
        env=os.environ | {"PROVIDER_OPENSSL": str(newer_openssl(version))} | preferred,
        cwd=repo,
    )


@pytest.fixture
def under(built, newer_openssl, tmp_path):
    """The module that was built for 3.5, under another `openssl`."""

    def under(version):
        program = newer_openssl(version) / "bin/openssl"
        return dataclasses.replace(built, folder=tmp_path, program=str(program)).configured("")

    return under


def test_one_module_serves_3_5_and_3_6(under, built, repo, tmp_path):
    older, newer = built.at(tmp_path), under("3.6")
    newer.issue(repo, QUICK, "chain")
    for server, client in (older, newer), (newer, older):
        done = server.handshake(served_from("chain"), "-CAfile chain/root.pem", client)
        assert_signed_by(done, QUICK)


def test_another_major_version_is_told_to_build_again(under):
    four = under("4.0")
    text = four.refuses(f"genpkey -algorithm {QUICK}")
    assert "not loaded: this is OpenSSL 4.0" in text
    assert "built for OpenSSL 3: build it again" in text
    assert "BEGIN PRIVATE KEY" in four.configured("soft_load = 1")("genpkey -algorithm ED25519")
