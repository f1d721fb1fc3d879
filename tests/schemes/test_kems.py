"""A plan's own KEM as a group: made up, or from a library with NIST's KEM API."""

import csv
import re
import subprocess

import pytest

from certs.folders import run
from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.catalog.libraries import examine
from crosstls.plan.schemes import MAX_SHARE, Scheme
from harness.plans import BRIEF, NO_DELAY, measured, received, schedule_of, sent

CHAIN = 'algorithms = "Ed25519"\n'
SIGNATURE = "schemes.sig = { public_key = 32, signature = 64, sign = 0, verify = 0 }\n"


def kem(name="mine", **changes):
    keys = {"public_key": 3000, "ciphertext": 5000, "encapsulate": 0, "decapsulate": 0} | changes
    lines = (f"schemes.{name}.{key} = {each!r}\n" for key, each in keys.items() if each is not None)
    return "".join(lines)


@pytest.fixture
def toy(library):
    return lambda habit="PLAIN": f"schemes.toy.library = '{library(habit, 'faulty_kem')}'\n"


def test_a_handshake_carries_the_shares(namespaces, toy):
    real, *own = measured(f'{CHAIN}groups = ["X25519", "MINE", "toy"]\n{kem()}{toy()}')
    assert [each.negotiated["group"] for each in own] == ["mine", "toy"]
    # X25519's shares have 32 bytes, and its ClientHello lists point formats.
    assert [sent(each) - sent(real) + 32 for each in own] == pytest.approx([3000, 700], abs=8)
    assert [received(each) - received(real) + 32 for each in own] == [5000, 900]


def test_each_side_spends_its_own_time(namespaces):
    (result,) = measured(f'{CHAIN}groups = "mine"\n{kem(keygen=20, encapsulate=8, decapsulate=10)}')
    batch = result.batches[0]
    assert batch.client_cpu_us >= 30_000 * batch.handshakes
    assert 8000 <= batch.server_cpu_us / batch.handshakes < 18_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "axes",
    ["resumption = [false, true]", "clients = 4", 'transport = "quic"', 'server = "s_server"'],
)
def test_the_largest_shares_go_with_other_axes(namespaces, toy, axes):
    largest = kem(public_key=MAX_SHARE, ciphertext=MAX_SHARE)
    measured(f'algorithms = "sig"\ngroups = ["mine", "toy"]\n{axes}\n{largest}{toy()}{SIGNATURE}')


def test_a_glob_takes_only_its_own_kind(toy, library):
    schemes = f"{toy()}schemes.top.library = '{library('PLAIN')}'\n{kem('tom')}"
    cells = schedule_of(f'algorithms = "to*"\ngroups = "to*"\n{NO_DELAY}{schemes}').run.cells
    assert [(cell.leaf, cell.group) for cell in cells] == [("top", "toy"), ("top", "tom")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (kem(sign=1), "sign is for a signature, and ciphertext for a KEM"),
        (kem(decapsulate=None), "schemes.mine: lacks decapsulate;"),
        (kem(library="a.so"), "a library has its own sizes"),
        (kem(public_key="261 kB"), "its 261,000-byte public key exceeds the 64,000"),
        (kem(ciphertext=MAX_SHARE + 1), "its 64,001-byte ciphertext exceeds"),
        (kem("X25519"), "the name X25519 already means x25519"),
        (kem("mlkem2048"), "the name mlkem2048 already means a real group"),
        (kem() + 'ca = "Ed25519"\nleaf = "Mine"', "leaf: mine is a KEM; name it in `groups`"),
        (SIGNATURE + 'groups = "sig"', "groups: sig is a signature; name it in `algorithms`"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(text, message):
    with pytest.raises(CrosstlsError, match=message):
        schedule_of(CHAIN + text)


def test_a_library_in_the_wrong_place_or_too_large_is_refused(toy, library):
    for text, message in {
        f'algorithms = "toy/Ed25519"\n{toy()}': "toy is a KEM",
        f"{CHAIN}groups = 'a'\nschemes.a.library = '{library('PLAIN')}'": "a is a signature",
        f'{CHAIN}groups = "toy"\n{toy("KEY_BYTES=70000")}': "70,000-byte public key exceeds",
        f'{CHAIN}groups = "toy"\n{toy("DISAGREES")}': "library of toy, .*: its secrets disagree",
    }.items():
        with pytest.raises(CrosstlsError, match=message):
            schedule_of(text)


def test_sizes_are_learnt_even_from_a_ciphertext_that_ends_in_zero(library):
    found = examine(library("PLAIN", "faulty_kem"), 120)
    sizes = (found.public_key, found.secret_key, found.ciphertext, found.shared_secret)
    assert sizes == (700, 24, 900, 24)


@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        ("NO_DEC", "it does not export crypto_kem_dec$"),
        ("REJECTS_ALL", "crypto_kem_dec rejects what crypto_kem_enc made"),
        ("IGNORES_CIPHERTEXT", "the same secret for a changed ciphertext"),
        ("CRASH_IN_DEC", "it crashed in crypto_kem_dec"),
    ],
)
def test_a_fault_is_named(library, habit, cause):
    with pytest.raises(ProbeError, match=cause):
        examine(library(habit, "faulty_kem"), 120)


