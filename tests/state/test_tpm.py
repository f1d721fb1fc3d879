"""A TPM's counter keeps a restored state from repeating an index."""

import itertools
import shlex
from dataclasses import replace

import pytest

from state.formats import Record
from state.keys import CAPACITY, Key, genpkey, indexes, records, reused
from state.swtpm import DEFINE, INCREMENT, READ

RETRY, NO_SPACE, FAILURE = 0x922, 0x14B, 0x101


@pytest.mark.parametrize("anchored", [True, False])
def test_a_restored_snapshot_repeats_indexes_only_without_a_tpm(each_build, tpm, anchored):
    key = Key.generate(each_build, **({"tpm": tpm.address} if anchored else {}))
    snapshot = key.state.read_bytes()
    signed = key.signed("threads", 3)
    tpm.stop()
    tpm.start()
    key.state.write_bytes(snapshot)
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
    assert "lacks this state's NV index" in key.refusal()


def test_clones_that_share_a_tpm_repeat_no_index(plain, tpm):
    """Each has a state and a lock of its own, as two machines would."""
    key = Key.generate(plain, tpm=tpm.address)
    record, clones = Record.parse(key.state.read_bytes()), []
    key.state.unlink()
    for number in range(4):
        clone = Key(plain, f"clone{number}")
        clone.state.write_bytes(replace(record, home=bytes(clone.state)).encode() * 2)
        plain(key.action("relocate", clone.name, state=clone.state))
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
    key = Key(plain, "key").under(FAULT="error", FAULT_AT="7")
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
