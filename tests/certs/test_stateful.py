"""Stateful keys as CAs. Whatever is done with the folder, no index signs twice."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from certs.folders import blocks, issue, openssl, run, try_to_issue
from crosstls.plan.names.stateful import stateful_set

SMALL = "HSS-H5W2"
SIGNATURE = stateful_set(SMALL).signature_bytes


def index_of(der):
    """A signature ends its certificate. After HSS's count of levels comes the leaf's number."""
    return int.from_bytes(der[-SIGNATURE + 4 :][:4], "big")


def sign_more(folder, name):
    command = "x509 -new -subj /CN=more -CA root.pem -CAkey root.key -force_pubkey server.key"
    openssl(f"{command} -out {name}.pem", folder)
    return index_of(blocks(folder / f"{name}.pem")[0])


@pytest.mark.parametrize(
    "typed",
    [
        "HSS:H5/W4,H5/W1",
        "lms-shake256-192-h5w2",
        pytest.param("HSS-SHA256-192-H5W8-H10W1-H5W4", marks=pytest.mark.slow),
        pytest.param("XMSS-SHA2_10_192", marks=pytest.mark.slow),
        "XMSSMT-SHA2_20/4_256",
        pytest.param("XMSSMT-SHAKE_40_8_512", marks=pytest.mark.slow),
    ],
)
def test_a_name_gives_a_root_of_its_sizes(tmp_path, typed):
    folder = issue(f"{typed}/Ed25519", tmp_path / "pki")
    assert "OK" in openssl("verify -x509_strict -trusted root.pem server.pem", folder)
    fields = openssl("asn1parse -in root.pem", folder).splitlines()
    sizes = [int(line.split(" l=")[1].split()[0]) - 1 for line in fields if "BIT STRING" in line]
    facts = stateful_set(typed)
    assert sizes == [facts.public_key_bytes, facts.signature_bytes]


def test_copies_of_a_folder_share_one_state_and_go_on_from_it(tmp_path):
    folder = issue("--client", "Ed25519", f"{SMALL}/Ed25519", tmp_path / "my pki")
    used = [index_of(blocks(folder / f"{stem}.pem")[0]) for stem in ("root", "server", "client")]
    copies = [shutil.copytree(folder, tmp_path / "copy"), folder.rename(tmp_path / "moved")]
    with ThreadPoolExecutor(4) as pool:
        used += pool.map(sign_more, copies * 2, "abcd")
    assert len(set(used)) == 7

    state = (tmp_path / "my pki.state/root.state").read_bytes()
    assert "An earlier chain's keys may need it" in try_to_issue(f"{SMALL}/Ed25519", folder).stderr
    assert (tmp_path / "my pki.state/root.state").read_bytes() == state
    shutil.rmtree(tmp_path / "my pki.state")
    assert run("openssl", "dgst", "-sign", "root.key", "root.pem", cwd=copies[0]).returncode


def test_of_racing_runs_the_winner_keeps_its_state(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        done = pool.map(try_to_issue, [f"{SMALL}/Ed25519"] * 3, [tmp_path / "pki"] * 3)
    assert sorted(each.returncode for each in done) == [0, 1, 1]
    assert sign_more(tmp_path / "pki", "more") >= 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pki", "pki.state"]


def test_logs_leave_no_state_behind(tmp_path):
    issue("--profile", "webpki", "--ocsp", f"{SMALL}/{SMALL}/Ed25519", tmp_path / "pki")
    owners = {path.name.partition(".")[0] for path in (tmp_path / "pki.state").iterdir()}
    assert owners == {"root", "intermediate-1"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["XMSS"], "'XMSS' can only be a CA: it is stateful"),
        (["--client", SMALL, "Ed25519"], f"'{SMALL}' can only be a CA: it is stateful"),
        (["HSS-H6W4/Ed25519"], "'HSS-H6W4': the height of an LMS tree must be"),
        ([f"{SMALL}/Nonesuch"], "cannot make a key for 'Nonesuch'"),
    ],
)
def test_a_fault_is_named_and_leaves_no_state(tmp_path, arguments, message):
    assert message in try_to_issue(*arguments, tmp_path / "pki").stderr
    assert list(tmp_path.iterdir()) == []
