"""The sets on both boards and in both builds: known answers, and RAM."""

import hashlib
import json
import sys
from pathlib import Path

import footprints
import pytest
from microcontrollers import Firmware

from cross.known_answers import official, requests
from cross.sets import SETS
from embedded.turns import goals_for
from engines.exhaustive import EXHAUSTIVE, exhaustive_only, usually

pytestmark = pytest.mark.slow

ENGINES = Path(__file__).parents[2] / "engines"
FRAME_BYTES = 64  # by which two callers of one function may differ


def published(engine):
    cases = json.loads((ENGINES / engine / "tests/answers.json").read_text())["cases"]
    return [it for it in cases if {"output", "message"} <= it.keys()]


SLH_DSA, STATEFUL = published("slhdsa"), published("stateful")


@pytest.mark.parametrize("name", SETS)
def test_cross(firmware, board, name):
    params, position = SETS[name], list(SETS).index(name)
    for goal in goals_for(board, position):
        for number in usually([99 * position // 17], range(100)):
            _, message, seed, randomness = requests(params.seed_bytes)[number]
            files = {"message": message, "seed": seed, "randomness": randomness}
            made = footprints.on_board(firmware(name, goal), files)
            assert made.files["public_key"] + made.files["signature"] == official(name)[number]

        ram = {task: cost.ram for task, cost in made.costs.items()}
        assert ram["verify"] <= (12_000 if params.category == 1 else 32_000)
        assert ram["verify-expanded"] <= 12_000
        assert ram["keygen"] <= 32_000
        assert ram["sign"] <= (32_000 if goal == "small" else 96_000)
        # The meter sees the regions whose sizes the specification gives.
        kept = params.t * 2 * params.seed_bytes if goal == "fast" else 0
        assert 0 <= ram["sign"] - ram["keygen"] - kept <= 500
        matrix = params.k * (params.n - params.k)
        assert ram["verify"] - ram["verify-expanded"] >= matrix - FRAME_BYTES


# One set stands for each of SHA-256, SHA-512 and SHAKE256.
EACH_HASH = ["SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-192f", "SLH-DSA-SHAKE-128f"]


@pytest.mark.parametrize("name", EACH_HASH)
def test_slh_dsa(firmware, board, name):
    case = next(it for it in SLH_DSA if it["set"] == name and "encoding" not in it)
    secret_key = bytes.fromhex(case["secret_key"])
    n = len(secret_key) // 4
    files = {field: bytes.fromhex(case.get(field, "")) for field in ("message", "context")}
    randomness = bytes.fromhex(case.get("randomness", "")) or secret_key[2 * n : 3 * n]
    files |= {"seed": secret_key[: 3 * n], "randomness": randomness}
    for goal in goals_for(board, EACH_HASH.index(name)):
        made = footprints.on_board(firmware(name, goal), files)
        assert made.files["public_key"] == secret_key[2 * n :]
        assert hashlib.sha256(made.files["signature"]).hexdigest() == case["output"]
        assert max(cost.ram for cost in made.costs.values()) < 3000


@exhaustive_only
@pytest.mark.parametrize("name", [it["set"] for it in SLH_DSA if it["set"] not in EACH_HASH])
def test_the_other_sets_of_slh_dsa(firmware, goal, name):
    assert max(cost.ram for cost in footprints.measure(firmware(name, goal)).costs.values()) < 3000


QUICK = ("HSS-H10/W4,H5/W8", "HSS-SHAKE256-192:H5/W8", "XMSS-SHA2_10_256", "XMSSMT-SHA2_20/4_256")


@pytest.mark.parametrize(
    "answer", [it for it in STATEFUL if EXHAUSTIVE or it["set"] in QUICK], ids=lambda it: it["set"]
)
def test_published_stateful_signatures(firmware, goal, answer):
    given = {field: bytes.fromhex(answer[field]) for field in ("seed", "message")}
    name, index = answer["set"], answer["index"].to_bytes(8, sys.byteorder)
    files = footprints.on_host(name, index=index, **given)
    assert hashlib.sha256(files["signature"]).hexdigest() == answer["output"]
    assert footprints.on_board(firmware(name, goal), files).costs["verify"].ram < 3000


def test_a_new_engine_reaches_the_boards_from_its_own_folder(board, emulators):
    settings = (f"ENGINE_PATH={Path(__file__).with_name('toy')}",)
    files = {"seed": bytes(range(16)), "randomness": bytes(range(16, 32))}
    made = footprints.on_board(Firmware(board, emulators, "Toy", "fast", "-toy", settings), files)
    assert list(made.costs) == ["keygen", "encapsulate", "decapsulate"]
    assert made.files["ciphertext"] == files["randomness"]
    assert made.files["shared_secret"] == hashlib.shake_128(bytes(range(32))).digest(32)
