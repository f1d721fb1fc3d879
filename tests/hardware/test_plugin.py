"""Real TLS handshakes that the RTL signs and the software verifies."""

import ctypes
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from accelerator import software
from accelerator.core import build
from cross.sets import SETS
from harness.plans import measured, received
from provider.support import Setup, assert_signed_by, served_from

pytestmark = pytest.mark.slow

NAME = "CROSSrsdp128fast"
PARAMS = SETS[NAME]


@pytest.fixture(scope="module")
def library():
    return build(software.named(NAME))


def test_the_manuals_plan_makes_handshakes(namespaces, manual, library):
    plan = tomllib.loads(manual("hardware/README.md", "In a TLS handshake")[0])
    assert library.match(plan["schemes"]["CROSS-RTL"]["library"])
    in_software, in_rtl = measured(
        f"algorithms = {plan['algorithms']}\nschemes.CROSS-RTL.library = '{library}'\n"
    )
    assert received(in_rtl) == pytest.approx(received(in_software), abs=200)
    assert received(in_rtl) > 3 * PARAMS.sig_bytes


def test_a_client_with_our_provider_accepts_a_server_with_only_the_rtl(
    repo, build_dir, tool_env, tmp_path, library
):
    """The server offers the plug-in under the set's own name, OID and code point."""
    configuration = tmp_path / "rtl.cnf"
    configuration.write_text(f"""
        openssl_conf = init
        [init]
        providers = providers
        [providers]
        default = default_sect
        rtl = rtl_sect
        [default_sect]
        activate = 1
        [rtl_sect]
        activate = 1
        module = {build_dir}/modules/plugin-scheme.so
        algorithm = {NAME}
        oid = 1.3.6.1.4.1.62245.2.1.2.2.2
        code_point = {0xFF54}
        library = {library}
        public_key = {PARAMS.pk_bytes}
        secret_key = {PARAMS.sk_bytes}
        signature = {PARAMS.sig_bytes}
        margin = 0
        margin_follows = 0
    """)
    ours = Setup(tool_env, tmp_path, str(build_dir / "openssl/bin/openssl"), build_dir)
    server = ours.changed(OPENSSL_CONF=str(configuration))
    assert "name: crosstls plug-in" in server("list -providers")
    assert "  cross\n" not in server("list -providers")
    server.issue(repo, NAME, "chain")
    done = server.handshake(served_from("chain"), f"-CAfile chain/root.pem -sigalgs {NAME}", ours)
    assert_signed_by(done, NAME)


def test_threads_take_turns_and_every_signature_is_fresh(library):
    plugin, size = ctypes.CDLL(library), ctypes.c_ulonglong
    public_key, secret_key = map(ctypes.create_string_buffer, (PARAMS.pk_bytes, PARAMS.sk_bytes))
    assert plugin.crypto_sign_keypair(public_key, secret_key) == 0
    assert public_key.raw == software.named(NAME).public_key(secret_key.raw)

    def sign(_):
        signed = ctypes.create_string_buffer(1 + PARAMS.sig_bytes)
        assert plugin.crypto_sign(signed, ctypes.byref(size()), b"m", size(1), secret_key) == 0
        return signed.raw

    def opens(signed):
        out = (ctypes.create_string_buffer(len(signed)), ctypes.byref(size()))
        return plugin.crypto_sign_open(*out, signed, size(len(signed)), public_key) == 0

    with ThreadPoolExecutor(4) as pool:
        signatures = set(pool.map(sign, range(8)))
    assert list(map(opens, signatures)) == [True] * 8
    signed = signatures.pop()
    assert not any(map(opens, [b"n" + signed[1:], signed[:-1], signed[2:], b""]))
