"""Profiles and users' own chains, from a plan to its results."""

import pytest

from certs.folders import issue, openssl
from crosstls.base.errors import CrosstlsError
from crosstls.plan import load_plan, override
from crosstls.results.store import difference
from crosstls.schedule import prepare
from harness.plans import measured, plan_of, received, schedule_of

K, S = 1312, 2420  # of ML-DSA-44


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "out"
    return issue(
        "--profile=webpki", "--intermediates=2", "--name=*.shop.example", "Ed25519", folder
    )


def test_each_profile_sends_what_the_manual_says(namespaces, site):
    results = measured(
        f'algorithms = "mldsa44"\n[[sweeps]]\ncertificates = "webpki"\nstaple = [false, true]\n'
        f'[[sweeps]]\ncertificates = ["MTC", "mtc-landmark", "raw_key", "{site}/chain.pem"]'
    )
    payloads = [5 * S + 2 * K, 6 * S + 2 * K, 3 * S + K + 384, S + K + 736, S + K, 6 * S + 3 * K]
    for result, payload in zip(results, payloads, strict=True):
        hello_and_framing = received(result) - payload
        assert 1000 < hello_and_framing < 1000 + 600 * result.cell.depth, result.cell.certificates


@pytest.mark.slow
@pytest.mark.parametrize(
    "axes",
    [
        "mutual = true",
        "resumption = true",
        'transport = "quic"',
        "clients = 3\npadding = 999",
        'algorithms = "CROSSrsdpg128fast/RSA-2048/ECDSA-P256"',
    ],
)
def test_profiles_go_with_other_axes(namespaces, axes):
    profiles = '["webpki", "raw-key", "mtc", "mtc-landmark"]'
    measured(f'algorithms = "ed25519"\ncertificates = {profiles}\n[[sweeps]]\n{axes}')


@pytest.mark.slow
def test_a_staple_and_scts_are_verified_without_the_intermediates(namespaces):
    axes = 'certificates = ["bare", "webpki"]\nstaple = true\nsend_intermediates = false'
    measured(f'algorithms = "ed25519"\n{axes}')


@pytest.mark.slow
def test_nginx_serves_all_but_raw_keys(namespaces, stock_prefix, monkeypatch, site):
    monkeypatch.setenv("CROSSTLS_NGINX", f"{stock_prefix}/bin/nginx")
    measured(
        'algorithms = "mldsa44"\nserver = "nginx"\n'
        '[[sweeps]]\ncertificates = ["mtc", "mtc-landmark"]'
        f'\n[[sweeps]]\ncertificates = ["webpki", "{site}/chain.pem"]\nstaple = true'
    )


@pytest.mark.parametrize(
    ("axes", "reason"),
    [
        ('certificates = "mtc"\nstaple = true', "mtc has no OCSP response"),
        ('certificates = "raw-key"\ncompression = "zlib"', "no raw key"),
        ('certificates = "raw-key"\nserver = "nginx"', "nginx has no raw public keys"),
        ('certificates = "webpki"\nprobe = "s_time"', "bare certificates only"),
        ('certificates = "webpki"\nalgorithms = "CROSSrsdp192fast"', "exceed RFC 6962's 65,535"),
        ('certificates = "mtc"\nalgorithms = "CROSSrsdp192fast"', "the 65,535 that the draft"),
        ('staple = true\nalgorithms = "CROSSrsdp256fast/ed25519"', "exceeds TLS's 65,535"),
    ],
)
def test_what_cannot_work_is_skipped_with_the_reason(axes, reason):
    schedule = schedule_of(f'algorithms = "ed25519"\n[[sweeps]]\n[[sweeps]]\n{axes}')
    assert schedule.skipped
    assert all(reason in result.reason for result in schedule.skipped)


