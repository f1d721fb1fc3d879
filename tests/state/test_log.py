"""The second record: a state that is behind its log repeats no index, and the log shows why."""

import hashlib
import random
import shutil
from datetime import UTC, datetime

import pytest

from state import formats
from state.keys import CAPACITY, PARAMETERS, Key, genpkey, indexes


def test_the_log_shows_when_each_index_signed_what(each_build):
    start = datetime.now(UTC).replace(microsecond=0)
    key = Key.generate(each_build.changed(TZ="Asia/Tokyo"), new_key_file="key")
    before = key.log.read_bytes()
    signed = key.signed("threads", 3)
    made, *lines = key.events()
    assert key.log.read_bytes().startswith(before) and key.log.stat().st_mode & 0o777 == 0o600
    assert (made["event"], made["left"]) == ("made", range(CAPACITY))
    assert (made["state"], made["key-file"]) == (str(key.state), str(key.path))
    assert [(line["event"], line["index"], line["sha256"]) for line in lines] == [
        ("signed", str(index), hashlib.sha256(message).hexdigest())
        for index, (message, _) in enumerate(signed)
    ]
    for line in lines:
        assert line["id"] == formats.Record.parse(key.state.read_bytes()).id.hex()
        assert start <= datetime.fromisoformat(line["time"]) <= datetime.now(UTC)
    secret = formats.Secret.parse(formats.bare_private(key.path))
    assert key.log.name == f"{secret.id().hex()}.log"


def test_a_restored_state_skips_ahead_and_says_why(each_build):
    key = Key.generate(each_build)
    snapshot = key.state.read_bytes()
    key.sign(3)
    key.state.write_bytes(snapshot)
    assert key.range().start == 3 and key.state.read_bytes() == snapshot
    _, signed, warnings = key.attempt()
    assert indexes(signed) == [3] and "was behind its log" in warnings
    assert key.attempt()[2] == ""


def test_a_state_from_before_a_split_leaves_the_share_alone(each_build):
    key = Key.generate(each_build).split("part", 6)
    snapshot = key.state.read_bytes()
    share = key.split("share", 4)
    key.state.write_bytes(snapshot)
    assert key.split("again", 1).sign() == [CAPACITY - 5]
    key.state.write_bytes(snapshot)
    assert key.sign() + share.sign() == [CAPACITY - 6, CAPACITY - 4]
    key.state.write_bytes(snapshot)
    assert "it is an old copy" in key.refusal()


def test_a_deleted_key_stays_deleted(each_build):
    key = Key.generate(each_build)
    snapshot = key.state.read_bytes()
    each_build(key.action("retire"))
    key.state.write_bytes(snapshot)
    assert "its key was deleted" in key.refusal()


def test_a_backup_that_is_relocated_skips_ahead(plain):
    key = Key.generate(plain)
    shutil.copy(key.state, plain.folder / "new.state")
    key.sign(2)
    key.state.unlink()
    plain(key.action("relocate", "new", state="new.state"))
    assert Key(plain, "new").sign() == [2]


def test_a_state_without_a_log_gains_one_at_first_use(each_build):
    key = Key.generate(each_build)
    key.sign(2)
    key, snapshot = key.elsewhere("upgraded"), key.state.read_bytes()
    assert "cannot sign" not in key.facts() and not key.log.parent.exists()
    assert key.sign() == [2]
    assert [line["event"] for line in key.events()] == ["found", "signed"]
    key.state.write_bytes(snapshot)
    assert key.sign() == [3]


def test_under_another_home_a_restored_state_keeps_to_its_log(each_build):
    key = Key.generate(each_build)
    log, snapshot = key.log, key.state.read_bytes()
    other = Key(each_build.changed(XDG_STATE_HOME=str(each_build.folder / "other")), "key")
    for turn, signer in enumerate([key, other, key, other]):
        key.state.write_bytes(snapshot)
        assert signer.sign() == [turn] and signer.log == log
    moved = each_build.folder / "other/crosstls" / log.name
    shutil.move(log, moved)
    key.state.write_bytes(snapshot)
    assert other.sign() + key.sign() == [4, 5] and key.log == moved


