"""The delay line on this host, and netem in a guest, do to packets what the profile says."""

import json
import statistics
import sys

import pytest

from crosstls.testbed.shaping import EMULATOR_VARIABLE
from netem import survey
from netem.guest import run_in_guest


@pytest.fixture(scope="module")
def guest(tmp_path_factory, tool_env, repo, build_dir):
    folder = tmp_path_factory.mktemp("guest")
    environment = {
        "PATH": tool_env["PATH"],
        "PYTHONPATH": f"{repo / 'harness'}:{repo / 'tests'}",
        "CROSSTLS_BUILD": build_dir,
    }
    command = [sys.executable, survey.__file__, "/mnt/survey.json"]
    console = run_in_guest(command, folder, environment)
    assert (folder / "survey.json").exists(), console
    return json.loads((folder / "survey.json").read_text())


@pytest.fixture(scope="module", params=["delayline", "netem"])
def seen(request):
    if request.param == "netem":
        found = request.getfixturevalue("guest")["automatic"]
    else:
        request.getfixturevalue("namespaces")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(EMULATOR_VARIABLE, "delayline")
            found = survey.round_trips() | survey.impairments()
    assert found["kind"] == request.param
    return found


def test_the_delay_applies_to_each_direction(seen):
    assert 60 <= seen["rtt_ms"] < 75


def test_slow_start_follows_the_window_and_the_mtu(seen):
    assert seen["round_trips"] == {
        "default": [2, 3, 4],
        "window 40": [2, 2, 3],
        "MTU 65535": [2, 2, 2],
    }


def test_netem_and_the_delay_line_take_the_same_round_trips_on_one_kernel(guest):
    assert (guest["automatic"]["kind"], guest["delayline"]["kind"]) == ("netem", "delayline")
    assert guest["automatic"]["round_trips"] == guest["delayline"]["round_trips"]


def test_loss_applies_to_each_direction(seen):
    # 15% each way lets 72% through, give or take 2.6; one way alone would let 85% through.
    share = (len(seen["spaced"]) + len(seen["dense"])) / (2 * survey.ECHOES)
    assert 0.61 < share < 0.83


def test_jitter_spreads_the_delay(seen):
    # Two directions of 6 ms make 8.5 ms, and a Gaussian's quartiles lie 1.35 of that apart.
    low, middle, high = statistics.quantiles(time for _, time in seen["spaced"])
    assert low < 82 and 75 < middle < 92
    assert 6 < high - low < 20


def test_jitter_keeps_packets_in_order(seen):
    numbers = [number for number, _ in seen["dense"]]
    assert len(numbers) > survey.ECHOES / 2
    assert numbers == sorted(numbers)


def test_the_rate_counts_whole_frames(seen):
    on_the_wire_ms = 100_000 * (1014 / 948) / 256
    assert on_the_wire_ms <= seen["slow_fetch_ms"] < 1.3 * on_the_wire_ms


def test_connections_use_the_mtu_and_the_congestion_control(seen):
    assert seen["options"] == [1000 - 52, "reno"]
