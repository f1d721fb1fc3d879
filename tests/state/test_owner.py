"""An action changes only the state that belongs to the key file it was given."""

import shutil

import pytest

from state.keys import CAPACITY, Key

CHANGES = [("retire", {}), ("repair", {}), ("split", {"state": "new.state", "signatures": "all"})]
LAYOUTS = [("ca/key", "ca/key.state"), ("ca/private/key", "ca/db/serial"), ("ca/key", "var/state")]


def lay_out(openssl, name, state, **options):
    for path in (name, state):
        (openssl.folder / path).parent.mkdir(parents=True, exist_ok=True)
    return Key.generate(openssl, name, state=state, **options)


@pytest.mark.parametrize(("name", "state"), LAYOUTS)
@pytest.mark.parametrize("recorded", [True, False])
def test_a_copied_folder_changes_nothing_in_the_original(plain, name, state, recorded):
    key = lay_out(plain, name, state, **({"new_key_file": name} if recorded else {}))
    shutil.copytree(plain.folder / "ca", plain.folder / "trial")
    copy, log = Key(plain, name.replace("ca/", "trial/")), key.log.read_bytes()
    for action, options in CHANGES:
        assert "Nothing was changed" in plain.refuses(
            copy.action(action, key_file=copy.name, **options)
        )
        # With `from` alone, it takes evidence.
        if recorded or state.startswith("ca/"):
            assert "Nothing was changed" in plain.refuses(copy.action(action, **options))
    assert key.range() == range(CAPACITY) and key.log.read_bytes() == log


@pytest.mark.parametrize(("name", "state"), LAYOUTS)
def test_the_key_file_itself_is_not_asked(each_build, name, state):
    key = lay_out(each_build, name, state, new_key_file=name)
    (each_build.folder / "link").symlink_to(name)
    key.split("share", 5, key_file="link")
    each_build(key.action("retire", key_file=name))
    assert not key.range()


@pytest.mark.parametrize("state", ["root.key.state", "root.state"])
def test_without_a_record_the_state_belongs_to_its_namesake(plain, state):
    key = Key.generate(plain, "root.key", state=state).elsewhere("upgraded")
    shutil.copy(key.path, plain.folder / "root.bak")
    assert f"belongs to {key.path}" in key.openssl.refuses(
        key.action("retire", key_file="root.bak")
    )
    key.openssl(key.action("retire", key_file="root.key"))
    assert not key.range()


def test_a_key_file_that_may_have_moved_is_refused_until_told_once(each_build):
    Key.generate(each_build, "old", state="state", new_key_file="old").path.rename(
        each_build.folder / "key"
    )
    key = Key(each_build, "key")
    assert "say so with --moved" in each_build.refuses(key.action("repair", key_file="key"))
    each_build(key.action("repair", key_file="key", moved="yes"))
    key.split("share", 5, key_file="key")
    assert key.range() == range(CAPACITY - 5)


def test_a_decrypted_copy_still_serves_as_from(plain):
    key = Key.generate(plain, new_key_file="key")
    shutil.copy(key.path, plain.folder / "decrypted")
    Key(plain, "decrypted").split("share", 5)
    plain(Key(plain, "/dev/stdin").action("retire"), stdin=key.path.read_text())
    assert not key.range()


def test_a_backup_at_the_former_place_does_not_end_the_relocated_key(plain):
    old = Key.generate(plain)
    snapshot = old.state.read_bytes()
    old.state.rename(plain.folder / "new.state")
    plain(old.action("relocate", "new", state="new.state"))
    old.state.write_bytes(snapshot)
    assert "looks like an old copy" in plain.refuses(old.action("retire", key_file="key"))
    assert Key(plain, "new").sign() == [0]


def test_relocating_a_copy_of_the_key_file_does_not_take_the_state_over(plain):
    key = Key.generate(plain, state="state", new_key_file="key")
    shutil.copy(key.path, plain.folder / "copy")
    plain(key.action("relocate", state="state", key_file="copy"))
    assert f"belongs to {key.path}" in plain.refuses(key.action("retire", key_file="copy"))


def test_deleting_a_backup_that_was_put_in_place_does_not_end_the_moved_original(plain):
    key = lay_out(plain, "ca/key", "ca/key.state", new_key_file="ca/key")
    (plain.folder / "ca").rename(plain.folder / "moved")
    shutil.copytree(plain.folder / "moved", plain.folder / "ca")
    assert "a restored copy" in plain.refuses(key.action("retire", key_file=key.name))
    assert key.range() == range(CAPACITY)
    plain(key.action("retire", key_file=key.name, moved="yes"))
    assert not key.range()
