"""The cores are kept awake only for a delayed link."""

import os
from pathlib import Path

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.results.link import LinkProfile
from crosstls.system import awake

DELAYED = LinkProfile(delay_ms=5)


def test_each_core_has_an_idle_thread_that_ends_with_the_unit(monkeypatch):
    monkeypatch.setenv(awake.VARIABLE, "yes")
    with awake.kept_awake(DELAYED):
        (pid,) = awake._spinners
        threads = [int(each.name) for each in Path(f"/proc/{pid}/task").iterdir()]
        assert {os.sched_getscheduler(each) for each in threads} == {os.SCHED_IDLE}
        pinned = [os.sched_getaffinity(each) for each in threads if each != pid]
        assert sorted(core for (core,) in pinned) == sorted(os.sched_getaffinity(0))
    assert not Path(f"/proc/{pid}").exists()
    assert not awake.is_awake()


@pytest.mark.parametrize(
    ("choice", "virtual", "quota", "link", "expected"),
    [
        ("", True, False, DELAYED, True),
        ("", True, False, LinkProfile(), False),
        ("", False, False, DELAYED, False),
        ("", True, True, DELAYED, False),
        ("no", True, False, DELAYED, False),
    ],
)
def test_only_a_host_that_needs_it_spins(monkeypatch, choice, virtual, quota, link, expected):
    monkeypatch.setenv(awake.VARIABLE, choice)
    monkeypatch.setattr(awake, "_is_virtual", lambda: virtual)
    monkeypatch.setattr(awake, "_has_cpu_quota", lambda: quota)
    with awake.kept_awake(link):
        assert awake.is_awake() == expected


def test_a_misspelt_choice_is_refused(monkeypatch):
    monkeypatch.setenv(awake.VARIABLE, "off")
    with pytest.raises(CrosstlsError, match="yes or no"), awake.kept_awake(DELAYED):
        pass
