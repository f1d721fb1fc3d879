"""`crosstls keys`."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from crosstls.cli import main

SMALL = ("--parameters", "h5/w2")


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def keys(*arguments, status=0, typed=None):
    result = CliRunner().invoke(main, ["keys", *arguments], input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def files():
    return sorted(str(path) for path in Path().rglob("*") if path.suffix != ".cnf")


def test_the_life_of_a_key(plain, tmp_path):
    Path("ca").mkdir()
    assert "No stateful key" in keys("list")
    assert "H5/W2" in keys("generate", "ca/root", *SMALL)
    assert Path("ca/root").stat().st_mode & 0o777 == 0o600
    plain("pkeyutl -sign -inkey ca/root -in ca/root -out /dev/null")
    keys("split", "ca/root", "ca/spare", "--signatures", "10")
    assert keys("remaining", "ca/root") == "21\n"

    Path("ca").rename("moved")
    assert "is missing" in keys("remaining", "moved/root", status=2)
    assert "moved/spare cannot sign: the state" in keys("list", status=1)
    assert "--keep-state" in keys("delete", "moved/spare", "--yes", status=2)
    keys("relocate", "moved/root")
    keys("relocate", "moved/spare", "moved/spare.state")
    with Path("moved/root.state").open("r+b") as state:
        state.write(b"damage")
    keys("repair", "moved/root")

    plain("genpkey -algorithm ed25519 -out other")
    root, spare = json.loads(keys("list", "--json"))
    assert root == {
        "key": "moved/root",
        "state": str(tmp_path / "moved/root.state"),
        "algorithm": "HSS",
        "parameters": "H5/W2",
        "capacity": 32,
        "next_index": 1,
        "remaining": 21,
        "tpm": None,
        "problem": None,
    }
    assert (spare["next_index"], spare["remaining"]) == (22, 10)

    assert "with 21 signatures left?" in keys("delete", "moved/root", typed="n\n", status=2)
    shutil.copy("moved/root", "copy")
    keys("delete", "copy", "--keep-state", "--yes")
    keys("delete", "moved/root", typed="y\n")
    keys("delete", "moved/spare", "--yes")
    assert files() == ["moved", "other"]


def test_refusals_change_nothing(plain):
    keys("generate", "key", *SMALL)
    plain("genpkey -algorithm ed25519 -out other")
    plain("req -x509 -key key -subj /CN=root -out certificate")
    Path("both").write_text(Path("key").read_text() + Path("certificate").read_text())
    before = {name: Path(name).read_bytes() for name in files()}
    for arguments, reason in [
        ("generate key", "a key is never overwritten"),
        ("generate .", "a key is never overwritten"),
        ("generate new --state key.state", "a state is never overwritten"),
        ("generate new --state ./new", "a file each"),
        ("generate new.tree-cache --state new", "named like a state's cache"),
        ("generate no/new", "cannot create no/new"),
        ("generate new --algorithm xmss --parameters H5/W2", "parameters:H5/W2: "),
        ("generate new --pass stdin", "give ask, env:VARIABLE"),
        ("generate new --pass env:NO_SUCH_VARIABLE", "NO_SUCH_VARIABLE"),
        ("split key other --signatures 1", "a key is never overwritten"),
        ("split key new --signatures 32", "can give from 1 to 31 signatures"),
        ("remaining absent", "does not exist"),
        ("delete other --yes", "not a key of HSS"),
        ("delete key.state --yes", "not a stateful private key"),
        ("delete both --yes", "holds more than the key"),
        ("relocate both", "holds more than the key"),
        ("relocate key other", "is no state"),
    ]:
        assert reason in keys(*arguments.split(), status=2)
    assert {name: Path(name).read_bytes() for name in files()} == before


def test_copies_of_a_folder():
    Path("ca").mkdir()
    keys("generate", "ca/key", *SMALL)
    shutil.copytree("ca", "backup")
    keys("split", "ca/key", "ca/share", "--signatures", "1")
    keys("list")
    assert "looks like a copy" in keys("delete", "backup/key", "--yes", status=2)
    assert "may be a copy" in keys("relocate", "backup/key", status=2)

    Path("ca/key").rename("ca/root")
    Path("ca/key.state").rename("ca/root.state")
    keys("relocate", "ca/root")
    # Now nothing tells the backup from a state that was moved, until they are seen together.
    assert "If it came from a backup" in keys("relocate", "backup/key")
    listed = keys("list", status=1)
    assert "backup/key and ca/root hold the same indexes" in listed
    assert "backup/key and ca/share hold" in listed and "ca/root and ca/share" not in listed


def test_an_encrypted_key_stays_encrypted(plain):
    Path("words").write_text("open sesame\n")
    keys("generate", "key", *SMALL, "--pass", "ask", typed="open sesame\n" * 2)
    assert "is encrypted; give its passphrase" in keys("list", status=1)
    assert "passphrase is wrong" in keys("remaining", "key", "--pass", "pass:no", status=2)
    keys("split", "key", "share", "--signatures", "all", "--pass", "file:words")
    keys("relocate", "share", "--pass", "pass:open sesame")
    assert "BEGIN ENCRYPTED PRIVATE KEY" in Path("share").read_text()
    plain("pkcs8 -topk8 -in share -passin file:words -passout file:./words -outform DER -out der")
    keys("relocate", "der", "--pass", "file:words")
    assert Path("der").read_bytes()[0] == 0x30
    assert "is encrypted" in keys("remaining", "der", status=2)
    assert keys("remaining", "der", "--pass", "file:words") == "32\n"


def test_files_as_users_save_and_name_them(plain):
    name = "-[red]clé: a,b $x"
    assert name in keys("generate", *SMALL, "--", name)
    Path("windows").write_bytes(b"\xef\xbb\xbf" + Path(name).read_bytes().replace(b"\n", b"\r\n"))
    plain("pkey -in windows -outform DER -out der")
    Path("link").symlink_to("der")
    Path("dangling").symlink_to("nowhere")
    keys("relocate", "link")
    assert Path("link").is_symlink() and Path("der").read_bytes()[0] == 0x30
    listed = json.loads(keys("list", "--json"))
    assert [each["key"] for each in listed] == [name, "der", "link", "windows"]
    assert {each["remaining"] for each in listed} == {32}
    assert "signing will be slower" in keys("generate", "x" * 245, *SMALL)
    keys("delete", "x" * 245, "--yes")
    assert not list(Path().glob("x*"))


def test_a_key_in_a_tpm(tpm):
    keys("generate", "key", "--algorithm", "xmssmt", "--parameters", "sha2_20/4_256")
    assert tpm.address in keys("split", "key", "new", "--signatures", "all", "--tpm", tpm.address)
    assert keys("remaining", "new") == f"{2**20}\n" and len(tpm.nv_indexes()) == 2
    keys("delete", "new", "--yes")
    assert not tpm.nv_indexes()
