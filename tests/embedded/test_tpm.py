"""The TPM of research/tpm: through tpm2-tools, and through its registers."""

import random
import re
import sys
from pathlib import Path

import pytest
from microcontrollers import FirmwareError

sys.path.append(str(Path(__file__).parents[2] / "research"))

from tpm import driver as registers
from tpm.chip import BOARD, bridged, powered
from tpm.demonstration import SETS, check_with_openssl
from tpm.driver import Driver
from tpm.messages import HEADER, Command, Response, body_of, code_of, packed, sized

from commands import require, run_tool, try_tool

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("board", [BOARD], indirect=True, ids=[BOARD.name]),
    pytest.mark.usefixtures("board"),
]

SET = "SLH-DSA-SHA2-128f"
STARTUP, GET_CAPABILITY, GET_RANDOM = 0x144, 0x17A, 0x17B
# Both are as long as they may be.
CONTEXT, MESSAGE = bytes(range(255)), bytes(range(256)) * 4
HANDLE = (0x80000000).to_bytes(4)
SIGN = packed(Command.SIGN, HANDLE + sized(CONTEXT, MESSAGE))


@pytest.fixture(scope="module")
def tpm(board, emulators):
    with powered(emulators, SET, []) as bus:
        driver = Driver(bus)
        assert code(driver, packed(Command.CREATE)) == Response.INITIALIZE
        assert code(driver, packed(STARTUP, bytes(2))) == Response.SUCCESS
        yield driver


@pytest.fixture(scope="module")
def public_key(tpm):
    created = body_of(tpm.run(packed(Command.CREATE))[0])
    assert created[:4] == HANDLE
    return created[6:]


@pytest.fixture(scope="module")
def signature(tpm, public_key):
    response, signature = tpm.run(SIGN)
    assert response == packed(Response.SUCCESS)
    return signature


@pytest.fixture
def verify(public_key):
    return packed(Command.VERIFY, sized(public_key, CONTEXT, MESSAGE))


@pytest.fixture
def tools(tpm):
    require("tpm2_send")
    with bridged(tpm.bus) as environment:
        yield environment


def code(tpm, command, incoming=b""):
    return code_of(tpm.run(command, incoming)[0])


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_the_table(repo, emulators):
    require("tpm2_send")
    printed = run_tool(repo / "scripts/tpm.sh", "sha2-128f")
    assert "not a conforming TPM" in printed
    (row,) = re.findall(rf"^{SET} (.*)", printed, re.M)
    length, ram, sign, share, paper, *_ = map(float, re.sub("[,%]", "", row).split())
    assert (length, paper) == (17088, 48.9)
    assert 4000 < ram < 8000
    assert 40 < sign * 1e6 * share / 100 / length < 100, "instructions for each byte"


def test_a_command_needs_one_set(repo, emulators):
    require("tpm2_send")
    refused = try_tool(repo / "scripts/tpm.sh", "128f", "true")
    assert refused.returncode == 2
    assert re.findall(r"SLH\S+", refused.stderr) == [it for it in SETS if "128f" in it]


def test_the_readme(repo, emulators, manual, tmp_path):
    require("tpm2_send")
    (commands,) = manual("research/tpm/README.md", "Use")
    for folder in ("build", "embedded", "research", "scripts"):
        (tmp_path / folder).symlink_to(repo / folder)
    run_tool("bash", "-ec", commands, cwd=tmp_path)
    key, signature = ((tmp_path / name).read_bytes() for name in ("created", "hi.sig"))
    check_with_openssl(SET, key[16:], b"", b"hi", signature)


def test_openssl_accepts_only_the_signed_message(public_key, signature):
    check_with_openssl(SET, public_key, CONTEXT, MESSAGE, signature)
    with pytest.raises(FirmwareError, match="Verification Failure"):
        check_with_openssl(SET, public_key, CONTEXT, flipped(MESSAGE, 1023), signature)


def test_the_standard_tools(tools):
    drawn = [run_tool("tpm2_getrandom", "--hex", 32, env=tools) for _ in range(2)]
    assert len(drawn[0]) == 64 and drawn[0] != drawn[1]
    said = run_tool("tpm2_getcap", "properties-fixed", env=tools)
    assert "notconforming" in "".join(re.findall(r'value: "(.*)"', said))
    refused = try_tool("tpm2_readclock", env=tools)
    assert refused.returncode != 0 and "no such command" in refused.stderr


def test_a_bad_stream_is_refused(tpm, verify, signature):
    for length in (0, 1, 1024, len(signature) - 1):
        assert code(tpm, verify, signature[:length]) == Response.CANCELED
    assert code(tpm, verify, signature + b"\0") == Response.SIZE
    for at in (0, 1024, len(signature) - 1):
        assert code(tpm, verify, flipped(signature, at)) == Response.SIGNATURE
    for at in (HEADER.size + 2, 100, len(verify) - 1):  # the key, the context and the message
        assert code(tpm, flipped(verify, at), signature) == Response.SIGNATURE
    assert code(tpm, verify, signature) == Response.SUCCESS


