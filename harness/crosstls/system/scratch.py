"""A private folder for keys and settings, which goes away however the harness ends."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import lock_folder

_PREFIX = "crosstls-scratch-"
_LEAST_ROOM = 1 << 20
_SECONDS_TO_LOCK = 2
# The janitor's input ends when the harness does, even by kill -9. It tries again because a
# child of the harness may still be writing.
_JANITOR = 'read -r _; for _ in 1 2 3 4 5; do rm -rf -- "$1" && break; sleep 1; done'


class NoRoomError(CrosstlsError):
    """The host's fault and no cell's, so it ends the run."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        _remove_abandoned(tempfile.gettempdir())
        folder = tempfile.mkdtemp(prefix=_PREFIX)
    except OSError as error:
        raise NoRoomError(f"cannot make a temporary folder: {error}") from error
    with (
        lock_folder(Path(folder), fcntl.LOCK_SH),
        subprocess.Popen(
            ["/bin/sh", "-c", _JANITOR, "crosstls-janitor", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ),
    ):
        yield Path(folder)


def require_room(failure: str) -> None:
    """Raise if a full temporary folder explains `failure`, whatever program met it."""
    folder = tempfile.gettempdir()
    disk = os.statvfs(folder)
    is_full = disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_ROOM
    if is_full or (disk.f_files and not disk.f_favail) or "No space left on device" in failure:
        raise NoRoomError(
            f"the temporary folder {folder} is full ({failure:.200}). Make room or set TMPDIR, and "
            "the same command resumes"
        )


@cache
def _remove_abandoned(parent: str) -> None:
    """Killing a whole control group takes the janitors too. Their folders are no longer locked."""
    for folder in Path(parent).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            facts = folder.lstat()
            if facts.st_uid == os.getuid() and time.time() - facts.st_mtime > _SECONDS_TO_LOCK:
                with lock_folder(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(folder)
