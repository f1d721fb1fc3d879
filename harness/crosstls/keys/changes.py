"""Making, dividing, moving and deleting keys. No step overwrites another key."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.keys.inventory import Key
from crosstls.keys.openssl import Output, Passphrase, genpkey

_CACHE_SUFFIXES = (".tree-cache", ".tree-cache.new")
_NOWHERE = Output(Path(os.devnull))


def state_beside(key: Path) -> Path:
    return Path(f"{key}.state")


def moved_state(key: Key) -> Path:
    """Where the state is if it went along with the key, under its old name or the key's new one."""
    path = key.path.resolve()
    same_name = path.with_name(key.state.name)
    return state_beside(path) if state_beside(path).exists() else same_name


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _new_key_file(path: Path, state: Path) -> Iterator[None]:
    """Claims the name first, so that no index moves for a key that has nowhere to go."""
    if os.path.realpath(path) == os.path.realpath(state):
        raise CrosstlsError("the key and its state need a file each")
    if path.name.endswith(_CACHE_SUFFIXES):
        raise CrosstlsError(f"{path} is named like a state's cache, which would replace it")
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise CrosstlsError(f"{path} exists already, and a key is never overwritten") from None
    except OSError as error:
        raise CrosstlsError(f"cannot create {path}: {error.strerror}") from None
    try:
        yield
    except BaseException:
        path.unlink()
        raise
    _sync(path)
    _sync(path.parent)


def generate(
    path: Path,
    algorithm: str,
    parameters: str | None,
    state: Path,
    tpm: str | None,
    passphrase: Passphrase | None,
) -> None:
    options = {"parameters": parameters, "state": state, "tpm": tpm}
    with _new_key_file(path, state):
        genpkey(algorithm, options, Output(path, passphrase), f"cannot generate {path}")


def _act(key: Key, action: str, output: Output, **options: object) -> None:
    failure = f"cannot {action} {key.path}"
    original = (key.path, key.passphrase)
    genpkey(key.algorithm, {"action": action, **options}, output, failure, original)


def _like(key: Key, path: Path) -> Output:
    return Output(path, key.passphrase if key.form.encrypted else None, key.form.der)


def split(key: Key, path: Path, signatures: str, state: Path, tpm: str | None) -> None:
    with _new_key_file(path, state):
        _act(key, "split", _like(key, path), signatures=signatures, state=state, tpm=tpm)


def _require_alone(key: Key) -> None:
    if not key.form.alone:
        raise CrosstlsError(f"{key.path} holds more than the key; give the key a file of its own")


def _require_writable_folders(*files: Path) -> None:
    for file in files:
        if file.exists() and not os.access(file.parent, os.W_OK):
            raise CrosstlsError(f"cannot change {file}: its folder is read-only")


def relocate(key: Key, state: Path) -> None:
    _require_alone(key)
    target = key.path.resolve()
    _require_writable_folders(target)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".relocating.") as folder:
        unfinished = Path(folder) / "key"
        _act(key, "relocate", _like(key, unfinished), state=state)
        shutil.copymode(target, unfinished)
        if os.geteuid() == 0:
            shutil.chown(unfinished, target.stat().st_uid, target.stat().st_gid)
        _sync(unfinished)
        unfinished.replace(target)
    _sync(target.parent)


def repair(key: Key, state: Path | None) -> None:
    _act(key, "repair", _NOWHERE, state=state)


def _require_no_copied_folder(key: Key) -> None:
    """Whoever clears away a copy of a folder does not mean to end the original."""
    beside = key.path.resolve().with_name(key.state.name)
    if beside.exists() and key.state.exists() and not beside.samefile(key.state):
        raise CrosstlsError(
            f"{key.path} looks like a copy: its state is {key.state}, and not the one beside it"
        )


def delete(key: Key, *, with_state: bool) -> None:
    """The state is emptied first, which also stops whoever has a link to it."""
    _require_alone(key)
    files = [key.path.resolve(), key.path]
    _require_writable_folders(*files)
    if with_state:
        try:
            _require_no_copied_folder(key)
            _require_writable_folders(key.state)
            _act(key, "retire", _NOWHERE)
        except CrosstlsError as error:
            raise CrosstlsError(f"{error}. With --keep-state, only the key is deleted") from None
        files += [Path(f"{key.state}{suffix}") for suffix in ("", *_CACHE_SUFFIXES)]
    # A cache's name may be too long to exist.
    for file in filter(os.path.lexists, files):
        file.unlink()
