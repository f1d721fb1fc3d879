"""What users do to keys and states: copy, link, move, damage, divide and use up."""

import os
import shlex
import shutil
import signal

import pytest

from state import formats
from state.keys import CAPACITY, PARAMETERS, Key, genpkey, indexes, records, reused

RECORD = formats.RECORD_BYTES


def inside(openssl, name):
    (openssl.folder / name).mkdir(exist_ok=True)
    return openssl.at(openssl.folder / name)


def test_only_signing_spends_an_index(each_build):
    key = Key.generate(each_build)
    before = key.state.read_bytes()
    for command in (
        "pkey -in key -check -text -noout",
        "pkey -in key -pubout -out public",
        "pkcs8 -topk8 -in key -passout pass:secret -out sealed",
        "pkcs12 -export -nocerts -inkey key -passout pass:secret -out key.p12",
        "pkcs12 -in key.p12 -passin pass:secret -noenc -out copy",
    ):
        each_build(command)
    assert key.state.read_bytes() == before
    assert indexes(key.signed("handle")) == [0, 1]
    assert Key(each_build, "copy").sign() == [2]


def test_a_copied_folder_shares_the_original_state(plain):
    key = Key.generate(inside(plain, "ca"))
    shutil.copytree(plain.folder / "ca", plain.folder / "copy")
    copy = Key(inside(plain, "copy"), "key")
    assert key.sign() + copy.sign() + key.sign() == [0, 1, 2]
    assert "may be a copy" in copy.openssl.refuses(copy.action("relocate", state="key.state"))


@pytest.mark.parametrize("successor", [False, True])
def test_a_moved_folder_refuses_until_it_is_relocated(plain, successor):
    old = Key.generate(inside(plain, "ca"))
    old.sign(2)
    (plain.folder / "ca").rename(plain.folder / "moved")
    if successor:
        Key.generate(inside(plain, "ca"))
    key = Key(inside(plain, "moved"), "key")
    reason = "belongs to another key" if successor else "is missing"
    assert f"the state {old.state} {reason}" in key.refusal()
    assert old.state.exists() == successor
    key.openssl(key.action("relocate", "new", state="key.state"))
    assert Key(key.openssl, "new").sign() == [2]


@pytest.mark.parametrize("backup", ["backup", "key.state"])
def test_a_key_is_not_relocated_from_its_state_to_a_backup(each_build, backup):
    old = Key.generate(each_build)
    snapshot = old.state.read_bytes()
    old.state.rename(each_build.folder / "new.state")
    each_build(old.action("relocate", "new", state="new.state"))
    key = Key(each_build, "new")
    assert key.sign() == [0]
    (each_build.folder / backup).write_bytes(snapshot)
    assert f"{key.state} is not gone" in each_build.refuses(key.action("relocate", state=backup))
    assert key.sign() == [1]


def test_messages_stay_out_of_the_state_when_streams_are_closed(plain):
    key = Key.generate(plain)
    key.split("rest", "all")
    before = key.state.read_bytes()
    request = "openssl req -new -key key -subj /CN=root"
    for closed in ("2>&-", ">&- 2>&-", "<&- >&- 2>&-"):
        assert plain.execute("bash", "-c", f"{request} {closed}").returncode == 1
        assert key.state.read_bytes() == before


def test_read_only_files_and_folders(plain):
    key = Key.generate(inside(plain, "ca"))
    key.cache.unlink()
    # Without this, root would ignore the modes.
    drop = ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else []

    def run(command):
        return plain.execute(*drop, "openssl", *shlex.split(command))

    sign = "pkeyutl -sign -inkey ca/key -in ca/key -out signature"
    key.path.chmod(0o400)
    key.openssl.folder.chmod(0o500)
    signing, generating = run(sign), run(genpkey("new", state="ca/new"))
    key.openssl.folder.chmod(0o700)
    assert signing.returncode == 0 and "so signing will be slower" in signing.stderr
    assert "cannot be created: Permission denied" in generating.stderr
    key.state.chmod(0o400)
    assert "cannot be opened: Permission denied" in run(sign).stderr
    assert not (plain.folder / "signature").read_bytes() and key.range().start == 1
    status = "pkey -in ca/key -text_pub -noout"
    assert f"cannot sign: the state {key.state} cannot be written" in run(status).stdout
    key.state.chmod(0o600)
    assert "cannot sign" not in run(status).stdout
    key.log.chmod(0o400)
    refusal = f"the key's log {key.log} cannot be written: Permission denied"
    assert refusal in run(sign).stderr and f"cannot sign: {refusal}" in run(status).stdout


