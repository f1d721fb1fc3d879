"""The delay line on this host, and netem in a guest, do to packets what the profile says."""

import json
import statistics
import sys

import pytest

from crosstls.system.testbed.shaping import EMULATOR_VARIABLE
from netem import survey
from netem.guest import FOLDER, run_in_guest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def guest(tmp_path_factory, tool_env, repo, build_dir, dependency):
    folder = tmp_path_factory.mktemp("guest")
    environment = {
        "PATH": tool_env["PATH"],
        "PYTHONPATH": f"{repo / 'harness'}:{repo / 'tests'}",
        "CROSSTLS_BUILD": build_dir,
    }
    command = [sys.executable, survey.__file__, f"{FOLDER}/survey.json"]
    console = run_in_guest(dependency("guest.sh"), command, folder, environment)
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
    assert survey.RTT_MS <= seen["rtt_ms"] < 1.4 * survey.RTT_MS


def test_slow_start_follows_the_window_and_the_mtu(seen):
    assert seen["round_trips"] == {name: trips for name, (_, trips) in survey.WINDOWS.items()}


def test_netem_and_the_delay_line_take_the_same_round_trips_on_one_kernel(guest):
    assert (guest["automatic"]["kind"], guest["delayline"]["kind"]) == ("netem", "delayline")
    assert guest["automatic"]["round_trips"] == guest["delayline"]["round_trips"]


def test_a_new_socket_takes_what_it_does_on_debian_13(seen):
    assert seen["send_buffer"] == 76


def test_an_untouched_debian_13_takes_as_much(guest):
    assert guest["untouched"] == guest["automatic"]["send_buffer"]


def test_a_burst_meets_the_link_packet_by_packet(seen):
    assert seen["first_read"] == 1448


def test_loss_applies_to_each_direction(seen):
    # 15% each way lets 72% through, give or take 2.6; one way alone would let 85% through.
    share = (len(seen["spaced"]) + len(seen["dense"])) / (
        survey.SPACED_ECHOES + survey.DENSE_ECHOES
    )
    assert 0.61 < share < 0.83


def test_jitter_spreads_the_delay(seen):
    # Two directions of 20 ms make 28 ms, and a Gaussian's quartiles lie 1.35 of that apart.
    low, middle, high = statistics.quantiles(time for _, time in seen["spaced"])
    assert low < 220 and 178 < middle < 250
    assert 14 < high - low < 85


def test_jitter_keeps_packets_in_order(seen):
    numbers = [number for number, _ in seen["dense"]]
    assert len(numbers) > survey.DENSE_ECHOES / 2
    assert numbers == sorted(numbers)


def test_the_rate_counts_whole_frames(seen):
    assert survey.ON_THE_WIRE_MS <= seen["slow_fetch_ms"] < survey.SLOW_FETCH_LIMIT_MS


def test_connections_use_the_mtu_and_the_congestion_control(seen):
    assert seen["options"] == [1000 - 52, "reno"]
