"""Settings, and the hosts that the module loads into."""

import dataclasses
import importlib.metadata
import re
import shutil

import pytest

from commands import require, run_tool
from provider.groups import CODE_POINTS, WITH_MLKEM, shown
from provider.support import CROSS_SETS, QUICK, SPHINCS_SETS, TLS_SETS
from released.files import SURFACE

NOT_LOADED = "cross provider not loaded: "


def released_signatures(setup):
    """Those on offer that release 0.1.0 knew. Its record lacks SNOVA, as liboqs 0.13 does."""
    names = re.findall(r"\w+", setup("list -signature-algorithms"))
    return {name for name in names if name in SURFACE["provider"] or name.startswith("snova")}


def test_list_shows_version_and_back_end(plain):
    text = plain.changed(CROSS_BACKEND="portable")("list -providers -verbose")
    assert f"version: {importlib.metadata.version('crosstls')}\n" in text
    assert "build info: engine=native backend=portable others=liboqs-" in text
    text = plain.configured("engine = liboqs")("list -providers -verbose")
    assert "build info: engine=liboqs backend=liboqs-" in text


def test_the_command_line_can_load_it(plain):
    unconfigured = plain.changed(OPENSSL_CONF="/dev/null")
    command = f"genpkey -algorithm {QUICK} -provider cross"
    assert "BEGIN PRIVATE KEY" in unconfigured(f"{command} -provider default")
    assert "is the default provider active" in unconfigured.refuses(command)


@pytest.mark.parametrize(
    ("settings", "variables", "cause"),
    [
        ("engine = libqos", {}, "engine = libqos: choose native or liboqs"),
        ("tls_algorithms = mayo1 CROSSrsdp128", {}, "CROSSrsdp128: no algorithm has this name"),
        ("tls_algorithms = CROSSrsdp256fast", {}, "does not fit a TLS handshake"),
        ("tls_algorithms = MLDSA44-RSA2048-PKCS15-SHA256", {}, "but no handshake"),
        ("", {"OQS_CODEPOINT_MLDSA44_RSA2048_PKCS15_SHA256": "65000"}, "but no handshake"),
        ("tls_algorithms = ,", {}, "tls_algorithms is empty"),
        ("threads = 0", {}, "threads = 0: give a whole number from 1 to 64"),
        ("threads = 65", {}, "threads = 65: give a whole number"),
        ("threads = two", {}, "threads = two: give a whole number"),
        ("threads = 18446744073709551618", {}, "give a whole number"),
        ("precompute =", {}, "precompute = : give a whole number from 0 to 1024"),
        ("precompute = -1", {}, "precompute = -1: give a whole number"),
        ("precompute = 1.5", {}, "precompute = 1.5: give a whole number"),
        ("engine = liboqs\nthreads = 2", {}, "threads = 2 needs engine = native"),
        ("engine = liboqs\nprecompute = 1", {}, "precompute = 1 needs engine = native"),
        ("sphincs_engine = oqs", {}, "sphincs_engine = oqs: choose native or liboqs"),
        ("slhdsa_masking = 2", {}, "slhdsa_masking = 2: choose on or off"),
        ("slhdsa_cache_kib = 1M", {}, "slhdsa_cache_kib = 1M: give a whole number from 0 to"),
        ("engine = liboqs\nslhdsa_masking = 1", {}, "masking = on needs sphincs_engine = native"),
        ("sphincs_engine = liboqs\nslhdsa_verify = on", {}, "verify = on needs sphincs_engine"),
        ("tls_algorithms = bikel1", {}, "bikel1: it is a group"),
        ("", {"STATEFUL_BACKEND": "sse9"}, "STATEFUL_BACKEND names no back end"),
        ("", {"SLHDSA_BACKEND": "sse9"}, "SLHDSA_BACKEND names no back end"),
        ("", {"OQS_CODEPOINT_BIKEL1": "0xfe13"}, "bikel1 and bikel3 share the code point"),
        ("", {"CROSS_BACKEND": "sse9"}, "CROSS_BACKEND names no back end"),
        ("", {"OQS_CODEPOINT_CROSSRSDP128FAST": "65536"}, "FAST=65536: give a number"),
        ("", {"OQS_CODEPOINT_CROSSRSDP128FAST": "ff54"}, "FAST=ff54: give a number"),
        ("", {"OQS_CODEPOINT_CROSSRSDP128FAST": "0xff53"}, "share the code point 0xff53"),
        ("", {"OQS_CODEPOINT_CROSSRSDP256FAST": "65000"}, "does not fit a TLS handshake"),
    ],
)
def test_a_bad_setting_is_reported(each_build, settings, variables, cause):
    done = each_build.configured(settings).changed(**variables).attempt("list -providers")
    assert re.search(f"^{NOT_LOADED}.*{cause}", done.stderr, re.MULTILINE), done.stderr
    assert "CROSS Provider" not in done.stdout


@pytest.mark.parametrize("name", ["engin", "Engine", "tls-algorithms", "colour"])
def test_an_unknown_setting_is_named(each_build, name):
    done = each_build.configured(f"{name} = liboqs\n[other]\nunused = 1").attempt("list -providers")
    assert "CROSS Provider" in done.stdout
    (line,) = done.stderr.splitlines()
    assert f'unknown setting "{name}" in [cross_sect]; the settings are: engine tls_alg' in line


def test_an_unknown_setting_is_found_in_an_included_file(plain, tmp_path):
    (tmp_path / "more.cnf").write_text("[cross_sect]\nengin = liboqs\n")
    assert '"engin"' in plain.configured(".include more.cnf")("list -providers")


