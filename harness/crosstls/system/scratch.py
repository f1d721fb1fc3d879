"""A private folder for keys and settings, which goes away however the harness ends."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crosstls.base.errors import CrosstlsError

# The janitor's input ends when the harness does, even by kill -9. It tries again because a
# child of the harness may still be writing.
_JANITOR = 'read -r _; for _ in 1 2 3 4 5; do rm -rf -- "$1" && break; sleep 1; done'


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        folder = tempfile.mkdtemp(prefix="crosstls-")
    except OSError as error:
        raise CrosstlsError(f"cannot make a temporary folder: {error}") from error
    with subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "crosstls-janitor", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ):
        yield Path(folder)
