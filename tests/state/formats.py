"""Version 1 of the key, the state and the log, written from the tables in docs/formats.md."""

import base64
import dataclasses
import hashlib
import struct

from provider.support import contents, der

RECORD_BYTES = 4096
OIDS = {
    "HSS": bytes.fromhex("2a864886f70d0109100311"),
    "XMSS": bytes.fromhex("2b06010505070622"),
    "XMSSMT": bytes.fromhex("2b06010505070623"),
}
_FIXED = struct.Struct(">16sI32s16sQQQI16s")
_TAIL = struct.Struct(">Q?")


def _sized(*fields):
    return b"".join(len(field).to_bytes(2, "big") + field for field in fields)


def _unsized(data, count):
    for _ in range(count):
        end = 2 + int.from_bytes(data[:2], "big")
        yield data[2:end]
        data = data[end:]


def _sealed(data):
    return data + hashlib.sha256(data).digest()


def pem(label, content):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(content).decode()}-----END {label}-----\n"


def unpem(path):
    return base64.b64decode(path.read_text().split("-----")[2])


def private_pem(algorithm, bare):
    identifier = der(0x30, der(6, OIDS[algorithm]))
    return pem("PRIVATE KEY", der(0x30, der(2, b"\0"), identifier, der(4, bare)))


def public_pem(algorithm, bare):
    return pem("PUBLIC KEY", der(0x30, der(0x30, der(6, OIDS[algorithm])), der(3, b"\0", bare)))


def bare_private(path):
    return contents(contents(unpem(path))[0])[2]


@dataclasses.dataclass(frozen=True)
class Secret:
    parameters: bytes
    seed: bytes
    public: bytes
    state: bytes
    version: int = 1

    @classmethod
    def parse(cls, bare):
        return cls(*_unsized(bare[20:], 4))

    def _identity(self):
        header = struct.pack(">16sI", b"crosstls key\n", self.version)
        return header + _sized(self.parameters, self.seed, self.public)

    def id(self):
        return hashlib.sha256(self._identity()).digest()

    def encode(self):
        return _sealed(self._identity() + _sized(self.state))


@dataclasses.dataclass(frozen=True)
class Record:
    key_id: bytes
    id: bytes
    next: int
    end: int
    count: int = 0
    handle: int = 0
    password: bytes = bytes(16)
    tpm: bytes = b""
    home: bytes = b""
    first: int = 0
    awaiting: bool = False
    log: bytes = b""
    version: int = 1

    @classmethod
    def parse(cls, data):
        tpm, home = _unsized(data[_FIXED.size :], 2)
        rest = data[_FIXED.size + len(_sized(tpm, home)) :]
        (log,) = _unsized(rest[_TAIL.size :], 1)
        return cls(*_FIXED.unpack_from(data)[2:], tpm, home, *_TAIL.unpack_from(rest), log)

    def encode(self):
        *numbers, tpm, home, first, awaiting, log, version = dataclasses.astuple(self)
        fields = _FIXED.pack(b"crosstls state\n", version, *numbers) + _sized(tpm, home)
        fields += _TAIL.pack(first, awaiting) + _sized(log)
        return _sealed(fields.ljust(RECORD_BYTES - 32, b"\0"))


LOG_HEADER = "crosstls log 1\n"


def log_line(*fields):
    text = "".join(f"{field}\t" for field in fields)
    return f"{text}{hashlib.sha256(text.encode()).hexdigest()[:8]}\n"


def log_lines(text):
    """Each as a dictionary. All must be intact."""
    assert text.startswith(LOG_HEADER)
    lines = []
    for line in text.removeprefix(LOG_HEADER).splitlines(keepends=True):
        *fields, _ = line.split("\t")
        assert log_line(*fields) == line
        time, event, state_id, start, end, *details = fields
        fixed = {"time": time, "event": event, "id": state_id, "left": range(int(start), int(end))}
        lines.append(fixed | dict(detail.split("=", 1) for detail in details))
    return lines
