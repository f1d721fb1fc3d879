import pytest

from crosstls.report.findings import cautions, findings
from crosstls.report.rows import load_study
from crosstls.results import Algorithm
from harness.report.synthetic import HOST, batch, cell, result, write_run


@pytest.fixture
def rows(tmp_path):
    return lambda *made, **fields: load_study([write_run(tmp_path, made, **fields)]).rows


def test_the_fastest_is_named_with_those_within_noise_of_it(rows):
    times = {"mayo1": 100, "mayo2": 100.5, "Ed25519": 150, "mayo3": 300}
    made = [result(cell(name), ms, drift=0.02) for name, ms in times.items()]
    (text,) = findings(rows(*made))
    assert text.startswith(("mayo1 is fastest", "mayo2 is fastest"))
    assert "but mayo1 is within noise of it" in text or "but mayo2 is within noise of it" in text
    assert "mayo3 is the slowest, and takes" in text


def test_too_few_samples_name_no_winner(rows):
    made = [result(cell(name), ms, batches=1) for name, ms in (("mayo1", 10), ("mayo2", 20))]
    (text,) = findings(rows(*made))
    assert text.startswith("The samples are too few to name a fastest.")
    assert text.endswith("Of these 2 cells, 2 are noisy.")


def test_rates_decide_where_medians_have_no_interval(rows):
    made = [result(cell(name), ms, size=1) for name, ms in (("mayo1", 500), ("mayo2", 5000))]
    assert findings(rows(*made))[0].startswith("mayo1 is fastest, with 2.00 handshakes per second")


def test_meeting_intervals_name_no_winner(rows):
    made = [result(cell(name), 10, drift=0.03) for name in ("mayo1", "mayo2")]
    assert findings(rows(*made))[0].startswith("The differences are within noise")


@pytest.mark.parametrize(
    "other", [{"response": 50_000}, {"transport": "quic"}, {"group": "X25519"}, {"mtu": 9000}]
)
def test_algorithms_race_only_in_equal_settings(rows, other):
    made = [result(cell("mayo1"), 10), result(cell("mayo2"), 15)]
    made += [result(cell("mayo1", **other), 40), result(cell("mayo2", **other), 20)]
    first, second = findings(rows(*made))
    assert (
        "mayo1 is fastest, with a median of 10.0 ms. mayo2 is the slowest, and takes 50%" in first
    )
    assert "mayo2 is fastest, with a median of 20.0 ms" in second


def test_machines_do_not_race(rows):
    other = HOST.model_copy(update={"cpu_id": "another"})
    made = [result(cell("mayo1"), 10), result(cell("mayo2"), 20, host=other)]
    assert not any("fastest" in text for text in findings(rows(*made)))


def test_a_lossy_link_is_judged_by_its_medians_and_shows_its_tails(rows):
    def lossy(name, ms):
        turns = tuple(batch([ms + turn] * 7 + [ms + 1000]) for turn in range(3))
        return result(cell(name, loss_percent=2), ms).model_copy(update={"batches": turns})

    (text,) = findings(rows(lossy("mayo1", 257), lossy("mayo2", 348)))
    assert text.startswith("mayo1 is fastest, with a median of 258 ms. mayo2 is the slowest")
    assert "The p95 runs from 1,257 ms for mayo1 to 1,348 ms for mayo2." in text


def test_a_large_difference_is_never_called_noise(rows):
    made = [result(cell(name), ms, drift=0.4) for name, ms in (("mayo1", 258), ("mayo2", 349))]
    (text,) = findings(rows(*made))
    assert "within noise" not in text
    assert "The samples are too few to be sure that" in text


def test_the_window_counts_segments(rows):
    """libssl writes 4,096 bytes, the rest of the chain, and the signature: 3, 5 and 2 segments."""

    def signed_with_ml_dsa_44(name, flight):
        sizes = {"certificate_bytes": flight - 3453, "verify_bytes": 2428}
        return result(cell(name, delay_ms=20), 80, cost={"received": flight}, negotiated=sizes)

    sizes = {"Ed25519": 11_000, "mayo1": 13_860, "mayo2": 13_861, "mayo3": 20_000}
    assert findings(rows(*map(signed_with_ml_dsa_44, sizes, sizes.values())))[-1] == (
        "TCP's first window lets the server send 10 segments (at most 14,480 bytes) before it must "
        "wait a round trip. 2 of 4 chains cross it: mayo2 by 1 byte and mayo3 by 6,140 bytes. The "
        "tightest fit is mayo1, with 0 bytes to spare."
    )


def test_a_hello_over_the_clients_window_is_named(rows):
    made = [
        result(cell("Ed25519", group=group, **link), 80, negotiated={"hello_bytes": size})
        for group, size, link in [
            ("fits", 14_480, {"delay_ms": 20}),
            ("over", 14_481, {"delay_ms": 20}),
            ("wide", 14_481, {"delay_ms": 20, "initial_window": 20}),
            ("near", 14_481, {"delay_ms": 0}),
        ]
    ]
    assert findings(rows(*made))[-1].startswith("With over, the ClientHello exceeds the client's")


@pytest.mark.parametrize(
    ("axes", "fields", "expected"),
    [
        ({}, {}, "No chain crosses it"),
        ({"transport": "quic"}, {}, "amplification limit lets the server send 7,200 bytes"),
        ({"transport": "quic"}, {}, "crosses it: mayo1 by 2,800 bytes"),
        ({"transport": "quic", "retry": True}, {}, "mayo1, with 2,308 bytes to spare"),
        ({}, {"site": "Oslo"}, "has a median of 80.0 ms to the last byte."),
    ],
)
def test_the_limit_is_the_transports_and_the_reply_does_not_count(rows, axes, fields, expected):
    of = cell("mayo1", delay_ms=20, response=50_000, until="last-byte", **axes)
    sizes = {"flight_bytes": 10_000, "hello_bytes": 2400}
    made = result(of, 80, cost={"received": 61_000}, negotiated=sizes, **fields)
    assert expected in findings(rows(made))[-1]


@pytest.mark.parametrize(
    ("axes", "received", "negotiated", "warned"),
    [
        ({}, 110_000, {"certificate_bytes": 102_400}, False),
        ({}, 9000, {"certificate_bytes": 102_401}, True),
        ({}, 150_000, {}, True),
        ({}, 120_000, {}, False),  # The handshake's own signature is not in the message.
        ({"padding": 90_000, "compression": "zlib"}, 9000, {}, True),
        ({"response": 500_000, "until": "last-byte"}, 600_000, {}, False),
    ],
)
def test_a_chain_that_a_stock_client_refuses_is_named(rows, axes, received, negotiated, warned):
    facts = {
        "big": Algorithm(name="big", family="big", public_key_bytes=50, signature_bytes=30_000)
    }
    made = result(cell("big", **axes), 5, cost={"received": received}, negotiated=negotiated)
    assert any("100 KiB" in each for each in cautions(rows(made, algorithms=facts))) == warned
