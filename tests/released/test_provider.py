"""Keys and certificates that the releases wrote, and their algorithms and settings."""

import re
import socket
import subprocess

import pytest

from released.files import RELEASE, SECOND, SURFACE

KEYS = sorted([*RELEASE.glob("keys/*"), *SECOND.glob("keys/*")])
PRIVATE_KEYS = [
    keys / form
    for keys in KEYS
    for form in ("both.pem", "secret.der", "encrypted.pem")
    if (keys / form).exists()
]
IDENTIFIERS = {name: text.split() for name, text in SURFACE["provider"].items()}
CONFIGURATION = """
openssl_conf = openssl_init
[openssl_init]
providers = provider_sect
[provider_sect]
default = default_sect
cross = cross_sect
[default_sect]
activate = 1
[cross_sect]
activate = 1
"""


@pytest.fixture
def configured(tmp_path):
    def configured(*settings):
        (tmp_path / "openssl.cnf").write_text(CONFIGURATION + "\n".join(settings) + "\n")
        return {"OPENSSL_CONF": str(tmp_path / "openssl.cnf")}

    return configured


@pytest.fixture
def client_hello(tool_env):
    def client_hello(algorithms, **variables):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(60)
            address = f"127.0.0.1:{server.getsockname()[1]}"
            command = ["openssl", "s_client", "-connect", address, "-sigalgs", ":".join(algorithms)]
            with (
                subprocess.Popen(command, env=tool_env | variables, stdin=subprocess.DEVNULL),
                server.accept()[0] as connection,
                connection.makefile("rb") as stream,
            ):
                return stream.read(int.from_bytes(stream.read(5)[3:]))

    return client_hello


@pytest.mark.parametrize("key", PRIVATE_KEYS, ids=lambda key: f"{key.parent.name}/{key.name}")
def test_a_private_key_signs_for_its_public_key(run, key):
    keys = key.parent
    common = ("openssl", "pkeyutl", "-in", __file__)
    run(*common, "-sign", "-inkey", key, "-passin", "pass:released", "-out", "signature")
    run(*common, "-verify", "-pubin", "-inkey", keys / "public.pem", "-sigfile", "signature")


@pytest.mark.parametrize("keys", KEYS, ids=lambda keys: keys.name)
def test_keys_are_written_as_they_were(run, keys):
    read = ("openssl", "pkey", "-in", keys / "both.pem")
    assert run(*read) == (keys / "both.pem").read_text()
    assert run(*read, "-pubout") == (keys / "public.pem").read_text()


@pytest.mark.parametrize("keys", KEYS, ids=lambda keys: keys.name)
def test_a_certificate_verifies(run, keys):
    certificate = keys / "certificate.pem"
    options = ("-no_check_time", "-check_ss_sig", "-trusted", certificate)
    assert run("openssl", "verify", *options, certificate).endswith(": OK\n")


def test_every_algorithm_keeps_its_name_and_oid(run):
    listing = run("openssl", "list", "-signature-algorithms")
    offered = [set(names.split(", ")) for names in re.findall(r"{ (.*) } @ cross", listing)]
    for name, (oid, _) in IDENTIFIERS.items():
        assert any({name, oid} <= names for names in offered), name


def test_every_algorithm_keeps_its_code_point(client_hello, configured):
    points = {name: point for name, (_, point) in IDENTIFIERS.items() if point != "0"}
    hello = client_hello(points, **configured("tls_algorithms = *"))
    assert "".join(point.removeprefix("0x") for point in points.values()) in hello.hex()


def test_a_variable_moves_a_code_point(client_hello):
    moved = {"OQS_CODEPOINT_CROSSRSDP128FAST": "0xfe01", "OQS_CODEPOINT_FALCON512": "65026"}
    assert "0004fe01fe02" in client_hello(["CROSSrsdp128fast", "falcon512"], **moved).hex()


@pytest.mark.parametrize(
    ("value", "offered"),
    [
        ("none", set()),
        ("mayo[12], falcon512:CROSSrsdp128f*", {"mayo1", "mayo2", "falcon512", "CROSSrsdp128fast"}),
    ],
)
def test_tls_algorithms(run, configured, value, offered):
    variables = configured(f"tls_algorithms = {value}")
    listing = run("openssl", "list", "-tls-signature-algorithms", **variables)
    assert set(listing.strip().split(":")) & set(IDENTIFIERS) == offered


@pytest.mark.parametrize(
    ("setting", "variables", "shown"),
    [
        ("engine = native", {}, "engine=native"),
        ("engine = liboqs", {}, "engine=liboqs"),
        ("soft_load = 1", {"CROSS_BACKEND": "portable"}, "backend=portable"),
    ],
)
def test_the_engine_and_the_back_end(run, configured, setting, variables, shown):
    assert shown in run(
        "openssl", "list", "-providers", "-verbose", **configured(setting), **variables
    )