def test_a_log_that_is_out_of_reach_is_not_replaced_by_a_new_one(plain):
    owner = Key.generate(plain.changed(XDG_STATE_HOME=str(plain.folder / "private")))
    (plain.folder / "private").chmod(0)
    # In a namespace without a mapping, not even root passes that.
    done = plain.execute(
        "unshare", "--user", "cross-keys", "sign", owner.path, owner.path, "--out", "signature"
    )
    (plain.folder / "private").chmod(0o700)
    if "unshare failed" in str(done.stderr):
        pytest.skip("user namespaces are forbidden")
    assert done.returncode != 0 and "which this user cannot reach" in str(done.stderr)


def test_a_state_that_is_ahead_of_its_log_is_believed(plain):
    key = Key.generate(plain)
    assert key.elsewhere("travel").sign(2) == [0, 1]
    key.elsewhere("travel").log.unlink()
    assert key.sign() == [2]
    key.elsewhere("travel").split("rest", "all")
    key.elsewhere("travel").log.unlink()
    assert "is exhausted" in key.refusal()


def test_an_emptied_state_is_not_taken_for_one_that_awaits_its_indexes(plain):
    key = Key.generate(plain)
    key.elsewhere("travel").split("rest", "all")
    key.elsewhere("travel").log.unlink()
    assert "is exhausted" in key.refusal()


def test_relocating_without_a_log_refuses_until_told(each_build):
    key = Key.generate(each_build).elsewhere("another")
    key.state.rename(each_build.folder / "new.state")
    key.openssl(key.action("repair", state="new.state"))
    refusal = key.openssl.refuses(key.action("relocate", state="new.state"))
    assert "or is a copy" in refusal and "moved:yes" in refusal
    assert not list(key.log.parent.iterdir())
    shutil.copy(each_build.folder / "new.state", key.state)
    told = key.action("relocate", "new", state="new.state", moved="yes")
    assert "is not gone" in key.openssl.refuses(told)
    key.state.unlink()
    key.openssl(told)
    assert Key(key.openssl, "new").sign() == [0]


def test_a_lost_state_is_recovered_from_an_old_copy_by_its_log(each_build):
    key = Key.generate(each_build)
    shutil.copy(key.state, each_build.folder / "backup")
    key.sign(2)
    share = key.split("share", 5)
    recover = key.action("recover", state="backup")
    assert "is never overwritten" in each_build.refuses(recover)
    key.state.unlink()
    assert "nothing shows which" in key.elsewhere("another").openssl.refuses(recover)
    assert "another share's" in each_build.refuses(key.action("recover", state=share.state))
    assert not key.state.exists()
    each_build(recover)
    assert key.elsewhere("another").range() == range(2, CAPACITY - 5)
    key.state.write_bytes((each_build.folder / "backup").read_bytes()[:5000])
    each_build(key.action("recover", state=key.state))
    assert key.elsewhere("another").range() == range(2, CAPACITY - 5)


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ({"XDG_STATE_HOME": "{}/my state"}, "my state/crosstls"),
        ({"XDG_STATE_HOME": "", "HOME": "{}/home"}, "home/.local/state/crosstls"),
        ({"XDG_STATE_HOME": "relative", "HOME": "{}/home/"}, "home/.local/state/crosstls"),
    ],
)
def test_the_log_is_in_the_users_state_directory(plain, variables, folder):
    setup = plain.changed(**{name: text.format(plain.folder) for name, text in variables.items()})
    assert Key.generate(setup).log.parent == plain.folder / folder
    assert (plain.folder / folder).stat().st_mode & 0o777 == 0o700


