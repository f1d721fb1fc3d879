"""Each lock, write and sync goes wrong in turn, with and without a power cut after it."""

import itertools
import re
import shlex

import pytest

from state.disks import on_a_small_disk
from state.keys import CAPACITY, PARAMETERS, Key, genpkey, indexes, reused

KINDS = ["error", "torn", "short", "kill"]


def cut_power(*keys):
    for file in [keys[0].log, *(key.state for key in keys)]:
        image = file.with_name(f"{file.name}.disk")
        if file.exists():
            file.write_bytes(image.read_bytes() if image.exists() else b"")


def mend(key):
    if "is damaged; `cross-keys repair`" in key.facts().get("cannot sign", ""):
        key.openssl(key.action("repair"))


def struck(errors):
    return (re.findall(r"fault in (\w+)", errors) or [None])[0]


def sign_through_faults(openssl, kind, power_cut, **lie):
    """All that was signed, and for each call that went wrong, whether a signature came out."""
    key = Key.generate(Key(openssl, "").under().openssl).under(**lie)
    signed, outcomes = [], []
    for place in itertools.count(1):
        key.cache.unlink(missing_ok=True)  # so that it is written too
        _, made, errors = key.under(FAULT=kind, FAULT_AT=str(place)).attempt()
        if not struck(errors):
            return signed, outcomes
        outcomes.append((struck(errors), bool(made)))
        assert made or kind == "kill" or re.search(r"\.(state|log) cannot be", errors), errors
        if power_cut:
            cut_power(key)
        mend(key)
        signed += made + key.signed()
        if power_cut:
            cut_power(key)
    raise AssertionError


@pytest.mark.parametrize("power_cut", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_signing_repeats_no_index(plain, kind, power_cut):
    signed, outcomes = sign_through_faults(plain, kind, power_cut)
    assert indexes(signed) == sorted(set(indexes(signed))) and not reused(signed)
    resumed = kind == "short"
    state = [("flock", resumed)] * 2 + [("pwrite", resumed), ("fdatasync", False)] * 3
    assert outcomes == [*state, ("pwrite", kind != "kill"), ("rename", kind != "kill")]


@pytest.mark.parametrize("function", ["pwrite", "fdatasync"])
def test_the_same_run_shows_reuse_if_the_disk_lies(plain, function):
    assert reused(sign_through_faults(plain, "error", True, FAULT_LIE=function)[0])


def run_struck(key, command, kind, place):
    faulty = key.under(FAULT=kind, FAULT_AT=str(place))
    with faulty.start(*shlex.split(command), program="openssl") as process:
        errors = process.communicate()[1].decode()
    return process.returncode == 0, struck(errors)


@pytest.mark.parametrize(
    ("kind", "power_cut"),
    [
        ("error", True),
        *(
            pytest.param(*each, marks=pytest.mark.slow)
            for each in [("error", False), *itertools.product(["torn", "kill"], [False, True])]
        ),
    ],
)
def test_splitting_neither_loses_an_index_nor_leaves_it_in_two_states(plain, kind, power_cut):
    key = Key.generate(Key(plain, "").under().openssl)
    given = []
    for place in itertools.count(1):
        share, before = Key(key.openssl, f"share{place}"), key.range()
        split = key.action("split", share.name, state=share.state, signatures=10)
        succeeded, function = run_struck(key, split, kind, place)
        if power_cut:
            cut_power(key, share)
        mend(key)
        assert succeeded or kind == "kill" or not share.state.exists()
        # A user may try to rescue what an interrupted split has left.
        plain.attempt(key.action("repair", state=share.state))
        rescued = plain.attempt(key.action("relocate", share.name, state=share.state))
        taken = list(share.range()) if rescued.returncode == 0 else []
        if taken:  # The source must have lost them even where there is no log.
            assert key.elsewhere("another").range() == before[:-10]
        assert not succeeded or taken == list(before[-10:])
        assert not set(taken) & set(given) and not any(index in key.range() for index in taken)
        assert [key.range().start, *taken] == [before.start, *before[len(key.range()) :]]
        given += taken
        if not function:
            break
    assert place > 15 and len(given) >= 10


def test_a_failed_generation_leaves_no_state_and_no_log(plain):
    key = Key(plain, "key").elsewhere("new")
    logs = plain.folder / "logs-of-new/crosstls"
    logs.mkdir(parents=True)
    command = genpkey(key.name, parameters=PARAMETERS, state=key.state)
    functions = []
    for place in itertools.count(1):
        succeeded, function = run_struck(key, command, "error", place)
        if succeeded:
            break
        functions.append(function)
        assert not key.state.exists() and not list(logs.glob("*.log"))
    write = ["pwrite", "fdatasync"]
    assert functions == ["flock", "flock", *write * 2, "fsync", "fsync", *write * 3]
    assert key.range() == range(CAPACITY)


def test_a_full_disk_under_the_log_stops_signing_and_changes_nothing(plain):
    script = f"""
        export XDG_STATE_HOME=$PWD/disk
        openssl {genpkey("key", parameters=PARAMETERS, state="key.state")}
        ! cat /dev/zero > disk/filling
        while cat key.state disk/crosstls/* > before
              openssl pkey -in key -text_pub -noout > status
              openssl pkeyutl -sign -inkey key -in key -out signature
        do :; done
        cat key.state disk/crosstls/* | cmp - before
        cat status
        rm disk/filling
        openssl pkeyutl -sign -inkey key -in key -out signature
    """
    done = on_a_small_disk(plain, script)
    assert "cannot sign: the key's log" in done.stdout
    assert ".log cannot be written: No space left on device" in done.stderr


def test_the_status_on_a_read_only_disk(plain):
    script = f"""
        openssl {genpkey("key", parameters=PARAMETERS, state="disk/state")}
        mount -o remount,ro,bind disk
        openssl pkey -in key -text_pub -noout
    """
    refusal = f"the state {plain.folder}/disk/state cannot be written: Read-only file system"
    assert (
        f"remaining: {CAPACITY}\ncannot sign: {refusal}\n" in on_a_small_disk(plain, script).stdout
    )


def test_a_full_disk_under_the_state_stops_new_keys_but_not_signing(plain):
    script = f"""
        openssl {genpkey("key", parameters=PARAMETERS, state="disk/state")}
        rm disk/state.tree-cache
        ! cat /dev/zero > disk/filling
        for n in 0 1; do openssl pkeyutl -sign -inkey key -in key -out signature$n; done
        ! openssl {genpkey("second", parameters=PARAMETERS, state="disk/second")}
        ! openssl {Key(plain, "key").action("split", "third", state="disk/third", signatures=5)}
        openssl pkey -in key -text_pub -noout
        ls -m disk
    """
    done = on_a_small_disk(plain, script)
    assert done.stdout.endswith(f"next index: 2\nremaining: {CAPACITY - 2}\nfilling, state\n")
    assert done.stderr.count("cannot be written: No space left on device") == 2
    assert "(No space left on device), so signing will be slower" in done.stderr
