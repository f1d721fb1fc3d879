"""The five units of control, each without the units that it commands."""

import hashlib
from collections import Counter

import pytest

from cross.sets import SETS
from hardware.bench import CODES, Unit, words

pytestmark = pytest.mark.slow

FAST = SETS["CROSSrsdp128fast"]  # the units' default parameters
FIRST_LEAF = 5
FAULTS = {
    "wrong_key_length": "STATUS_KEY_LENGTH",
    "malformed_key": "STATUS_KEY_ENCODING",
    "wrong_signature_length": "STATUS_SIGNATURE_LENGTH",
    "rejected": "STATUS_SIGNATURE",
}


def test_the_supervisor_clears_before_it_reports_the_first_fault():
    supervisor = Unit("cross_supervisor", FULL_CYCLES=40, SHORT_CYCLES=10)
    supervisor.set(reset=1)
    supervisor.tick()
    supervisor.set(reset=0)
    assert supervisor.until("command_ready") > 40

    for first, status in enumerate([*FAULTS.values(), "STATUS_OK"]):
        for operation, cycles in (("OP_SIGN", 40), ("OP_VERIFY", 10)):
            supervisor.stream({"command": [{"command": CODES[operation]}]}, {})
            assert not supervisor["clear"]
            assert not supervisor["command_ready"]
            supervisor.set(finished=1, **{fault: i >= first for i, fault in enumerate(FAULTS)})
            supervisor.tick()
            supervisor.set(finished=0, **dict.fromkeys(FAULTS, 0))
            assert supervisor["clear"]
            assert supervisor.until("status_valid") > cycles
            assert supervisor.stream({}, {"status": (1, ["status"])}) == {
                "status": [(CODES[status],)]
            }


@pytest.mark.parametrize(
    ("mode", "read", "drawn", "written"),
    [
        ({"generating": 1}, 0, FAST.sk_bytes, FAST.pk_bytes + FAST.sk_bytes),
        ({}, FAST.sk_bytes, 3 * FAST.seed_bytes, FAST.sig_bytes),
        ({"wrong_key_length": 1}, FAST.sk_bytes, 0, 0),
        ({"verifying": 1}, FAST.pk_bytes + FAST.sig_bytes, 0, 0),
    ],
)
def test_the_sequencer_moves_the_sizes_that_the_specification_gives(mode, read, drawn, written):
    sequencer, totals = Unit("cross_sequencer"), Counter()
    seeded = {FIRST_LEAF + i for i in sequencer.random.sample(range(FAST.t), FAST.w)}
    sequencer.set(**mode)
    for _ in range(20_000):
        if sequencer["finished"]:
            break
        here = sequencer["cover_known"] and sequencer["node"] in seeded
        sequencer.set(seeded=here, covered=here, move_ready=sequencer.random.random() < 0.7)
        if sequencer["move_valid"] and sequencer["move_ready"]:
            totals[sequencer["source"]] += sequencer["bytes"]
            totals["out"] += sequencer["bytes"] * (sequencer["targets"] & CODES["TO_OUTPUT"])
            if (sequencer["targets"], sequencer["address"]) == (
                CODES["TO_PLANNER"],
                CODES["TASK_CHALL2"],
            ):
                sequencer.set(cover_known=1)
        sequencer.tick()
    assert sequencer["finished"]
    assert (totals[CODES["FROM_INPUT"]], totals[CODES["FROM_RANDOM"]]) == (read, drawn)
    assert totals["out"] == written