def test_without_a_place_for_the_log_nothing_signs_until_the_setting_gives_one(each_build):
    before = Key.generate(each_build).state.read_bytes()
    key = Key(each_build.changed(XDG_STATE_HOME=f"{each_build.folder}/key"), "key")
    generating = key.openssl.refuses(genpkey("new", parameters=PARAMETERS, state="new.state"))
    for refusal in (key.refusal(), key.facts()["cannot sign"], generating):
        assert "Not a directory. The setting stateful_logs" in refusal
    assert key.state.read_bytes() == before and not (each_build.folder / "new.state").exists()

    def with_setting(folder):
        return Key(key.openssl.configured(f"stateful_logs = {folder}"), "key")

    assert "needs an absolute path" in with_setting("logs").refusal()
    key = with_setting(each_build.folder / "system")
    assert key.sign() == [0] and key.log.parent == each_build.folder / "system"


def test_a_line_that_a_crash_cut_short_never_counts(each_build):
    key = Key.generate(each_build)
    log, state_id = key.log, key.events()[0]["id"]
    line = formats.log_line("2030-01-01T00:00:00Z", "signed", state_id, 900, CAPACITY)
    for index, tail in enumerate([line[:-1], line[:30], "\0" * 20000, line.replace("900", "901")]):
        snapshot = key.state.read_bytes()
        assert key.sign() == [2 * index]
        key.state.write_bytes(snapshot)
        log.write_text(log.read_text() + tail)
        assert key.sign() == [2 * index + 1]
        assert key.range().start == 2 * index + 2
    log.write_text(log.read_text() + line)
    assert key.sign() == [900]


def test_a_states_line_is_found_under_any_amount_of_others(each_build):
    key = Key.generate(each_build)
    snapshot = key.state.read_bytes()
    key.sign(2)
    key.state.write_bytes(snapshot)
    log, chance = key.log, random.Random(1)
    start = log.read_text()
    # Its line comes to lie before, across and after the edge of what is read at once.
    for size in (*range(8000, 8260, 20), 300_000):
        others = ""
        while len(others) < size:
            others += formats.log_line("-", "signed", "0" * 32, 1, 2, "x" * chance.randrange(20))
        log.write_text(start + others[: size - 1] + "\n")
        assert key.range().start == 2


def test_a_log_of_another_kind_is_refused_and_left_alone(each_build):
    key = Key.generate(each_build)
    log = key.log
    good = log.read_bytes()
    for content, reason in [
        (good.replace(b"log 1", b"log 2"), "has another version"),
        (good.replace(b"\n", b"\r\n"), "was edited"),
        (b"notes", "was edited"),
    ]:
        log.write_bytes(content)
        assert reason in key.refusal() and reason in key.facts()["cannot sign"]
        assert log.read_bytes() == content
    log.write_bytes(good[:5])
    assert key.sign() == [0] and len(key.events()) == 2


@pytest.mark.parametrize("throwaway", [True, False])
def test_a_throwaway_ca_leaves_no_log(plain, repo, throwaway):
    logs = plain.folder / "logs"
    options = ["--throwaway"] * throwaway
    setup = plain.changed(XDG_STATE_HOME=str(logs))
    setup.issue(repo, *options, "HSS-H5W4/HSS-H5W4/Ed25519", "pki")
    assert len(list(plain.folder.rglob("*.log"))) == (0 if throwaway else 2)
    assert (plain.folder / "pki.state").exists() == logs.exists() == (not throwaway)


def test_a_chain_that_cannot_be_issued_leaves_no_log(plain, repo):
    setup = plain.changed(XDG_STATE_HOME=str(plain.folder / "logs"))
    done = setup.execute("bash", repo / "certs/issue.sh", "HSS-H5W4/HSS-H5W4/unknown", "pki")
    assert done.returncode == 1 and (plain.folder / "logs/crosstls").exists()
    assert not list(plain.folder.rglob("*.log"))
