"""The commands that manage keys."""

import shutil
from pathlib import Path

import pytest

from commands import run_tool
from keys.tool import SMALL, files


def test_the_life_of_a_key(checked, folder):
    keys = checked
    Path("ca").mkdir()
    assert "No stateful key" in keys("list")
    assert keys.listed() == []
    assert "H5/W2" in keys(f"generate ca/root {SMALL}")
    assert Path("ca/root").stat().st_mode & 0o777 == 0o600
    keys.openssl("pkeyutl -sign -inkey ca/root -in ca/root -out /dev/null")
    keys("split ca/root ca/spare --signatures 10")
    assert keys("remaining ca/root") == "21\n"

    Path("ca").rename("moved")
    assert "is missing" in keys("remaining moved/root", status=2)
    assert "moved/spare cannot sign: the state" in keys("list", status=1)
    Path("moved/root").chmod(0o640)
    keys("relocate moved/root")
    assert Path("moved/root").stat().st_mode & 0o777 == 0o640
    keys("relocate moved/spare moved/spare.state")
    with Path("moved/root.state").open("r+b") as state:
        state.write(b"damage")
    assert "Repaired" in keys("repair moved/root")

    keys.openssl("genpkey -algorithm ed25519 -out other")
    root, spare = keys.listed()
    assert keys("log moved/root") == Path(root.pop("log")).read_text()
    assert root == {
        "key": "moved/root",
        "state": str(folder / "moved/root.state"),
        "algorithm": "HSS",
        "parameters": "H5/W2",
        "capacity": 32,
        "next_index": 1,
        "remaining": 21,
        "nearly_spent": False,
        "tpm": None,
        "problem": None,
    }
    assert (spare["next_index"], spare["remaining"]) == (22, 10)

    assert "with 21 signatures left?" in keys("delete moved/root", typed="n\n", status=2)
    assert "nothing was deleted" in keys("delete moved/root", status=2)
    shutil.copy("moved/root", "copy")
    keys("delete copy --keep-state --yes")
    keys("delete moved/root", typed="y\n")
    keys("delete moved/spare --yes")
    assert files() == ["moved", "other"]


def test_refusals_change_nothing(checked):
    keys = checked
    keys(f"generate key {SMALL}")
    keys.openssl("genpkey -algorithm ed25519 -out other")
    keys.openssl("req -x509 -key key -subj /CN=root -out certificate")
    keys.openssl("pkey -in key -aes256 -passout pass:right -out locked")
    keys.openssl("pkey -in key -outform DER -out altered")
    Path("altered").write_bytes(Path("altered").read_bytes().replace(b"H5/W2", b"H5/W4"))
    Path("both").write_text(Path("key").read_text() + Path("certificate").read_text())
    Path("cut").write_text(Path("key").read_text()[:150])
    Path("empty").touch()
    Path("old.sig").write_text("a signature")
    Path("notes").write_text("no signature")
    Path("dangling").symlink_to("nowhere")
    before = keys.everything()
    for command, reason in [
        ("generate key", "a key is never overwritten"),
        ("generate .", "a key is never overwritten"),
        ("generate dangling", "a key is never overwritten"),
        ("generate new --state key.state", "a state is never overwritten"),
        ("generate new --state ./new", "a file each"),
        ("generate new.tree-cache --state new", "named like a state's cache"),
        ("generate no/new", "cannot create no/new"),
        ("generate ''", "name is empty"),
        ("generate new --algorithm xmss --parameters H5/W2", "parameters:H5/W2: "),
        ("generate new --algorithm lms", 'no signature algorithm "lms"'),
        ("generate new --algorithm CROSSrsdp128fast --tpm x", "has no state"),
        ("generate new --pass stdin", "give ask, env:VARIABLE"),
        ("generate new --pass env:NO_SUCH_VARIABLE", "NO_SUCH_VARIABLE"),
        ("generate new --pass file:absent", "cannot read the passphrase from absent"),
        ("generate new --pass file:empty", "the passphrase is empty"),
        (f"generate new --pass pass:{'x' * 1024}", "at most 1023 bytes"),
        ("generate new --signatures 1", "generate has no option --signatures"),
        ("generate new -algorithm HSS", "two hyphens"),
        ("generate new --state", "--state needs a value"),
        ("generate", "generate takes KEY"),
        ("generat new", 'no command "generat"'),
        ("split key other --signatures 1", "a key is never overwritten"),
        ("split key new --signatures 32", "can give from 1 to 31 signatures"),
        ("split key new", "split needs --signatures"),
        ("split locked new --signatures 1 --pass pass:wrong", "the passphrase is wrong"),
        ("remaining absent", "does not exist"),
        ("remaining .", "Is a directory"),
        ("remaining /dev/zero", "too large to be a key"),
        ("remaining altered", "the private key is damaged"),
        ("remaining cut", "cut short"),
        ("delete other --yes", "not a key of HSS"),
        ("delete key.state --yes", "not a stateful private key"),
        ("delete both --yes", "holds more than the key"),
        ("relocate both", "holds more than the key"),
        ("relocate key other", "is no state"),
        ("sign empty other --out new", "empty is not a private key"),
        ("sign certificate other --out new", "certificate is not a private key"),
        ("sign other empty --out new", "a key of ED25519"),
        ("sign locked empty --out new", "give its passphrase with --pass"),
        ("sign locked empty --out old.sig --pass pass:wrong", "the passphrase is wrong"),
        ("sign key absent --out new", "cannot read absent"),
        ("sign key . --out new", "is a folder"),
        ("sign key empty --out no/new", "cannot create no/new"),
        ("sign key empty --out .", "Is a directory"),
        ("sign key empty --out empty", "is the file to sign"),
        ("sign key empty --out key", "is no signature"),
        ("sign key empty --out key.state", "is no signature"),
        ("sign key empty --out certificate", "is no signature"),
        ("sign key empty --out notes", "is no signature"),
        ("sign key old.sig --out empty", "is no signature"),
        ("verify empty empty old.sig", "is no public key, certificate or private key"),
        ("verify key empty absent", "cannot read absent"),
        ("verify key old.sig /dev/zero", "the order is KEY FILE SIGNATURE"),
    ]:
        assert reason in keys(command, status=2), command
    assert keys.everything() == before


