"""Each lock, write and sync goes wrong in turn, with and without a power cut after it."""

import itertools
import re
import shlex
import shutil
import subprocess

import pytest

from state.keys import CAPACITY, PARAMETERS, Key, genpkey, indexes, reused

KINDS = ["error", "torn", "short", "kill"]


def cut_power(*keys):
    for key in keys:
        image = key.state.with_name(f"{key.state.name}.disk")
        if key.state.exists():
            key.state.write_bytes(image.read_bytes() if image.exists() else b"")


def mend(key):
    if "is damaged; `crosstls keys repair`" in key.facts().get("cannot sign", ""):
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
        assert made or kind == "kill" or f"the state {key.state} cannot be" in errors, errors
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
    state = [("flock", resumed), *[("pwrite", resumed), ("fdatasync", False)] * 2]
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
def test_splitting_never_leaves_an_index_in_two_states(plain, kind, power_cut):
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
        assert not succeeded or taken == list(before[-10:])
        assert not set(taken) & set(given) and not any(index in key.range() for index in taken)
        assert key.range() in (before, before[:-10])
        given += taken
        if not function:
            break
    assert place > 15 and len(given) >= 10


def test_a_failed_generation_leaves_no_state(plain):
    key = Key(plain, "key")
    command = genpkey(key.name, parameters=PARAMETERS, state=key.state)
    functions = []
    for place in itertools.count(1):
        succeeded, function = run_struck(key, command, "error", place)
        if succeeded:
            break
        functions.append(function)
        assert not key.state.exists()
    record = ["pwrite", "fdatasync"]
    assert functions == ["flock", *record * 2, "fsync", *record * 2]
    assert key.range() == range(CAPACITY)


def test_a_full_disk_stops_new_keys_but_not_signing(plain):
    script = f"""
        mount -t tmpfs -o size=256k none disk || exit 77
        set -e
        openssl {genpkey("key", parameters=PARAMETERS, state="disk/state")}
        rm disk/state.tree-cache
        ! cat /dev/zero > disk/filling
        for n in 0 1; do openssl pkeyutl -sign -inkey key -in key -out signature$n; done
        ! openssl {genpkey("second", parameters=PARAMETERS, state="disk/second")}
        ! openssl {Key(plain, "key").action("split", "third", state="disk/third", signatures=5)}
        openssl pkey -in key -text_pub -noout
        ls -m disk
    """
    unshare = ["unshare", "--map-root-user", "--mount"]
    (plain.folder / "disk").mkdir()
    if not shutil.which("unshare") or subprocess.call([*unshare, "true"]):
        pytest.skip("no mount namespace may be made here")
    done = plain.execute(*unshare, "bash", "-c", script)
    if done.returncode == 77:
        pytest.skip("no tmpfs may be mounted here")
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith(f"next index: 2\nremaining: {CAPACITY - 2}\nfilling, state\n")
    assert done.stderr.count("cannot be written: No space left on device") == 2
    assert "(No space left on device), so signing will be slower" in done.stderr