def test_known_settings_and_the_stock_file_are_silent(plain, base):
    settings = "engine = native\ntls_algorithms = *\nsoft_load = 1\nidentity = cross"
    for setup in plain.configured(settings), base:
        assert setup.attempt("list -providers").stderr == ""


def test_a_program_can_read_the_settings_in_force(plain):
    def read(settings):
        done = plain.configured(settings).execute(plain.build / "bin/provider-loading", "settings")
        return dict(line.split("=", 1) for line in done.stdout.splitlines())

    assert read("") == {
        "accelerate": "none",
        "engine": "native",
        "tls_algorithms": "usual",
        "threads": "1",
        "precompute": "0",
        "sphincs_engine": "native",
        "slhdsa_masking": "off",
        "slhdsa_verify": "off",
        "slhdsa_cache_kib": "256",
        "stateful_logs": "",
    }
    assert read("slhdsa_masking = Yes")["slhdsa_masking"] == "on"
    assert {"threads": "2", "precompute": "8"}.items() <= read("threads=02\nprecompute=8").items()
    changed = read("engine = LibOQS\ntls_algorithms = CROSS*")
    assert (changed["engine"], changed["tls_algorithms"]) == ("liboqs", "CROSS*")
    assert changed["sphincs_engine"] == "liboqs"


@pytest.mark.parametrize("configured", [False, True])
def test_threads_load_it_at_the_same_moment(plain, configured):
    """With a file, the first load also loads the provider into the default context."""
    setup = plain if configured else plain.changed(OPENSSL_CONF="/dev/null")
    for _ in range(15):
        done = setup.execute(plain.build / "bin/provider-loading", "race")
        assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_every_scheme_that_liboqs_has_is_offered_and_works(plain, repo, build_dir):
    def letters(name):
        return re.sub(r"[\W_]", "", name).lower()

    header = (build_dir / "liboqs/include/oqs/oqsconfig.h").read_text()
    enabled = [letters(name) for name in re.findall(r"#define OQS_ENABLE_SIG_(\w+) 1", header)]
    table = (repo / "provider/algorithms.def").read_text()
    expected = [
        name
        for name, in_liboqs in re.findall(r'^ALGORITHM\((\w+),.*"(.*)"\)$', table, re.MULTILINE)
        if name not in CROSS_SETS and any(one.endswith(letters(in_liboqs)) for one in enabled)
    ]
    assert expected
    offered = plain.configured("tls_algorithms = *").tls_algorithms()
    assert offered[-len(TLS_SETS + expected) :] == TLS_SETS + expected
    plain.api("signs", *expected)


def test_only_the_entry_point_is_exported(plain):
    listing = plain.execute("nm", "-D", "--defined-only", plain.build / "modules/cross.so").stdout
    assert re.findall(r" T (\w+)", listing) == ["OSSL_provider_init"]


def test_only_symbols_of_openssl_3_0_are_needed(built):
    listing = built.execute("nm", "-D", built.build / "modules/cross.so").stdout
    assert set(re.findall(r"@(OPENSSL_\S+)", listing)) == {"OPENSSL_3.0.0"}


@pytest.fixture
def old(built, tmp_path):
    """The system's openssl, where that is 3.0 to 3.4."""
    system = dataclasses.replace(
        built, folder=tmp_path, program=shutil.which("openssl", path="/usr/bin") or "false"
    )
    found = re.match(r"OpenSSL (3\.[0-4]\.\d+)", system.attempt("version").stdout)
    if not found:
        pytest.skip("the system's OpenSSL is not one of 3.0 to 3.4")
    return system, f"this is OpenSSL {found[1]}, and CROSS in TLS needs OpenSSL 3.5 or later"


def test_an_old_openssl_is_told_the_version_that_it_needs(old):
    system, message = old
    assert message in system.changed(OPENSSL_CONF="/dev/null").refuses("list -provider cross")
    for settings in "", "soft_load = 1":
        assert message in system.configured(settings).attempt("list -providers").stderr


def test_soft_load_keeps_other_old_programs_quiet(old, tmp_path):
    system, message = old
    (tmp_path / "other").symlink_to(system.program)
    other = dataclasses.replace(system, program=str(tmp_path / "other"))
    assert message in other.configured("").attempt("list -providers").stderr
    assert NOT_LOADED not in other.configured("soft_load = 1").attempt("list -providers").stderr


@pytest.mark.slow
def test_without_liboqs_it_needs_libcrypto_alone(without_liboqs, tmp_path):
    alone = without_liboqs.at(tmp_path).configured("")
    dynamic = alone.execute("readelf", "-d", alone.build / "modules/cross.so").stdout
    assert set(re.findall(r"NEEDED.*\[(\w+)\.so", dynamic)) == {"libcrypto", "libc"}
    assert released_signatures(alone) == {*CROSS_SETS, *SPHINCS_SETS}
    groups = alone("list -tls-groups").strip().split(":")
    ours = {*WITH_MLKEM, *(name for name in CODE_POINTS if "bike" in name)}
    assert ours == {name for name in CODE_POINTS if shown(name) in groups}
    assert alone.configured("tls_algorithms = *").tls_algorithms()[-len(TLS_SETS) :] == TLS_SETS
    for settings, cause in (
        ("engine = liboqs", "built without liboqs"),
        ("tls_algorithms = falcon512", "needs a build with a liboqs"),
    ):
        assert cause in alone.configured(settings).attempt("list -providers").stderr


def test_a_program_with_a_libcrypto_of_its_own_exits_cleanly(tool_env):
    """The cargo of rustup is one, and reads OPENSSL_CONF."""
    require("cargo")
    assert run_tool("cargo", "--version", env=tool_env).startswith("cargo ")