def test_keys_fill_their_slots_until_flushed(tpm, public_key, signature):
    others = [body_of(tpm.run(packed(Command.CREATE))[0]) for _ in range(2)]
    assert len({public_key, *(it[6:] for it in others)}) == 3
    assert code(tpm, packed(Command.CREATE)) == Response.OBJECT_MEMORY
    for other in others:
        wrong_signer = packed(Command.VERIFY, sized(other[6:], CONTEXT, MESSAGE))
        assert code(tpm, wrong_signer, signature) == Response.SIGNATURE
        assert code(tpm, packed(Command.FLUSH_CONTEXT, other[:4])) == Response.SUCCESS
        assert code(tpm, packed(Command.SIGN, other[:4] + sized(b"", b""))) == Response.HANDLE


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (SIGN[:5], Response.COMMAND_SIZE),
        (SIGN[:-1], Response.COMMAND_SIZE),
        (SIGN + b"\0", Response.COMMAND_SIZE),
        (packed(Command.SIGN, bytes(4000)), Response.COMMAND_SIZE),
        (b"\x80\x02" + SIGN[2:], Response.BAD_TAG),
        (packed(0x20000004), Response.COMMAND_CODE),
        (packed(STARTUP, bytes(2)), Response.INITIALIZE),
        (packed(GET_CAPABILITY, bytes(12)), Response.VALUE),
        (packed(Command.SIGN, HANDLE), Response.SIZE),
        (packed(Command.SIGN, HANDLE + sized(b"", b"hi")[:-1]), Response.SIZE),
        (packed(Command.SIGN, HANDLE + sized(b"", b"hi", b"")), Response.SIZE),
        (packed(Command.SIGN, HANDLE + sized(bytes(256), b"")), Response.SIZE),
        (packed(Command.SIGN, HANDLE + sized(b"", bytes(1025))), Response.SIZE),
        (packed(Command.SIGN, b"\x80\0\0\3" + sized(b"", b"")), Response.HANDLE),
        (packed(Command.VERIFY, sized(bytes(31), b"", b"")), Response.SIZE),
    ],
    ids=lambda value: getattr(value, "name", None) or f"{len(value)}-bytes",
)
def test_a_bad_command_streams_nothing(tpm, public_key, command, expected):
    assert tpm.run(command) == (packed(expected), b"")


@pytest.mark.parametrize("then", ["cancels", "overruns", "vanishes", "leaves the locality"])
def test_a_host_that_stops_reading(tpm, verify, signature, then):
    tpm.start(SIGN)
    assert (tpm.get(registers.STREAM_STS), tpm.get(registers.STREAMSIZE)) == (1, 1024)
    assert tpm.read(registers.IOSTREAM, 16) != signature[:16], "signing is hedged"
    assert tpm.read(registers.DATA_FIFO, 64) == b"\xff" * 64
    if then == "cancels":
        tpm.signal(registers.CANCEL)
        assert tpm.finish() == (packed(Response.CANCELED), b"")
    elif then == "overruns":
        tpm.read(registers.IOSTREAM, 1000)
        assert tpm.read(registers.IOSTREAM, 64)[8:] == b"\xff" * 56
        assert tpm.finish() == (packed(Response.SIZE), b"")
    elif then == "vanishes":
        tpm.signal(registers.COMMAND_READY)  # as the next host does
    else:
        tpm.write(registers.ACCESS, bytes([registers.ACTIVE_LOCALITY]))
        assert tpm.get(registers.STS) == 0xFFFFFFFF
    assert tpm.read(registers.IOSTREAM, 64) == b"\xff" * 64
    assert code(tpm, verify, signature) == Response.SUCCESS


def test_a_command_goes_in_pieces_and_its_response_can_be_read_again(tpm):
    tpm.write(registers.ACCESS, bytes([registers.REQUEST_USE]))
    tpm.signal(registers.COMMAND_READY)
    assert tpm.get(registers.STS) & registers.COMMAND_READY
    expects = []
    for byte in packed(GET_RANDOM, (1000).to_bytes(2)):
        tpm.write(registers.DATA_FIFO, bytes([byte]))
        expects.append(bool(tpm.get(registers.STS) & registers.EXPECT))
    assert expects == [True] * 11 + [False]
    tpm.signal(registers.GO)
    response = tpm.read(registers.DATA_FIFO, 76)
    assert response == packed(Response.SUCCESS, sized(response[-64:]))
    assert not tpm.get(registers.STS) & registers.DATA_AVAIL
    assert tpm.read(registers.DATA_FIFO, 64) == b"\xff" * 64
    tpm.signal(registers.RETRY)
    assert tpm.finish() == (response, b"")


def test_stray_transfers_do_no_harm(tpm, verify, signature):
    chance = random.Random(1)
    known = [registers.ACCESS, registers.STS, registers.DATA_FIFO, registers.IOSTREAM]
    for _ in range(20):
        tpm.start(verify)
        for _ in range(30):
            register = chance.choice([*known, chance.randrange(0x2000)])
            data = bytes(1 << chance.randrange(8) for _ in range(chance.randint(1, 64)))
            if chance.randrange(2):
                tpm.write(register, data)
            else:
                tpm.read(register, len(data))
    assert code(tpm, verify, signature) == Response.SUCCESS


def test_the_bridge_names_each_error_and_keeps_the_file(tools, verify, signature, tmp_path):
    file = tmp_path / "a signature"
    file.write_bytes(signature[:-1])
    for command, stream, expected, complaint in [
        (SIGN, "", Response.FAILURE, b"set TPM_STREAM"),
        (SIGN, tmp_path, Response.FAILURE, b"Is a directory"),
        (flipped(SIGN, HEADER.size), file, Response.HANDLE, b"no key has that handle"),
        (verify, tmp_path / "absent", Response.FAILURE, b"No such file"),
        (verify, file, Response.CANCELED, b"cut short"),
    ]:
        environment = tools | {"TPM_STREAM": str(stream)}
        done = try_tool("tpm2_send", input=command, text=False, env=environment)
        assert done.stdout == packed(expected) and complaint in done.stderr
    assert file.read_bytes() == signature[:-1]
