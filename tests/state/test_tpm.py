"""A TPM's counter keeps a restored state from repeating an index."""

import itertools
import shlex
import shutil
from dataclasses import replace

import pytest

from state.formats import Record
from state.keys import CAPACITY, Key, genpkey, indexes, records, reused
from state.swtpm import DEFINE, INCREMENT, READ

RETRY, NO_SPACE, FAILURE, NO_SUCH_HANDLE = 0x922, 0x14B, 0x101, 0x18B


@pytest.mark.parametrize("anchored", [True, False])
def test_a_restored_machine_repeats_indexes_only_without_a_tpm(each_build, tpm, anchored):
    key = Key.generate(each_build, **({"tpm": tpm.address} if anchored else {}))
    snapshot = {file: file.read_bytes() for file in (key.state, key.log)}
    signed = key.signed("threads", 3)
    tpm.stop()
    tpm.start()
    for file, content in snapshot.items():
        file.write_bytes(content)
    assert key.range().start == (3 if anchored else 0)
    _, after, warnings = key.attempt()
    assert indexes(after) == [3 if anchored else 0]
    assert bool(reused(signed + after)) != anchored
    assert ("was behind its TPM" in warnings) == anchored


def test_a_snapshot_from_before_a_split_leaves_the_share_alone(each_build, tpm):
    key = Key.generate(each_build).split("part", 6, tpm=tpm.address)
    snapshot = key.state.read_bytes()
    share = key.split("share", 4, tpm=tpm.address)
    key.state.write_bytes(snapshot)
    key = key.elsewhere("restored")
    assert key.sign(2) + share.sign(4) == list(range(CAPACITY - 6, CAPACITY))
    key.state.write_bytes(snapshot)
    assert "is exhausted" in key.refusal()


def test_retiring_frees_the_tpm_and_no_snapshot_undoes_it(each_build, tpm):
    key = Key.generate(each_build, tpm=tpm.address)
    snapshot = key.state.read_bytes()
    handle = Record.parse(snapshot).handle
    assert tpm.nv_indexes() == [handle, handle + 1]
    assert Record.parse(snapshot).encode() * 2 == snapshot
    each_build(key.action("retire"))
    assert not tpm.nv_indexes() and "is exhausted" in key.refusal()
    key.state.write_bytes(snapshot)
    assert "its key was deleted" in key.refusal()
    assert "lacks this state's NV index" in key.elsewhere("restored").refusal()


def test_a_restored_state_skips_what_its_log_and_its_tpm_know_only_once(plain, tpm):
    key = Key.generate(plain, tpm=tpm.address)
    snapshot = key.state.read_bytes()
    assert key.sign(3) + key.elsewhere("clone").sign(2) == [0, 1, 2, 3, 4]
    key.state.write_bytes(snapshot)
    plain(key.action("repair"))
    assert key.sign() == [5]


def test_new_indexes_are_in_the_owners_range(plain, tpm):
    for number in range(4):
        Key.generate(plain, f"key{number}", tpm=tpm.address)
    handles = tpm.nv_indexes()
    assert len(handles) == 8 and all(0x01800000 <= each <= 0x01BFFFFF for each in handles)


def test_an_index_outside_that_range_keeps_working(plain, tpm):
    key, handle, password = Key.generate(plain), 0x01000002, b"p" * 16
    key.log.unlink()
    count = tpm.anchor(handle, password, CAPACITY)
    anchor = {"count": count, "handle": handle, "password": password, "tpm": tpm.address.encode()}
    snapshot = replace(Record.parse(key.state.read_bytes()), **anchor).encode() * 2
    key.state.write_bytes(snapshot)
    assert key.sign(2) == [0, 1]
    key.state.write_bytes(snapshot)
    assert key.elsewhere("restored").sign() == [2]
    plain(key.action("retire"))
    assert not tpm.nv_indexes()


def test_a_lost_state_is_recovered_from_an_old_copy_by_its_tpm(each_build, tpm):
    key = Key.generate(each_build, tpm=tpm.address)
    backup, snapshot = each_build.folder / "backup", key.state.read_bytes()
    backup.write_bytes(snapshot)
    key.sign(3)
    key.split("share", 5)
    key.state.unlink()
    key = key.elsewhere("reinstalled")
    assert "cross-keys recover" in key.refusal()
    key.openssl(key.action("recover", state=backup))
    assert key.range() == range(3, CAPACITY - 5) and key.sign() == [3]
    assert backup.read_bytes() == snapshot


