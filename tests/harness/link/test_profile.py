import pytest

from crosstls.base import quantities
from crosstls.plan.links import named_profile, named_profiles, sweep
from crosstls.results.link import LinkProfile, ProfileError


@pytest.mark.parametrize(
    ("key", "typed", "field", "value"),
    [
        *[("delay", t, "delay_ms", 20) for t in (20, 20.0, "20", "20ms", " 20 MS ", "0.02s")],
        ("delay", "20\u00a0ms", "delay_ms", 20),
        ("delay", "250us", "delay_ms", 0.25),
        ("delay", "250 \u00b5s", "delay_ms", 0.25),
        ("delay_ms", 7, "delay_ms", 7),
        *[("loss", t, "loss_percent", 1.5) for t in (1.5, "1.5%", "1.5 %")],
        *[("rate", t, "rate_bit_s", 5e8) for t in ("500mbps", "500 Mbit/s", "500Mb/s", "0.5gbit")],
        *[("rate", t, "rate_bit_s", 2.048e6) for t in ("256 kB/s", "256KBps", "256 kbytes/s")],
        ("rate", "1 MiB/s", "rate_bit_s", 8 * 2**20),
        ("rate", "Unlimited", "rate_bit_s", None),
        ("mtu", "9000", "mtu", 9000),
    ],
)
def test_units_are_read_as_people_type_them(key, typed, field, value):
    assert getattr(LinkProfile().changed({key: typed}), field) == value


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        ("delay", "20 parsecs", 'unknown unit.*"20ms"'),
        ("delay", "1,5ms", "write it like"),
        ("delay", "soon", "cannot read 'soon'"),
        ("delay", -1, "greater than or equal to 0, not -1"),
        ("delay", float("nan"), "finite"),
        ("delay", "1e999", "finite"),
        ("jitter", 5, "needs a delay of at least as much"),
        ("loss", "100%", "less than or equal to 50"),
        ("rate", 100, "give a unit"),
        ("rate", "10M", "unknown unit"),
        ("rate", "1e999 bit/s", "finite"),
        ("mtu", 70_000, "less than or equal to 65535"),
        ("mtu", 1500.5, "integer"),
        ("initial_window", True, "not true or false"),
        ("congestion_control", "bbr; true", "should match"),
        ("dealy", 1, "did you mean delay"),
        ("colour", 1, "choose from delay, jitter"),
    ],
)
def test_an_error_names_the_key_and_the_fix(key, typed, message):
    with pytest.raises(ProfileError, match=f"^{key}: .*{message}") as caught:
        LinkProfile().changed({key: typed})
    assert caught.value.key == key


def test_the_default_link():
    assert LinkProfile().model_dump() == {
        "name": "",
        "delay_ms": 0,
        "jitter_ms": 0,
        "loss_percent": 0,
        "rate_bit_s": None,
        "mtu": 1500,
        "initial_window": 10,
        "congestion_control": "cubic",
    }


def test_the_shipped_profiles_survive_storage():
    profiles = named_profiles()
    assert set(profiles) == {
        "paper-loopback",
        "city",
        "country",
        "intercontinental",
        "mobile",
        "lossy-mobile",
    }
    for profile in profiles.values():
        assert LinkProfile.model_validate_json(profile.model_dump_json()) == profile


def test_profiles_are_found_by_any_spelling():
    assert named_profile("Lossy_Mobile") == named_profile("lossy mobile")
    assert named_profile("lossy-mobile").label == "35 ms, 6 ms jitter, 2% loss, 10 Mbit/s"
    with pytest.raises(ProfileError, match="did you mean country"):
        named_profile("countyr")


@pytest.mark.parametrize("rate", [8_000, 2_048_000, 8 * 2**20, 4e9, None])
def test_a_printed_rate_reads_back(rate):
    assert quantities.bits_per_second(quantities.format_rate(rate)) == rate


def test_a_sweep_is_every_combination_once():
    links = sweep({"profile": "paper-loopback", "delay": [0, "2ms", 2], "initial_window": [10, 40]})
    assert [(link.delay_ms, link.initial_window) for link in links] == [
        (0, 10),
        (0, 40),
        (2, 10),
        (2, 40),
    ]
    assert {link.mtu for link in links} == {65535}


def test_an_empty_or_endless_sweep_is_refused():
    with pytest.raises(ProfileError, match="delay: the list is empty"):
        sweep({"delay": []})
    with pytest.raises(ProfileError, match="1000000000 links"):
        sweep(dict.fromkeys(["delay", "loss", "mtu"], tuple(range(1000))))