def test_links_lead_to_one_state(plain):
    inside(plain, "real")
    (plain.folder / "link").symlink_to("real")
    key = Key.generate(plain, state="link/../link/state")
    state = plain.folder / "real/state"
    assert key.facts()["state"] == str(state)
    os.link(state, plain.folder / "hard")
    plain(key.action("relocate", "second", state="hard"))
    second = Key(plain, "second")
    assert key.sign() + second.sign() == [0, 1]
    state.unlink()
    state.symlink_to("../hard")
    assert key.sign() + second.sign() == [2, 3]


def test_a_link_that_became_a_copy_is_refused(plain):
    key = Key.generate(plain)
    os.link(key.state, plain.folder / "hard")
    plain(key.action("relocate", "second", state="hard"))
    content = key.state.read_bytes()
    key.state.unlink()
    key.state.write_bytes(content)
    assert "may be a copy" in key.refusal()
    assert Key(plain, "second").sign() == [0]
    (plain.folder / "hard").unlink()
    assert "was moved from" in key.refusal()


def test_a_state_is_never_overwritten(plain):
    key = Key.generate(plain)
    before = key.path.read_bytes(), key.state.read_bytes()
    (plain.folder / "dangling").symlink_to("nowhere")
    for state in ("key.state", "key", "dangling", "."):
        assert "exists already" in plain.refuses(genpkey("key", state=state))
        split = key.action("split", "key", state=state, signatures=1)
        assert "exists already" in plain.refuses(split)
    assert (key.path.read_bytes(), key.state.read_bytes()) == before
    assert not (plain.folder / "nowhere").exists()


def test_bad_requests_say_why_and_make_nothing(each_build):
    (each_build.folder / "text").write_text("no key")
    each_build("genpkey -algorithm ed25519 -out other")
    deep = "/".join(["d" * 200] * 4)
    (each_build.folder / deep).mkdir(parents=True)
    before = set(each_build.folder.rglob("*"))
    for options, reason in [
        ({}, "give the option state:FILE"),
        ({"state": ""}, "needs the name of a file"),
        ({"state": "no/state"}, "cannot be created: No such file"),
        ({"state": "text/state"}, "cannot be created: Not a directory"),
        ({"state": "two\nlines"}, "without control characters"),
        ({"state": f"{deep}/s"}, "at most 767 bytes"),
        ({"state": "s.tree-cache"}, "marks a cache"),
        ({"state": "s", "parameters": "H6/W4"}, "parameters:H6/W4: "),
        ({"state": "s", "hexseed": "00" * 48}, '"seed" is not supported'),
        ({"state": "s", "signatures": 5}, 'does not take the option "signatures"'),
        ({"state": "s", "origin": "other"}, 'does not take the option "from"'),
        ({"action": "reset"}, "the actions are"),
        ({"state": "s", "moved": "yes"}, 'does not take the option "moved"'),
        ({"action": "repair", "origin": "other", "moved": "no"}, "can only be yes"),
        ({"action": "readdress", "origin": "other"}, "give the option tpm:ADDRESS"),
        ({"action": "repair"}, "give the option from:FILE"),
        ({"action": "repair", "origin": "absent"}, "cannot read absent"),
        ({"action": "repair", "origin": "text"}, "no unencrypted PEM private key"),
        ({"action": "repair", "origin": "other"}, "not of this algorithm"),
    ]:
        assert reason in each_build.refuses(genpkey("/dev/null", **options))
    assert set(each_build.folder.rglob("*")) == before


def test_damage_refuses_and_repair_goes_back_on_nothing(each_build):
    key = Key.generate(each_build)

    def flipped(place):
        return lambda data: data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]

    damages = [flipped(place) for place in (0, 75, RECORD - 1, RECORD + 75, RECORD + 3000)]
    damages += [lambda data: data[:RECORD], lambda data: data + b"\n"]
    for index, damage in enumerate(damages):
        assert key.sign() == [index]
        key.state.write_bytes(damage(key.state.read_bytes()))
        assert "is damaged; `cross-keys repair`" in key.refusal()
        each_build(key.action("repair"))