def test_a_tpm_gets_a_new_address(each_build, tpm):
    with tpm.relay({}) as first:
        key = Key.generate(each_build, tpm=first)
        backup = shutil.copy(key.state, each_build.folder / "backup")
        assert key.sign() == [0]
    assert "cannot be reached" in key.refusal()
    each_build(key.action("readdress", tpm=tpm.address))
    assert key.sign() == [1] and key.facts()["tpm"] == tpm.address
    key.state.unlink()
    each_build(key.action("recover", state=backup))  # The log has the address.
    assert key.sign() == [2]
    key.state.unlink()
    key = key.elsewhere("reinstalled")
    assert "cannot be reached" in key.openssl.refuses(key.action("recover", state=backup))
    key.openssl(key.action("recover", state=backup, tpm=tpm.address))
    assert key.sign() == [3]


def test_another_tpm_is_not_taken_for_a_new_address(plain, tpm):
    key = Key.generate(plain, tpm=tpm.address)
    before = key.state.read_bytes()
    with tpm.relay({READ: [NO_SUCH_HANDLE]}) as other:
        assert "lacks this state's NV index" in plain.refuses(key.action("readdress", tpm=other))
    assert key.state.read_bytes() == before
    bare = Key.generate(plain, "bare")
    assert "has no TPM" in plain.refuses(bare.action("readdress", tpm=tpm.address))


def test_retiring_frees_the_tpm_when_the_state_is_lost(each_build, tpm):
    key = Key.generate(each_build, tpm=tpm.address, new_key_file="key")
    kept = Record.parse(key.split("share", 5, tpm=tpm.address).state.read_bytes()).handle
    key.sign()
    key.state.unlink()
    shutil.copy(key.path, each_build.folder / "copy")
    assert "looks like a copy" in each_build.refuses(key.action("retire", key_file="copy"))
    tpm.stop()
    assert "keeps the NV indexes" in each_build(key.action("retire"))
    tpm.start()
    for _ in range(2):
        each_build(key.action("retire", key_file="key"))
        assert tpm.nv_indexes() == [kept, kept + 1]


def test_the_former_key_file_of_a_relocated_state_frees_nothing(plain, tpm):
    key = Key.generate(plain, tpm=tpm.address)
    key.state.rename(plain.folder / "new.state")
    plain(key.action("relocate", "new", state="new.state"))
    plain(key.action("retire"))
    assert Key(plain, "new").sign() == [0]


def test_a_split_that_is_killed_at_any_step_loses_no_anchored_index(plain, tpm):
    key = Key.generate(plain, tpm=tpm.address)
    for place in itertools.count(1):
        share, before = Key(plain, f"share{place}"), key.range()
        snapshot = key.state.read_bytes()
        split = key.action("split", share.name, state=share.state, signatures=3, tpm=tpm.address)
        faulty = key.under(FAULT="kill", FAULT_AT=str(place))
        with faulty.start(*shlex.split(split), program="openssl") as process:
            process.communicate()
        rescued = plain.attempt(key.action("relocate", share.name, state=share.state))
        taken = share.range() if rescued.returncode == 0 else range(0)
        assert not taken or share.sign(3) == list(before[-3:])
        key.state.write_bytes(snapshot)
        assert key.elsewhere("restored").range() == before[: len(before) - len(taken)]
        if process.returncode == 0:
            break
    assert place > 15


def test_clones_that_share_a_tpm_repeat_no_index(plain, tpm):
    """Each has a state, a log and locks of its own, as two machines would."""
    key = Key.generate(plain, tpm=tpm.address)
    record, clones = Record.parse(key.state.read_bytes()), []
    key.state.unlink()
    for number in range(4):
        clone = Key(plain, f"clone{number}").elsewhere(number)
        clone.state.write_bytes(replace(record, home=bytes(clone.state)).encode() * 2)
        clone.openssl(key.action("relocate", clone.name, state=clone.state))
        clones.append(clone)
    signed, collisions = [], 0
    for _ in range(50):
        for signer in [clone.start("threads", clone.name, 10) for clone in clones]:
            output, errors = signer.communicate()
            assert signer.returncode == 0 or b"a copy of this state is using the TPM" in errors
            signed += records(output)
            collisions += signer.returncode
        if collisions >= 3 and len(signed) >= 20:
            break
    assert collisions and signed and not reused(signed)


