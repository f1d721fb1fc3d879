"""build/env.sh adds our provider, and takes no other away."""

import os
import shutil

import pytest

from commands import try_tool

MD4_OF_NOTHING = "31d6cfe0d16ae931b73c59d7e0c089c0"  # RFC 1320


def md4(openssl, before):
    script = f'{before}\n"$0" dgst -md4 -provider legacy -r </dev/null'
    done = try_tool("bash", "-ec", script, openssl, env={"PATH": os.defpath})
    return done.stdout.partition(" ")[0] or done.stderr


def test_our_openssl_has_the_legacy_provider_in_itself(build_dir):
    assert md4("openssl", f". '{build_dir}/env.sh'") == MD4_OF_NOTHING
    assert md4(build_dir / "openssl/bin/openssl", "export OPENSSL_MODULES=/none") == MD4_OF_NOTHING


def test_the_systems_openssl_keeps_its_legacy_provider(build_dir):
    openssl = shutil.which("openssl", path=os.defpath)
    if not openssl or md4(openssl, "") != MD4_OF_NOTHING:
        pytest.skip("this host has no openssl with a legacy provider")
    assert md4(openssl, f". '{build_dir}/env.sh'") == MD4_OF_NOTHING
