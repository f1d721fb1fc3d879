"""Schemes that are only sizes and times."""

import resource
import zlib

import pytest

from certs.folders import run
from crosstls.base.errors import CrosstlsError
from crosstls.measure.endpoints import configure
from crosstls.system.testbed.local import LocalHost
from harness.plans import BRIEF, NO_DELAY, measured, received, results_of, schedule_of


def scheme(name="mine", **changes):
    keys = {"public_key": 1312, "signature": 2420, "sign": 0, "verify": 0} | changes
    lines = (f"{key} = {value!r}\n" for key, value in keys.items() if value is not None)
    return f'[schemes."{name}"]\n{"".join(lines)}'


@pytest.fixture
def openssl(tmp_path):
    """The openssl program with a scheme loaded, whose key has signed the file `message`."""
    text = scheme(public_key="40 kB", signature=70_000, sign="200ms", verify="0.1s")
    stack = schedule_of(f'algorithms = "mine/ed25519"\n{text}').units[0].stacks["default"]
    environment = configure(LocalHost("127.0.0.1", tmp_path), stack).environment

    def openssl(command):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = run("openssl", *command.split(), cwd=tmp_path, **environment)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        done.cpu_s = sum(after[:2]) - sum(before[:2])
        return done

    (tmp_path / "message").write_text("hello")
    assert openssl("genpkey -algorithm mine -out key").returncode == 0
    return openssl


def test_it_uses_its_time_and_its_bytes_and_rejects_changes(openssl, tmp_path):
    signing = openssl("pkeyutl -sign -rawin -inkey key -in message -out signature")
    assert (signing.returncode, signing.cpu_s >= 0.2) == (0, True)
    openssl("pkey -in key -pubout -outform DER -out public")
    signature, key = (tmp_path / "signature").read_bytes(), (tmp_path / "public").read_bytes()
    assert len(signature) == 70_000 and 40_000 < len(key) < 40_030
    assert len(zlib.compress(key + signature, 9)) > 110_000

    def verify(message, signature):
        (tmp_path / "m").write_text(message)
        (tmp_path / "s").write_bytes(signature)
        return openssl("pkeyutl -verify -rawin -pubin -inkey public -in m -sigfile s")

    checking = verify("hello", signature)
    assert (checking.returncode, checking.cpu_s >= 0.1) == (0, True)
    assert verify("hellO", signature).returncode == 1
    assert verify("hello", signature[:-1]).returncode == 1
    assert verify("hello", signature[:-1] + bytes([signature[-1] ^ 1])).returncode == 1


def test_it_stands_anywhere_in_a_chain_with_the_real_ones_bytes(namespaces):
    chains = '["mldsa44", "MINE", "mine/mldsa44/twin", "mldsa44/mine/mldsa44"]'
    real, *others = measured(f"algorithms = {chains}\n{scheme()}{scheme('twin')}")
    assert [received(each) for each in others] == pytest.approx([received(real)] * 3, abs=12)


@pytest.mark.slow
@pytest.mark.parametrize(
    "axes",
    [
        'certificates = ["raw-key", "mtc", "mtc-landmark"]',
        'certificates = "webpki"\nstaple = true\nmutual = true',
        'compression = "zlib"\nclients = 4',
        'probe = "s_time"',
        'transport = "quic"\ncertificates = "webpki"\nstaple = true',
    ],
)
def test_it_goes_with_other_axes(namespaces, axes):
    measured(f'algorithms = "mine"\n{axes}\n{scheme()}')


@pytest.mark.slow
def test_nginx_serves_it(namespaces, stock_prefix, monkeypatch):
    monkeypatch.setenv("CROSSTLS_NGINX", f"{stock_prefix}/bin/nginx")
    measured(f'algorithms = "mine"\nserver = "nginx"\n{scheme()}')


def test_the_stored_run_marks_it_and_a_large_one_is_only_a_ca(namespaces):
    chains = 'algorithms = ["mine", "mine/ed25519"]\n'
    schedule = schedule_of(BRIEF + NO_DELAY + chains + scheme(signature="70 kB"))
    assert {name: each.plugin for name, each in schedule.run.algorithms.items()} == {
        "mine": "made-up",
        "Ed25519": None,
    }
    assert "mine can only be a CA" in schedule.skipped[0].reason
    assert received(results_of(schedule)[0]) > 70_000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (scheme(signature=0), "schemes.mine.signature: 0 bytes is impossible"),
        (scheme(public_key=-5), "schemes.mine.public_key: -5 bytes is impossible"),
        (scheme(signature="20 MB"), "20,000,000 bytes is impossible"),
        (scheme(signature=2.5), "must be a whole number"),
        (scheme(sign="-1ms"), "schemes.mine.sign: should be greater than or equal to 0"),
        (scheme(sign="3 cycles"), "unknown unit"),
        (scheme(verify=None), "schemes.mine: lacks verify"),
        (scheme(library="a.so"), "a library has its own sizes"),
        (scheme(signatur=1), "did you mean signature"),
        (scheme() + scheme("mldsa44"), "the name mldsa44 already means ML-DSA-44"),
        (scheme() + scheme("MINE"), "already means mine"),
        (scheme("a/b"), "cannot name a scheme"),
        (scheme("SHA256"), "OpenSSL uses this name already"),
        ('schemes.mine.library = "absent.so"', "absent.so, is not a file"),
        (scheme(public_key="9 MB"), "bytes exceed TLS's 16,777,215"),
    ],
)
def test_a_wrong_scheme_is_refused_with_its_cause(text, message):
    name = "SHA256" if "SHA256" in text else "mine"
    with pytest.raises(CrosstlsError, match=message):
        schedule_of(f'algorithms = "{name}"\n{text}')


def test_only_the_harness_loads_the_module(build_dir):
    assert b"plugin-scheme" not in (build_dir / "modules/cross.so").read_bytes()
    assert "plug-in" not in run("openssl", "list", "-providers").stdout
    for text in b"margin_follows", b"crypto_sign_open accepts", b"sign_ns":
        assert text not in (build_dir / "modules/cross.so").read_bytes()


def test_an_installation_leaves_the_module_out(build_dir, tmp_path):
    done = run(build_dir / "venv/bin/cmake", "--install", build_dir, DESTDIR=str(tmp_path))
    assert done.returncode == 0, done.stderr
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert "cross.so" in {file.name for file in files}
    assert [file for file in files if b"plugin-scheme" in file.read_bytes()] == []