def test_a_chain_takes_the_depth_of_the_file(site):
    chains = '["ed25519", "ed448/mldsa44/ed25519", "ed448/ed448/mldsa44/ed448/ed25519"]'
    schedule = schedule_of(
        f'algorithms = {chains}\ncertificates = "{site}/chain.pem"\ndepth = [2, 3]\nlinks = "city"'
    )
    assert [cell.chain for cell in schedule.units[0].cells] == [
        ("Ed25519",) * 4,
        ("Ed448", "ML-DSA-44", "ML-DSA-44", "Ed25519"),
    ]
    assert "has 4 levels, and this chain names 5" in schedule.skipped[0].reason


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_lies_beside_its_plan_and_its_key_goes_nowhere(site, tmp_path, encoding):
    key, chain = (site / "server.key").read_text(), (site / "chain.pem").read_text()
    (tmp_path / "my chain.pem").write_text(f"# café\n{key}{chain}", encoding, newline="\r\n")
    (tmp_path / "plan.toml").write_text('algorithms = "ed25519"\ncertificates = "my chain.pem"')
    plan = load_plan(str(tmp_path / "plan.toml"))
    assert key.splitlines()[1] not in str(dict(plan))
    assert prepare(plan).units[0].outlines["my chain.pem"].pem == chain


def test_a_run_does_not_resume_with_another_file(site, tmp_path):
    def run_of(stems):
        (tmp_path / "c.pem").write_text("".join((site / f"{s}.pem").read_text() for s in stems))
        return schedule_of(f'algorithms = "ed25519"\ncertificates = "{tmp_path}/c.pem"').run

    first = run_of(["chain"])
    assert difference(first, run_of(["root", "chain"])) is None
    assert "chain_files" in difference(first, run_of(["server", "intermediate-2"]))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("webkpi", "neither a profile nor a file; did you mean webpki"),
        ("absent.pem", "cannot read absent.pem: No such file"),
        ("server.key", "server.key is no chain: it holds only a private key"),
        ("root.pem", "root.pem is no chain: its one certificate is self-signed"),
        (__file__, "is no chain: it has no line"),
    ],
)
def test_a_wrong_value_is_refused_with_its_cause(site, monkeypatch, value, message):
    monkeypatch.chdir(site)
    with pytest.raises(CrosstlsError, match=f"^--certificates: .*{message}"):
        prepare(
            override(plan_of('algorithms = "ed25519"'), "certificates", [value], "--certificates")
        )


PRIVATE_CAS = {
    "a wildcard, on a leaf that is marked as a CA": "-addext subjectAltName=DNS:*.a.example",
    "only an address": "-addext subjectAltName=IP:192.0.2.7 -addext basicConstraints=CA:FALSE",
    "only a common name": "-addext basicConstraints=CA:FALSE -addext keyUsage=keyEncipherment",
}


@pytest.mark.slow
@pytest.mark.parametrize("leaf", PRIVATE_CAS)
def test_a_chain_that_openssl_req_made_is_measured(namespaces, tmp_path, leaf):
    def make(stem, subject, options=""):
        key = f"-newkey ec -pkeyopt ec_paramgen_curve:P-384 -noenc -keyout {stem}.key"
        return openssl(f"req -x509 -utf8 {key} -subj {subject} {options}", tmp_path)

    (tmp_path / "root.pem").write_text(make("root", "/O=Müller/CN=Root"))
    limits = "-addext nameConstraints=critical,permitted;DNS:.example"
    (tmp_path / "ca.pem").write_text(make("ca", "/CN=CA", f"-CA root.pem -CAkey root.key {limits}"))
    server = make("leaf", "/CN=b.example", f"-CA ca.pem -CAkey ca.key {PRIVATE_CAS[leaf]}")
    (tmp_path / "all.pem").write_text((tmp_path / "ca.pem").read_text() + server)
    (result,) = measured(f'algorithms = "mldsa44"\ncertificates = "{tmp_path}/all.pem"')
    assert result.cell.depth == 3
    assert 3 * S + 2 * K < received(result) < 4 * S + 2 * K + 1000
