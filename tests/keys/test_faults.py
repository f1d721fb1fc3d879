"""Full, read-only and failing disks, and kills."""

import itertools
import shlex
import signal
from pathlib import Path

import pytest

from commands import try_tool
from keys.tool import SMALL, files

# Each with what it makes or replaces, in a folder that has the key `key` and the moved key `moved`.
COMMANDS = {
    f"generate new {SMALL}": "new",
    "split key new --signatures 10": "new",
    "relocate moved": "moved",
}


def prepare(keys):
    keys(f"generate key {SMALL}")
    keys(f"generate old {SMALL}")
    for name in Path().glob("old*"):
        name.rename(name.name.replace("old", "moved"))


def in_a_namespace(keys, script):
    """Runs the script on a small disk that has a copy of the working folder's files."""
    if try_tool("unshare", "-Urm", "true").returncode != 0:
        pytest.skip("this needs user namespaces")
    start = 'cp -a . ../saved; mount -t tmpfs -o size=1m none "$PWD"; cd "$PWD"; cp -a ../saved/. .'
    done = keys.openssl.execute("unshare", "-Urm", "bash", "-ec", f"{start}\n{script}")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def shell(keys, command):
    return shlex.join(map(str, keys.argv(command)))


@pytest.mark.parametrize(
    ("command", "free_pages"),
    [
        *((command, 0) for command in COMMANDS),
        *((command, 2) for command in list(COMMANDS)[:2]),
        ("sign key key --out signature", 0),
    ],
)
def test_a_full_disk_changes_nothing(keys, command, free_pages):
    prepare(keys)
    output = in_a_namespace(
        keys,
        f"""cat /dev/zero >filler 2>/dev/null || truncate -s -{free_pages * 4096} filler
        {shell(keys, command)} && exit 1
        rm filler
        diff -r . ../saved""",
    )
    assert "No space left on device" in output
    assert keys.remaining("key") == 32


def test_a_key_on_a_read_only_disk_is_not_shown_as_able_to_sign(keys):
    keys(f"generate key {SMALL}")
    output = in_a_namespace(
        keys,
        f"""mount -o remount,bind,ro "$PWD"
        {shell(keys, "list")} && exit 1
        {shell(keys, "remaining key")} && exit 1
        {shell(keys, "list --json")} || true""",
    )
    assert "key cannot sign" in output and "Read-only file system. It holds 32" in output
    assert '"remaining": null' in output and " yes " not in output


def test_a_file_system_without_unnamed_files(keys):
    """Without /proc, such a file could not get its name either, so the same code runs."""
    prepare(keys)
    signing = ["sign key key --out signature"] * 2 + ["verify key key signature"]
    script = "\n".join(shell(keys, command) for command in [*list(COMMANDS)[1:], *signing])
    output = in_a_namespace(keys, f"mount -t tmpfs none /proc\n{script}\necho; ls -A")
    names = {name.partition(".state")[0] for name in output.split("\n\n")[-1].split()}
    assert names == {"key", "moved", "new", "signature"}


def test_a_disk_that_loses_what_is_written_costs_no_key(keys, build_dir):
    prepare(keys)
    before = keys.everything()
    lying = keys.changed(LD_PRELOAD=str(build_dir / "bin/keys-faults.so"), FAULT="forget")
    for command in COMMANDS:
        assert "does not give back what was written" in lying(command, status=2)
    assert keys.everything() == before


def at_each_step(keys, build_dir, command, fault):
    """Runs the command with the fault at its first step on the disk, its second, and so on."""
    prepare(keys)
    saved = keys.everything()
    for step in itertools.count(1):
        settings = {"FAULT": fault, "FAULT_AT": str(step)}
        faulty = keys.changed(LD_PRELOAD=str(build_dir / "bin/keys-faults.so"), **settings)
        with faulty.start(command) as process:
            errors = process.communicate()[1]
        if "fault in" not in errors:
            assert step > 3 and process.returncode == 0, errors
            return
        yield process.returncode
        for name in keys.everything():
            Path(name).unlink()
        for name, content in saved.items():
            Path(name).write_bytes(content)


def key_names():
    return {name.partition(".state")[0] for name in files()}


@pytest.mark.parametrize("command", [*COMMANDS, "delete key --yes --moved"])
def test_a_killed_command_is_done_wholly_or_not_at_all(keys, build_dir, command):
    outcomes = {
        f"generate new {SMALL}": {"key": 32, "moved": None, "new": 32},
        "split key new --signatures 10": {"key": 22, "moved": None, "new": 10},
        "relocate moved": {"key": 32, "moved": 32},
        "delete key --yes --moved": {"moved": None},
    }
    for status in at_each_step(keys, build_dir, command, "kill-group"):
        assert status == -signal.SIGKILL
        left = {each["key"]: each["remaining"] for each in keys.listed()}
        assert left in ({"key": 32, "moved": None}, outcomes[command])
        assert key_names() == set(left)


@pytest.mark.parametrize("fault", ["error", "kill-both"])
@pytest.mark.parametrize("command", list(COMMANDS)[1:])
def test_no_fault_loses_a_key_or_an_index(keys, build_dir, command, fault):
    for _ in at_each_step(keys, build_dir, command, fault):
        if fault == "error":
            assert key_names() <= {"key", "moved", "new"}
        keys("relocate moved")
        left = {each["key"]: each["remaining"] or 0 for each in keys.listed("key moved new")}
        assert left["moved"] == 32 and left["key"] + left.get("new", 0) == 32