def test_a_signature_is_stored_with_the_keys_of_the_first_release():
    stored = Scheme(public_key=1, signature=1, sign=0, verify=0).model_dump()
    assert set(stored) == {"public_key", "signature", "sign", "verify", "library", "category"}


@pytest.fixture
def crosstls(tmp_path, toy):
    """Runs a command in a folder whose plan.toml has both kinds."""
    groups = f'groups = ["mine", "toy"]\n{kem(keygen=3, encapsulate=2, decapsulate=1)}{toy()}'
    (tmp_path / "plan.toml").write_text(BRIEF + NO_DELAY + CHAIN + groups)

    def crosstls(*arguments):
        done = run("crosstls", *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return crosstls


def column(path, name):
    with path.open(encoding="utf-8-sig") as file:
        return [row[name] for row in csv.DictReader(file)]


@pytest.mark.slow
def test_reports_and_predictions_mark_the_group_and_not_the_chain(namespaces, crosstls, tmp_path):
    texts = [crosstls(verb, "plan.toml", "--out", verb) for verb in ("run", "predict")]
    names = ("results.md", "results.tex", "report.html")
    for text in texts + [(tmp_path / "run" / name).read_text() for name in names]:
        assert "mine (made-up)" in text and "toy (library)" in text
        assert "Ed25519 (made-up)" not in text
    assert column(tmp_path / "run/results.csv", "plugin") == ["made-up", "library"]


@pytest.mark.slow
def test_the_benchmark_times_them(crosstls):
    output = crosstls("bench", "versus", "--seconds", "0", "plan.toml", "ML-KEM-768")
    assert re.search(r"mine .*\ntoy .*\nML-KEM-768 ", output)
    assert "encapsulate" in output
    assert float(re.search(r"mine +([\d,]+)", output)[1].replace(",", "")) >= 1900


@pytest.mark.slow
def test_a_bundle_carries_them(crosstls, tmp_path, tool_env, library):
    command = ["crosstls", "serve", "plan.toml", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=tool_env, stdout=subprocess.PIPE) as server:
        try:
            assert any(b"crosstls connect" in line for line in server.stdout)
            crosstls("connect", "bundle.json", "--out", "without")
            named = f"--library=toy={library('PLAIN', 'faulty_kem')}"
            assert "toy (library)" in crosstls("connect", "bundle.json", named, "--out", "given")
        finally:
            server.terminate()
    assert column(tmp_path / "without/results.csv", "status") == ["ok", "skipped"]
    assert "add --library toy=PATH" in column(tmp_path / "without/results.csv", "reason")[1]
    assert column(tmp_path / "given/results.csv", "status") == ["ok", "ok"]