def test_what_cannot_be_repaired(each_build):
    key = Key.generate(each_build)
    mine, shares = key.state.read_bytes(), key.split("share", 5).state.read_bytes()
    for content, reason in [
        (b"", "damaged beyond repair"),
        (bytes(2 * RECORD), "damaged beyond repair"),
        (mine[: RECORD - 16], "damaged beyond repair"),
        (mine[:RECORD] + shares[RECORD:], "its records come from two states"),
        (shares, "may be a copy"),
        (Key.generate(each_build, "other").state.read_bytes(), "belongs to another key"),
    ]:
        key.state.write_bytes(content)
        assert reason in key.refusal()
        assert reason in each_build.refuses(key.action("repair"))
        assert key.state.read_bytes() == content
    key.state.unlink()
    os.mkfifo(key.state)
    assert "is not a regular file" in key.facts()["cannot sign"]


def test_shares_divide_the_range_and_end(each_build):
    key = Key.generate(each_build)
    signed = key.signed()
    first = key.split("first", 50)
    second = first.split("second", 7)  # The two have a lowest tree in common.
    assert key.range() == range(1, CAPACITY - 50)
    for count in (0, 44, -1, "1e3", " 5", "", 2**64 + 1):
        split = first.action("split", state="s", signatures=count)
        assert "can give from 1 to 43 signatures" in each_build.refuses(split)
    signed += second.signed("threads", 7) + first.signed("threads", 43)
    assert sorted(indexes(signed)) == [0, *range(CAPACITY - 50, CAPACITY)] and not reused(signed)
    assert "is exhausted" in first.refusal() and "is exhausted" in second.refusal()
    assert key.split("rest", "all").sign() == [1]
    assert "is exhausted" in key.refusal()
    assert "is exhausted" in each_build.refuses(key.action("split", state="s", signatures="all"))


def test_the_last_index_of_the_largest_key(plain):
    key = Key.generate(plain, parameters=",".join(["H10/W1"] * 7))
    assert key.facts()["remaining"] == str(2**64 - 1)
    key.split("last", 1)
    plain("pkeyutl -sign -inkey last -in key -out signature")
    assert "is exhausted" in plain.refuses("pkeyutl -sign -inkey last -in key -out signature")


def test_the_cache_is_used_and_a_bad_one_is_replaced(each_build):
    key = Key.generate(each_build, parameters="H10/W2")
    other = Key.generate(each_build, "other", parameters="H10/W2")
    good, written = key.cache.read_bytes(), key.cache.stat().st_mtime_ns
    sign = "pkeyutl -sign -inkey key -in key -out signature"
    each_build(sign)
    assert key.cache.stat().st_mtime_ns == written, "the tree was built again"
    for bad in (b"", good[:-1], good[:999] + bytes(32) + good[1031:], other.cache.read_bytes()):
        key.cache.write_bytes(bad)
        each_build(sign)
        assert key.cache.read_bytes() == good


def test_threads_in_the_settings_build_the_same_trees(plain):
    Key.generate(plain.configured("threads = 3", plain.folder / "three.cnf"), parameters="H10/W2")
    (plain.folder / "key.state.tree-cache").unlink()
    assert "Key is valid" in plain("pkey -in key -check -noout")


def writable_memory(process):
    """Waits for our own child to stop itself."""
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]), process.stderr.read()
    with open(f"/proc/{process.pid}/maps") as maps, open(f"/proc/{process.pid}/mem", "rb") as mem:  # noqa: PTH123
        spans = [line.split()[0].split("-") for line in maps if " rw-p " in line]
        spans = [(int(start, 16), int(end, 16)) for start, end in spans]
        content = b"".join(os.pread(mem.fileno(), end - start, start) for start, end in spans)
    process.send_signal(signal.SIGCONT)
    return content


@pytest.mark.parametrize("action", ["generate", "split"])
def test_no_copy_of_the_seed_outlives_the_key(plain, action):
    # Lazy binding would save vector registers on the stack.
    key = Key.generate(plain.changed(LD_BIND_NOW="1"))
    options = ["from", "key", "signatures", 9] if action == "split" else ["parameters", PARAMETERS]
    with key.start("generate", "bare", "action", action, "state", "new", *options) as process:
        with_key, without = writable_memory(process), writable_memory(process)
        assert len(records(process.communicate()[0])) == 1
    seed = formats.Secret.parse((plain.folder / "bare").read_bytes()).seed[:32]  # The rest is I.
    assert seed in with_key
    assert seed[:16] not in without and seed[16:] not in without