@pytest.mark.parametrize(
    ("task", "verifying", "if_seeded", "if_answered"),
    [
        ("TASK_COMMIT", 0, ("JOB_COMMIT", [0, 32768]), ("JOB_COMMIT", [0, 32768])),
        ("TASK_RESPOND", 0, ("JOB_RESPOND", [0]), ("JOB_RESPOND", [0])),
        ("TASK_RESPOND", 1, ("JOB_RESPOND", [0]), ("JOB_CHECK", [])),
        ("TASK_OPEN", 0, (None, []), ("JOB_OPEN", [0])),
        ("TASK_CMT1", 0, (None, []), (None, [32768])),
        ("TASK_CMT1", 1, (None, [32768]), (None, [])),
    ],
)
def test_the_planner_picks_each_rounds_streams_and_job(task, verifying, if_seeded, if_answered):
    planner, jobs, streams = Unit("cross_planner"), [], []
    challenges = planner.random.choices(range(1, FAST.p), k=FAST.t)
    for a in challenges:
        planner.set(chall1_valid=1, chall1_less_one=a - 1)
        planner.tick()
    planner.set(chall1_valid=0, verifying=verifying, start=1, start_task=CODES[task])
    planner.tick()
    planner.set(start=0)
    for _ in range(40 * FAST.t):
        ready = {port: planner.random.random() < 0.5 for port in ("job_ready", "stream_ready")}
        planner.set(seeded=planner["node"] % 3 == 0, **ready)
        jobs += [(planner["job"], planner["job_a"])] * planner["job_valid"]
        if planner["stream_valid"] and planner["stream_ready"]:
            streams.append((planner["stream_node"], planner["stream_domain"]))
        planner.tick()

    plans = [if_answered if (FIRST_LEAF + i) % 3 else if_seeded for i in range(FAST.t)]
    assert planner["idle"]
    assert jobs == [(CODES[job], a) for (job, _), a in zip(plans, challenges, strict=True) if job]
    assert streams == [
        (FIRST_LEAF + i, offset + 2 * FAST.t - 1 + i)
        for i, (_, offsets) in enumerate(plans)
        for offset in offsets
    ]


def test_the_expander_gives_each_sampler_its_budget_and_no_byte_more():
    expander = Unit("cross_expander")
    seed, salt = expander.random.randbytes(16), expander.random.randbytes(32)
    for word in words(salt):
        expander.set(operand_valid=1, operand_word=word)
        expander.tick()
    expander.set(operand_valid=0, seed=int.from_bytes(seed, "little"))

    middle = -(-FAST.bits_e // 8)
    stream = hashlib.shake_128(seed + salt + b"\1\2").digest(middle + -(-FAST.bits_u // 8))
    runs = {"fz": words(stream[:middle]), "fp": words(stream[middle // 8 * 8 :])}
    got = expander.stream(
        {"stream": [{"stream_task": CODES["TASK_ROUND"], "stream_domain": 0x201}]},
        {
            "fz": (len(runs["fz"]), ["fz_data", "fz_last"]),
            "fp": (len(runs["fp"]), ["data", "last"]),
        },
    )
    for name, run in runs.items():
        assert got[name] == [(word, i == len(run) - 1) for i, word in enumerate(run)]
    assert expander["idle"]


def test_the_mover_stores_compares_and_waits_for_every_target():
    mover = Unit("cross_mover")

    def move(source, targets, address, offered=(0, 0, 0, 0)):
        """Returns the words that were moved."""
        mask, moved = sum(CODES[target] for target in targets), []
        fields = {"move_source": CODES[source], "move_targets": mask, "move_address": address}
        mover.stream({"move": [{**fields, "move_bytes": 32}]}, {})
        for _ in range(200):
            if mover["idle"]:
                break
            valid = mover.random.random() < 0.7
            blocked = mover.random.choice([0, CODES["TO_HASH"], CODES["TO_OUTPUT"]])
            mover.set(
                valid=valid << CODES[source], blocked=blocked, digest_data=offered[len(moved)]
            )
            assert mover["written"] in ((0, mask) if valid and not blocked & mask else (0,))
            moved += [mover["data"]] * bool(mover["written"])
            mover.tick()
        mover.set(valid=0)
        return moved

    first, second = (words(mover.random.randbytes(32)) for _ in range(2))
    assert move("FROM_DIGEST", ["TO_SLOT", "TO_NODE", "TO_HASH"], 5, first) == first
    assert move("FROM_DIGEST", ["TO_SLOT", "TO_NODE"], 6, second) == second
    assert move("FROM_NODE", ["TO_HASH", "TO_OUTPUT"], 5) == first
    assert move("FROM_SLOT", ["TO_OUTPUT"], 6) == second
    move("FROM_DIGEST", ["TO_EXPECT_SLOT"], 5, first)
    assert not mover["mismatch"]
    move("FROM_DIGEST", ["TO_EXPECT_SLOT"], 5, [*first[:3], first[3] ^ 1 << 63])
    assert mover["mismatch"]
