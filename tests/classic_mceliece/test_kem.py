"""The engine on the host."""

import ctypes
import hashlib
import io
import json
from pathlib import Path

import pytest
from mceliece.library import SETS, EngineError, Key

from commands import require, run_tool, try_tool
from cross.known_answers import Drbg
from crosstls.engines.library import ffi
from engines.builds import LEAK_FOUND, VALGRIND
from engines.exhaustive import exhaustive_only, usually

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "answers.json").read_text())
SMALL, PADDED = "mceliece348864f", "mceliece6960119f"
slow = pytest.mark.slow


def record(name, count, seed):
    """The standard takes each try's bytes in one draw, and the contract at most 256 at a time."""
    source, waiting = Drbg(seed), io.BytesIO()
    row = name.removesuffix("f")
    whole = 256 if row.endswith(("348864", "8192128")) else 4 * int(row[12:])

    def draw(length):
        nonlocal waiting
        if not (taken := waiting.read(length)):
            waiting = io.BytesIO(source.draw(whole))
        return taken or waiting.read(length)

    key = Key(name, "seed", source.draw(32), draw)
    ciphertext, shared = key.encapsulate()
    assert key.decapsulate(ciphertext) == shared and key.set.category == 0
    fields = {"seed": seed, "pk": key.public(), "sk": key.secret(), "ct": ciphertext, "ss": shared}
    return f"count = {count}\n" + "".join(f"{k} = {v.hex().upper()}\n" for k, v in fields.items())


@pytest.mark.parametrize("count", [1, pytest.param(10, marks=[slow, exhaustive_only])])
@pytest.mark.parametrize("name", [pytest.param(s, marks=[] if s == SMALL else slow) for s in SETS])
def test_known_answers(name, count):
    seeds = Drbg(bytes(range(48)))
    text = "\n".join(record(name, number, seeds.draw(48)) for number in range(count))
    assert hashlib.sha256(text.encode()).hexdigest() == ANSWERS[name][str(count)]


def test_equal_numbers_end_an_attempt():
    secret_key = Key(SMALL, "seed", b"\x87" + bytes(31)).secret()
    assert hashlib.sha256(secret_key).hexdigest().startswith("4bcfbfc5135942a6ba2bb92faba77cc3")


def test_only_errors_of_weight_t_are_accepted():
    key = Key(SMALL, "seed", bytes(32))
    for weight in (0, 63, 64, 65):
        error = (2**weight - 1).to_bytes(436, "little")
        hashed = b"\1" + error if weight == 64 else b"\0" + key.secret()[-436:]
        assert key.decapsulate(error[:96]) == hashlib.shake_256(hashed + error[:96]).digest(32)


@slow
@pytest.mark.parametrize("name", usually(["mceliece348864"], SETS[::2]))
def test_unusual_ciphertexts(name, shared):
    vector = json.loads((shared / "codes/vectors.json").read_text())[name]
    key = Key(name, "seed", bytes.fromhex(vector["delta"]))
    for case in vector["decapsulations"]:
        assert key.decapsulate(bytes.fromhex(case["ct"])).hex() == case["ss"], case["case"]


def test_malformed_keys_are_refused():
    secret_key = Key(SMALL, "seed", bytes(32)).secret()
    with pytest.raises(EngineError, match="not canonical"):
        Key(SMALL, "secret", secret_key[:-1] + bytes([secret_key[-1] ^ 1]))
    with pytest.raises(EngineError, match="not canonical"):
        Key(PADDED, "public", bytes(1047318) + b"\x20")


@pytest.mark.parametrize("name", [SMALL, pytest.param(PADDED, marks=slow)])
def test_streams(name, build_dir):
    run_tool(build_dir / "bin/mceliece-test-streams", name)


@slow
@pytest.mark.parametrize("rules", ["contract", pytest.param("memory", marks=exhaustive_only)])
def test_conformance(rules, build_dir):
    run_tool(build_dir / "bin/mceliece-test-conformance", rules, "-", SMALL)


def test_nothing_shipped_has_it(build_dir):
    shipped = [*build_dir.glob("provider/**/cross.so"), *build_dir.glob("engines/crosstls/lib*")]
    assert len(shipped) > 1
    assert not [path for path in shipped if b"mceliece348864" in path.read_bytes()]


@slow
@exhaustive_only
def test_libcrosstls_takes_it_by_path(repo, tool_env, tmp_path):
    engines = f"-DENGINES={repo}/research/mceliece"
    run_tool("cmake", "-G", "Ninja", "-S", repo / "engines", "-B", tmp_path, engines, env=tool_env)
    run_tool("cmake", "--build", tmp_path, "--target", "crosstls_shared", env=tool_env)
    built = ffi.dlopen(str(tmp_path / "crosstls/libcrosstls.so"))
    assert built.engine_set_named(ffi.new("engine_set *"), SMALL.encode(), ffi.NULL) == 0


@slow
@pytest.mark.parametrize("compiler", usually(["gcc"], ["gcc", "clang"]))
def test_secrets_steer_no_branch_or_address(compiler, repo, build_dir, tmp_path):
    require("valgrind", compiler)
    folder, core = repo / "research/mceliece", repo / "engines/core"
    sources = [HERE / "streams.c", *folder.glob("src/*.c")]
    sources.append(build_dir / "research/mceliece/libmceliece_static.a")
    includes = [f"-I{path}" for path in (folder, core / "include", core / "contract/include")]
    run_tool(compiler, "-O3", "-DCT_CHECK_VALGRIND", *includes, *sources, "-o", tmp_path / "check")
    run_tool(*VALGRIND, tmp_path / "check", SMALL)
    assert try_tool(*VALGRIND, tmp_path / "check", SMALL, "leaky").returncode == LEAK_FOUND


@slow
@exhaustive_only
@pytest.mark.parametrize("name", SETS)
def test_liboqs_agrees_both_ways(name, dependency):
    liboqs = ctypes.CDLL(dependency("liboqs-baseline.sh", "mceliece"))
    prefix = f"OQS_KEM_classic_mceliece_{name.removeprefix('mceliece')}"
    key = Key(name, "seed", hashlib.sha256(name.encode()).digest())
    ciphertext, shared = key.encapsulate()
    theirs, answer = ctypes.create_string_buffer(len(ciphertext)), ctypes.create_string_buffer(32)
    assert liboqs[f"{prefix}_decaps"](answer, ciphertext, key.secret()) == 0
    assert answer.raw == shared
    assert liboqs[f"{prefix}_encaps"](theirs, answer, key.public()) == 0
    assert key.decapsulate(theirs.raw) == answer.raw
