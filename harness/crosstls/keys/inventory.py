"""Finding stateful keys, and what their states say."""

import itertools
import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.keys.openssl import ALGORITHMS, NO_PASSPHRASE, Passphrase, Unlock, describe

_MOST_BYTES = 1 << 20  # A key may share its file with a chain of certificates.
_SEQUENCE = 0x30
_PBES2 = bytes.fromhex("06092a864886f70d01050d")
_HEADER_BYTES = 64


class NotStatefulError(CrosstlsError):
    """The file holds something else."""


@dataclass(frozen=True)
class Form:
    der: bool
    encrypted: bool
    alone: bool = True  # The file holds nothing else.


@dataclass(frozen=True)
class Key:
    path: Path
    form: Form
    passphrase: Passphrase = field(repr=False)
    algorithm: str
    parameters: str
    public_key: str  # In hexadecimal. All shares of a key have the same.
    capacity: int
    state: Path
    tpm: str | None
    next_index: int | None
    remaining: int | None
    problem: str | None  # Why `remaining` is unknown.

    @property
    def indexes(self) -> range:
        """Those that it may still use."""
        first = self.next_index or 0
        return range(first, first + (self.remaining or 0))


def form_of(path: Path) -> Form | None:
    """None unless it may be a stateful private key. Mapped, so that no copy of a secret is made."""
    if not (path.is_file() and 0 < path.stat().st_size <= _MOST_BYTES):
        return None
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        alone = data.find(b"-----BEGIN") == data.rfind(b"-----BEGIN")
        for label, encrypted in ((b"", False), (b"ENCRYPTED ", True)):
            if data.find(b"-----BEGIN " + label + b"PRIVATE KEY-----") >= 0:
                return Form(der=False, encrypted=encrypted, alone=alone)
        for mark, encrypted in ((b"crosstls key\n", False), (_PBES2, True)):
            if data[0] == _SEQUENCE and data.find(mark, 0, _HEADER_BYTES) >= 0:
                return Form(der=True, encrypted=encrypted)
    return None


def read_key(path: Path, unlock: Unlock) -> Key:
    if not path.exists():
        raise CrosstlsError(f"{path} does not exist")
    form = form_of(path)
    if form is None:
        raise NotStatefulError(f"{path} is not a stateful private key")
    passphrase = unlock(path) if form.encrypted else NO_PASSPHRASE
    text = describe(path, passphrase)
    algorithm = text.partition(" ")[0]
    if algorithm not in ALGORITHMS:
        raise NotStatefulError(f"{path} is not a key of HSS, XMSS or XMSSMT")
    facts = dict(re.findall(r"^([a-z ]+): (.+)$", text, re.MULTILINE))
    public_key = re.findall(r"[0-9a-f]{2}", "".join(re.findall(r"^ +\S+$", text, re.MULTILINE)))
    known = "remaining" in facts
    return Key(
        path=path,
        form=form,
        passphrase=passphrase,
        algorithm=algorithm,
        parameters=facts["parameters"],
        public_key="".join(public_key),
        capacity=int(facts["capacity"]),
        state=Path(facts["state"]),
        tpm=facts.get("tpm"),
        next_index=int(facts["next index"]) if known else None,
        remaining=int(facts["remaining"]) if known else None,
        problem=facts.get("cannot sign"),
    )


def find_keys(place: Path, unlock: Unlock) -> Iterator[Key | CrosstlsError]:
    """The key in a file, or those in a folder and below it. An unreadable one gives its error."""
    is_folder = place.is_dir()
    for path in sorted(place.rglob("*")) if is_folder else [place]:
        try:
            with suppress(*([NotStatefulError, FileNotFoundError] if is_folder else [])):
                if not is_folder or path.is_file():
                    yield read_key(path, unlock)
        except CrosstlsError as error:
            yield error
        except OSError as error:
            yield CrosstlsError(f"cannot read {path}: {error.strerror}")


def find_overlaps(keys: list[Key]) -> Iterator[tuple[Key, Key]]:
    """Pairs that would sign at the same index, because a state was restored or cloned."""
    for one, other in itertools.combinations((key for key in keys if key.indexes), 2):
        meet = one.indexes.start in other.indexes or other.indexes.start in one.indexes
        if meet and one.public_key == other.public_key and not one.state.samefile(other.state):
            yield one, other
