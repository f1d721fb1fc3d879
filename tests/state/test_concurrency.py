"""No index signs twice, whoever else is signing and whenever they die."""

import os
import random
import shutil
import signal
import subprocess
import time
from dataclasses import replace

import pyhsslms
import pytest

from state import formats
from state.keys import CAPACITY, RECORD_BYTES, Key, indexes, records, reused

PROCESSES = 16


def massacre(key, wanted):
    """Signs with many processes and copies of the key file, and keeps killing one at random."""
    folder, chance = key.openssl.folder, random.Random(wanted)
    logs, failures = [], []

    def start(number):
        shutil.copy(key.path, folder / f"copy{len(logs)}")
        logs.append(folder / f"log{len(logs)}")
        with logs[-1].open("ab") as out:
            return key.start(
                "threads", f"copy{len(logs) - 1}", CAPACITY, 1 + number % 2, stdout=out
            )

    def kill(signer):
        signer.kill()
        errors = signer.communicate()[1]
        if signer.returncode != -signal.SIGKILL:
            failures.append(errors.decode())

    def lock_holder():
        place = f":{key.state.stat().st_ino} "
        with open("/proc/locks") as locks:  # noqa: PTH123
            held = [line.split()[4] for line in locks if place in line and "->" not in line]
        return next((n for n, each in enumerate(signers) if str(each.pid) in held), None)

    signers = [start(number) for number in range(PROCESSES)]
    try:
        made = last_kill = 0
        while made < wanted and not failures:
            time.sleep(chance.uniform(0, 0.01))
            made = sum(log.stat().st_size // RECORD_BYTES for log in logs)
            if made - last_kill >= 25 or any(each.poll() is not None for each in signers):
                # Most are only waiting for the lock, where a kill shows little.
                victim = lock_holder() if chance.random() < 0.75 else None
                victim = chance.randrange(PROCESSES) if victim is None else victim
                kill(signers[victim])
                signers[victim], last_kill = start(victim), made
    finally:
        for signer in signers:
            kill(signer)
    signed = [each for log in logs for each in records(log.read_bytes())]
    for log in logs:
        log.unlink()
    return signed, failures


@pytest.mark.parametrize("wanted", [400, pytest.param(10_000, marks=pytest.mark.slow)])
def test_processes_that_are_killed_repeat_no_index(plain, wanted):
    key = Key.generate(plain)
    signed, failures = massacre(key, wanted)
    assert not failures
    signed += key.signed()
    spent = indexes(signed)
    assert len(set(spent)) == len(spent) > wanted and not reused(signed)
    assert key.range() == range(max(spent) + 1, CAPACITY)
    assert max(spent) >= len(spent), "no kill fell between reserving an index and releasing it"
    print(f"{len(spent)} signatures, and {max(spent) + 1 - len(spent)} indexes lost to kills")

    public = formats.Secret.parse(formats.bare_private(key.path)).public
    verifier = pyhsslms.HssPublicKey.deserialize(public)
    assert all(verifier.verify(*each) for each in random.sample(signed, 20))


def test_the_same_run_shows_reuse_if_locks_do_nothing(plain):
    key = Key.generate(plain).under(FAULT_LIE="flock")
    for _ in range(20):  # Without locks, a signer soon finds the state gone back, and stops.
        signed, _ = massacre(key, 400)
        if reused(signed):
            return
        plain(key.action("repair"))
    pytest.fail("no index was repeated")


def test_threads_share_a_key_and_its_copies(each_build):
    signed = Key.generate(each_build).signed("threads", 100, 8)
    assert sorted(indexes(signed)) == list(range(100)) and not reused(signed)


def test_children_forked_during_a_signature_take_their_own_indexes(plain):
    signed = Key.generate(plain).signed("fork", 60, 20)
    assert sorted(indexes(signed)) == list(range(1 + 60 + 2 * 20)) and not reused(signed)


def test_the_last_indexes_go_to_one_signer_each(plain):
    key = Key.generate(plain).split("last", 40)
    signers = [key.start("threads", key.name, 41) for _ in range(4)]
    results = []
    for signer in signers:
        output, errors = signer.communicate()
        assert b"is exhausted" in errors
        results += indexes(records(output))
    assert sorted(results) == list(range(CAPACITY - 40, CAPACITY))


def test_splitting_while_others_sign(plain):
    key = Key.generate(plain).split("part", 300)
    with (plain.folder / "log").open("ab") as out:
        signer = key.start("threads", key.name, 300, stdout=out)
    shares = []
    for number in range(5):
        split = key.action("split", f"s{number}", state=f"s{number}.state", signatures=20)
        if plain.attempt(split).returncode == 0:
            shares.append(Key(plain, f"s{number}"))
    signer.communicate()
    spent = indexes(records((plain.folder / "log").read_bytes()))
    given = [index for share in shares for index in share.range()]
    assert sorted(spent + given) == list(range(CAPACITY - 300, CAPACITY))


def test_a_running_signer_notices_a_state_that_is_restored_with_its_log(plain):
    key = Key.generate(plain)
    snapshot = {file: file.read_bytes() for file in (key.state, key.log)}
    with key.start("request", key.name, stdin=subprocess.PIPE) as signer:
        os.write(signer.stdin.fileno(), b".")
        assert indexes(records(signer.stdout.read(RECORD_BYTES))) == [0]
        for file, content in snapshot.items():
            file.write_bytes(content)
        output, errors = signer.communicate(b".")
    assert not output and b"has gone back to index 0" in errors


def stalled_in_its_last_sync(key, mode):
    signer = key.under(FAULT="wait", FAULT_AT="8").start(mode, key.name, stdin=subprocess.PIPE)
    assert signer.stderr.readline() == b"fault in fdatasync\n"
    return signer


def test_a_child_does_not_keep_the_lock_of_a_parent_that_died(plain):
    with stalled_in_its_last_sync(Key.generate(plain), "orphan") as signer:
        signer.send_signal(signal.SIGUSR1)
        assert indexes(records(signer.stdout.read())) == [1]


def test_a_state_that_is_replaced_during_a_signature_gives_none(plain):
    key = Key.generate(plain)
    copy = shutil.copy(key.state, plain.folder / "copy")
    with stalled_in_its_last_sync(key, "threads") as signer:
        copy.replace(key.state)
        output, errors = signer.communicate(b".")
    assert not output and b"was replaced or deleted while it was in use" in errors


def test_a_log_that_is_replaced_during_a_signature_gives_none(plain):
    key = Key.generate(plain)
    log = key.log
    stalled = key.under(FAULT="wait", FAULT_AT="4")
    with stalled.start("threads", key.name, stdin=subprocess.PIPE) as signer:
        assert signer.stderr.readline() == b"fault in fdatasync\n"
        log.unlink()
        output, errors = signer.communicate(b".")
    assert not output and f"{log} was replaced or deleted".encode() in errors


def test_copies_of_a_state_that_sign_at_once_take_turns_at_their_log(plain):
    key = Key.generate(plain)
    record, copies = formats.Record.parse(key.state.read_bytes()), []
    for number in range(4):
        copy = Key(plain, f"copy{number}")
        copy.state.write_bytes(replace(record, home=bytes(copy.state)).encode() * 2)
        plain(key.action("relocate", copy.name, state=copy.state, moved="yes"))
        copies.append(copy)
    signers = [copy.start("threads", copy.name, 4) for copy in copies]
    signed = [each for signer in signers for each in records(signer.communicate()[0])]
    assert sorted(indexes(signed)) == list(range(16))