def test_a_kill_at_each_write_repeats_no_index(plain, tpm):
    key = Key.generate(plain, tpm=tpm.address)
    snapshot, signed = key.state.read_bytes(), []
    for place in itertools.count(1):
        status, made, _ = key.under(FAULT="kill", FAULT_AT=str(place)).attempt()
        key.state.write_bytes(snapshot)
        signed += made + key.signed()
        if status == 0:
            break
    assert place > 5 and not reused(signed)


def test_a_tpm_that_is_away_older_or_cleared_refuses(each_build, tpm):
    key = Key.generate(each_build, tpm=tpm.address)
    older = tpm.memory.read_bytes()
    key.sign(2)
    before = key.state.read_bytes()
    tpm.stop()
    assert "cannot be reached" in key.refusal()
    assert "cannot be reached" in key.facts()["cannot sign"]
    assert "cannot be reached" in each_build.refuses(genpkey("new", state="s", tpm=tpm.address))
    tpm.start("not-need-init")
    assert "has not been sent TPM2_Startup" in key.refusal()
    tpm.stop()
    tpm.memory.write_bytes(older)
    tpm.start()
    assert "has gone back" in key.refusal()
    tpm.stop()
    tpm.memory.unlink()
    tpm.start()
    assert "lacks this state's NV index" in key.refusal()
    assert key.state.read_bytes() == before and not (each_build.folder / "s").exists()


def test_a_tpm_that_is_busy_full_or_faulty(each_build, tpm):
    script = {DEFINE: [None, NO_SPACE]}
    with tpm.relay(script) as address:
        assert "has no room" in each_build.refuses(genpkey("key", state="key.state", tpm=address))
        assert not tpm.nv_indexes()
        key = Key.generate(each_build, tpm=address)
        script[INCREMENT] = [RETRY, None, FAILURE, "lost"]
        assert key.sign() == [0]
        assert "refused command 0x134" in key.refusal()
        assert "does not answer" in key.refusal()
        script[READ] = [0]
        assert "malformed answer" in key.refusal()
        assert key.sign() == [2]  # The step whose answer was lost has cost an index.


def test_the_owners_password_is_needed_only_to_make_and_free_a_counter(plain, tpm):
    tpm.set_owner_password(b"owner")
    owner = plain.changed(CROSS_TPM_OWNER_PASSWORD="owner")
    reason = "wants its owner's password in CROSS_TPM_OWNER_PASSWORD"
    assert reason in plain.refuses(genpkey("key", state="key.state", tpm=tpm.address))
    Key.generate(owner, tpm=tpm.address)
    key = Key(plain, "key")
    assert reason in plain.refuses(key.action("split", state="s", signatures=5, tpm=tpm.address))
    assert key.sign() == [0] and key.range() == range(1, CAPACITY)
    assert "keeps the NV indexes" in plain(key.action("retire"))


def test_a_failed_generation_leaves_nothing_in_the_tpm(plain, tpm):
    key = Key(plain, "key").under(FAULT="error", FAULT_AT="11")
    command = shlex.split(genpkey("key", state="key.state", tpm=tpm.address))
    with key.start(*command, program="openssl") as process:
        assert b"cannot be written" in process.communicate()[1]
    assert not tpm.nv_indexes() and not key.state.exists()


def test_a_tpm_must_be_named_in_full(plain, tmp_path):
    """Were one of these let through, it would still reach nothing outside the test's folder."""
    absent = tmp_path / "absent"
    for address in (
        "swtpm:path=absent",
        "device:absent",
        f"{absent}.so:x",
        f"cmd:touch {absent}",
        f"device:{absent}{'x' * 300}",
    ):
        assert "name the TPM as" in plain.refuses(genpkey("key", state="s", tpm=address))
    assert "cannot be reached" in plain.refuses(genpkey("key", state="s", tpm=f"device:{absent}"))
    assert not absent.exists()


def test_an_ordinary_file_is_no_tpm(plain):
    notes = plain.folder / "notes"
    notes.write_text("mine")
    (plain.folder / "link").symlink_to(notes)
    for path in (notes, plain.folder / "link", plain.folder):
        refusal = plain.refuses(genpkey("key", state="s", tpm=f"device:{path}"))
        assert "is not a character device" in refusal
    key = Key.generate(plain)
    anchor = {"handle": 0x01800000, "tpm": f"device:{notes}".encode()}
    key.state.write_bytes(replace(Record.parse(key.state.read_bytes()), **anchor).encode() * 2)
    assert "is not a character device" in key.refusal()
    assert notes.read_text() == "mine"