@pytest.mark.parametrize("state", ["ca/private/key.state", "ca/db/state", "elsewhere"])
def test_a_copy_changes_nothing_of_the_original(keys, state):
    for name in ("ca/private", "ca/db"):
        Path(name).mkdir(parents=True)
    keys(f"generate ca/private/key {SMALL} --state {state}")
    shutil.copytree("ca", "trial")
    shutil.copy("ca/private/key", "ca/private/key.bak")
    before = keys.everything()
    for copy in ("trial/private/key", "ca/private/key.bak"):
        assert "--keep-state" in keys(f"delete {copy} --yes", status=2)
        assert "copy" in keys(f"split {copy} share --signatures all", status=2)
        assert "copy" in keys(f"repair {copy}", status=2)
    assert keys.everything() == before
    for copy in ("trial/private/key", "ca/private/key.bak"):
        keys.attempt(f"relocate {copy}")  # Whatever it answers, the copy gains no claim.
        keys(f"delete {copy} --yes", status=2)
    keys("delete trial/private/key --yes --keep-state")
    assert keys.index_signed_by("ca/private/key") == 0
    keys("delete ca/private/key --yes")
    assert not Path(state).exists()


def test_another_machine_must_be_told_of_a_move(keys, tmp_path):
    Path("here").mkdir()
    keys(f"generate here/key {SMALL}")
    assert keys.index_signed_by("here/key") == 0
    Path("here").rename("there")
    shutil.rmtree(keys.logs)
    other = keys.changed(XDG_STATE_HOME=str(tmp_path / "other"))
    assert "--moved" in other("relocate there/key", status=2)
    other("relocate there/key --moved")
    assert other.index_signed_by("there/key") == 1


def test_a_lost_state_is_recovered_from_an_old_copy(keys):
    keys(f"generate key {SMALL}")
    shutil.copy("key.state", "old")
    assert [keys.index_signed_by("key") for _ in range(2)] == [0, 1]
    Path("key.state").unlink()
    keys("recover key old")
    assert keys.index_signed_by("key") == 2


def test_nearly_spent_keys_are_announced(keys):
    keys("generate key --parameters H10/W1")
    keys("split key share --signatures 600")
    assert " spent" not in keys("list") + keys("sign share /dev/null --out signature")
    keys("split share last --signatures 547")
    assert " spent" not in keys("list share")  # 52 of the 53 that it kept
    keys("split key low --signatures 2")
    assert "low is nearly spent: it has 2 signatures left" in keys("list")
    assert [each["key"] for each in keys.listed() if each["nearly_spent"]] == ["low"]
    assert "it has 1 signature left" in keys("sign low /dev/null --out signature")
    assert "low is spent" in keys("sign low /dev/null --out signature")
    assert "no: spent" in keys("list low")
    assert keys.remaining("low") == 0
    assert "exhausted" in keys("sign low /dev/null --out signature", status=2)


def test_a_key_without_a_place_for_its_log_is_not_shown_as_able_to_sign(keys):
    keys(f"generate key {SMALL}")
    homeless = keys.changed(XDG_STATE_HOME="/dev/null/logs")
    assert "key cannot sign" in homeless("list", status=1)
    assert homeless.listed()[0]["remaining"] is None


