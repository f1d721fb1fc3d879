"""Commands and responses, as firmware/commands.c has them."""

import struct
from enum import IntEnum

HEADER = struct.Struct(">HII")  # the tag, the whole size and the code
NO_SESSIONS = 0x8001


class TpmError(Exception):
    pass


class Command(IntEnum):
    FLUSH_CONTEXT = 0x165
    CREATE = 0x20000001
    SIGN = 0x20000002
    VERIFY = 0x20000003


class Response(IntEnum):
    SUCCESS = 0
    BAD_TAG = 0x01E
    VALUE = 0x084
    HANDLE = 0x08B
    SIZE = 0x095
    SIGNATURE = 0x09B
    INITIALIZE = 0x100
    FAILURE = 0x101
    COMMAND_SIZE = 0x142
    COMMAND_CODE = 0x143
    OBJECT_MEMORY = 0x902
    CANCELED = 0x909


MEANINGS = {
    Response.BAD_TAG: "this TPM has no sessions",
    Response.VALUE: "this TPM does not support that value",
    Response.HANDLE: "no key has that handle",
    Response.SIZE: "a parameter has the wrong size, or the stream is too long",
    Response.SIGNATURE: "the signature does not verify",
    Response.INITIALIZE: "run `tpm2_startup -c` first, and once",
    Response.FAILURE: "the command failed",
    Response.COMMAND_SIZE: "the command is too long, or not as long as it says",
    Response.COMMAND_CODE: "this TPM has no such command",
    Response.OBJECT_MEMORY: "there is no room for a key: flush one",
    Response.CANCELED: "the stream was cut short",
}


def packed(code: int, body: bytes = b"") -> bytes:
    return HEADER.pack(NO_SESSIONS, HEADER.size + len(body), code) + body


def sized(*fields: bytes) -> bytes:
    return b"".join(len(field).to_bytes(2) + field for field in fields)


def code_of(message: bytes) -> int:
    return int(HEADER.unpack_from(message)[2])


def body_of(response: bytes) -> bytes:
    """Raises the error, if the response is one."""
    code = Response(code_of(response))
    if code != Response.SUCCESS:
        raise TpmError(f"{MEANINGS[code]} (TPM_RC_{code.name})")
    return response[HEADER.size :]
