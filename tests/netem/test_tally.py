"""The delay line tells what it did to the frames, and what it failed to do."""

import json
import signal
import sys
import time

import pytest

from crosstls.results.link import LinkProfile
from crosstls.system.testbed import NAMESPACES
from crosstls.system.testbed.shaping import EMULATOR_VARIABLE, run

# Nothing answers at the far end but the kernel, whose "port unreachable" is limited in rate.
SEND = """
import socket, sys
with socket.socket(type=socket.SOCK_DGRAM) as sender:
    for _ in range(int(sys.argv[2])):
        sender.sendto(b"x", (sys.argv[1], 9))
"""


@pytest.fixture
def link(request, namespaces, monkeypatch):
    monkeypatch.setenv(EMULATOR_VARIABLE, "delayline")
    profile = LinkProfile(delay_ms=1, loss_percent=getattr(request, "param", 0))
    with NAMESPACES.link(profile) as link:
        tally(link)
        yield link


def tally(link):
    print(file=link.delay_line.stdin, flush=True)
    return json.loads(link.delay_line.stdout.readline())


def send(link, count):
    run(link.client, [sys.executable, "-c", SEND, link.server.address, str(count)])


def send_while_stopped(link, count, seconds):
    link.delay_line.send_signal(signal.SIGSTOP)
    send(link, count)
    time.sleep(seconds)
    link.delay_line.send_signal(signal.SIGCONT)
    link.measure_rtt()  # Frames keep their order, so all have left after this.
    return tally(link)


@pytest.mark.parametrize("link", [5], indirect=True)
def test_the_loss_asked_for_is_no_drop(link):
    counts = send_while_stopped(link, 2000, 0)
    assert 60 < counts["lost"] < 150
    assert counts["dropped"] == 0
    assert counts["cpu_us"] > 0
    assert counts["frames"] + counts["lost"] >= 2000


def test_a_stall_shows_as_lateness_once(link):
    counts = send_while_stopped(link, 100, 0.3)
    assert counts["late_max_us"] >= 299_000
    assert counts["late_mean_us"] > 200_000
    assert counts["late_max_us"] <= counts["behind_us"] < 10 * counts["late_max_us"]
    assert tally(link)["frames"] < 100


@pytest.mark.parametrize("order", [1, -1], ids=["client first", "server first"])
def test_a_stall_counts_from_the_oldest_frame_of_either_direction(link, order):
    early, late = (link.client, link.server)[::order]
    link.delay_line.send_signal(signal.SIGSTOP)
    run(early, [sys.executable, "-c", SEND, late.address, "1"])
    time.sleep(0.3)
    run(late, [sys.executable, "-c", SEND, early.address, "1"])
    link.delay_line.send_signal(signal.SIGCONT)
    link.measure_rtt()
    counts = tally(link)
    assert 299_000 <= counts["late_max_us"] <= counts["behind_us"]


def test_frames_that_find_no_room_are_counted(link):
    counts = send_while_stopped(link, 14_000, 0)
    assert counts["lost"] == 0
    assert counts["dropped"] > 2000
    assert counts["frames"] + counts["dropped"] >= 14_000