def test_files_as_users_save_and_name_them(checked):
    keys = checked
    name = '-[red]clé: a,"b" $x'
    assert name in keys(f"generate {SMALL} -- '{name}'")
    text = Path(name).read_bytes()
    Path("windows").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    Path("noted").write_bytes(b"0 is the first index\n\n" + text.rstrip())
    Path("\udcff\x1b[2J").write_bytes(text)
    keys.openssl("pkey -in windows -outform DER -out der")
    Path("link").symlink_to("der")
    Path("dangling").symlink_to("nowhere")
    Path("loop").symlink_to(".")
    listed = keys.listed()
    names = [name, "der", "link", "noted", "windows", "\udcff\x1b[2J"]
    assert [each["key"] for each in listed] == names
    assert {each["remaining"] for each in listed} == {32}
    assert "??[2J" in keys("list")
    Path(name).unlink()
    keys(f"relocate link --moved -- '{name}.state'")
    assert Path("link").is_symlink() and Path("der").read_bytes()[0] == 0x30
    keys(f"generate {'x' * 245} {SMALL}")
    keys(f"delete {'x' * 245} --yes")
    assert not list(Path().glob("x*"))


def test_a_key_in_a_tpm(keys, tpm):
    keys("generate key --algorithm xmssmt --parameters sha2_20/4_256")
    assert tpm.address in keys(f"split key new --signatures all --tpm {tpm.address}")
    assert keys.remaining("new") == 2**20 and len(tpm.nv_indexes()) == 2
    keys("delete new --yes")
    assert not tpm.nv_indexes()


def test_an_anchored_key_survives_a_new_address_and_a_lost_state(keys, tpm, tmp_path):
    keys(f"generate key {SMALL} --tpm {tpm.address}")
    assert keys.index_signed_by("key") == 0
    tpm.stop()
    tpm.socket = tpm.socket.with_name("new")
    tpm.address = f"swtpm:path={tpm.socket}"
    tpm.start()
    assert "key cannot sign" in keys("list", status=1)
    assert tpm.address in keys(f"readdress key --tpm {tpm.address}")
    shutil.copy("key.state", tmp_path / "old")
    assert keys.index_signed_by("key") == 1
    Path("key.state").unlink()
    shutil.rmtree(keys.logs)
    keys("recover key ../old")
    assert keys.index_signed_by("key") == 2
    Path("key.state").unlink()
    keys("delete key --yes")
    assert not tpm.nv_indexes() and files() == []


def test_crosstls_hands_over(keys):
    def crosstls(*words):
        return keys.openssl.execute("crosstls", "keys", *words)

    assert crosstls("generate", *SMALL.split(), "--", "-key").returncode == 0
    assert crosstls("sign", "--help").stdout == keys("sign --help")
    assert crosstls("remaining", "absent").returncode == 2
    assert keys.remaining("./-key") == 32


def test_it_needs_no_configuration(keys):
    bare = {"XDG_STATE_HOME": str(keys.logs)}
    for command in (f"generate key {SMALL}", "sign key key --out it", "verify key key it"):
        run_tool(*keys.argv(command), env=bare)
    assert keys.remaining("key") == 31


def test_it_keeps_the_log_where_openssl_does(keys, tmp_path):
    conf = tmp_path / "provider.cnf"
    keys.openssl.configured(f"stateful_logs = {tmp_path}/central", conf)
    keys(f"generate key {SMALL}")
    assert keys.listed()[0]["log"].startswith(f"{tmp_path}/central/")
    conf.write_text(conf.read_text() + "threads = many\n")
    assert "the provider does not load from it" in keys("sign key key --out new", status=2)
    conf.write_text(conf.read_text() + "[unclosed\n")
    assert f"configuration {conf} is in error" in keys("sign key key --out new", status=2)
    assert not keys.logs.exists()


def test_a_provider_of_another_version_is_refused(keys, build_dir, tmp_path):
    version = keys("--version").split()[1].encode()
    module = (build_dir / "modules/cross.so").read_bytes()
    (tmp_path / "cross.so").write_bytes(module.replace(version + b"\0", b"9" + version[1:] + b"\0"))
    other = keys.changed(OPENSSL_MODULES=str(tmp_path))
    assert "OpenSSL loads is version 9" in other("generate key", status=2)
    assert files() == []


def test_each_command_is_in_the_manual_and_has_help(keys, repo):
    page = (repo / "docs/keys.md").read_text()
    summary = keys.openssl.execute("crosstls", "keys", "--help").stdout
    overview = keys("--help").split("Commands:\n")[1].split("\n\n")[0]
    for command in (line.split()[0] for line in overview.splitlines()):
        assert f"\n| `{command} " in page and command in summary
        options = [word for word in keys(f"{command} -h").split() if word.startswith("--")]
        assert all(option.strip(",.") in page for option in options if option != "--help")
