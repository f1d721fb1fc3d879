"""What is recommended, from handshakes whose sizes are given, through the real simulator."""

import pytest

from crosstls.plan.names.known import known_facts
from crosstls.predict import wording
from crosstls.predict.advice import advise
from crosstls.predict.candidate import Candidate, Visit
from crosstls.predict.flights import Flights, Message
from crosstls.predict.forecast import predict
from crosstls.predict.pages import Band
from crosstls.predict.present import present_among
from crosstls.predict.ranking import Ranking
from crosstls.report.rows import Row
from crosstls.results import Cell
from crosstls.results.link import LinkProfile

LINK = LinkProfile(delay_ms=50)


def candidate(chain, certificate_bytes, *, sign_ms=0, link=LINK, **axes):
    levels = chain.split("/") if "/" in chain else [chain] * 3
    cell = Cell(chain=levels, link=link, **{"group": "X25519MLKEM768"} | axes)
    sizes = [(0, "ClientHello", 1400, 0), (1, "ServerHello", 1200, 0)]
    sizes += [(1, "EncryptedExtensions", 6, 0)]
    sizes += [(1, "Certificate", certificate_bytes, 0), (1, "CertificateVerify", 100, sign_ms)]
    sizes += [(1, "Finished", 52, 0), (2, "Finished", 52, 0)]
    messages = tuple(Message(name, flight, size, 1000 * ms, 0) for flight, name, size, ms in sizes)
    flights = Flights(messages, 40, 40)
    facts = tuple(map(known_facts, levels))
    row = Row(cell, "predicted", "", None, "", None, None, "", "", "", None, algorithms=facts)
    return Candidate(chain, row, [Visit(predict([(cell, flights)])[0], flights, 1)])


def advice_on(present, *rivals):
    ranked = sorted([present, *rivals], key=lambda each: each.median_ms)
    return advise(Ranking("", ranked, present), Band())


def test_the_best_standard_is_recommended_and_faster_ones_stand_apart():
    advice = advice_on(
        candidate("ECDSA-P256", 2000),
        candidate("mayo2", 3000),
        candidate("falcon512", 6000),
        candidate("ML-DSA-44", 15_000),
        candidate("ML-DSA-87", 50_000),
    )
    assert advice.recommended.label == "ML-DSA-44"
    assert [each.label for each in advice.faster] == ["falcon512"]
    assert "Ruled out (weakened by a published attack): mayo2" in " ".join(wording.others(advice))


@pytest.mark.parametrize(
    ("chain", "size", "axes"),
    [
        ("mayo2", 3000, {}),
        ("CROSSrsdp128small", 3000, {}),
        ("ECDSA-P384/ML-DSA-44/ML-DSA-44", 3000, {}),
        ("SLH-DSA-SHA2-128s-WITH-SHA256/ML-DSA-44/ML-DSA-44", 3000, {}),
        ("HSS-H10W4/ML-DSA-44/ML-DSA-44", 3000, {}),
        ("SLH-DSA-SHA2-256f/SLH-DSA-SHA2-256f/ML-DSA-44", 102_401, {}),
        ("ML-DSA-44", 3000, {"certificates": "mtc-landmark"}),
        ("ML-DSA-44", 3000, {"certificates": "raw-key"}),
        ("ML-DSA-44", 3000, {"send_intermediates": False}),
        ("ML-DSA-44", 3000, {"group": "mceliece348864"}),
    ],
)
def test_what_is_never_recommended_even_alone(chain, size, axes):
    advice = advice_on(candidate("ECDSA-P256", 2000), candidate(chain, size, **axes))
    assert advice.recommended is None
    assert wording.verdict(advice).startswith("Nothing is recommended")


def test_the_tail_counts():
    """Under loss, a chain that fills the window has the worse tail, and here the better median."""
    link = LINK.changed({"initial_window": 40, "loss": "1%"})
    large = candidate("ML-DSA-87", 50_000, link=link)
    small = candidate("ML-DSA-44", 3000, link=link, sign_ms=1)
    late = round(large.median_ms - small.median_ms) + 3
    small = candidate("ML-DSA-44", 3000, link=link, sign_ms=late)
    assert large.median_ms < small.median_ms
    assert advice_on(candidate("ECDSA-P256", 2000, link=link), large, small).recommended is small


def test_a_gain_at_one_size_of_page_is_not_claimed():
    """Somewhere, the larger chain has opened the window just far enough to save a round trip."""
    lucky = []
    for size in range(10_000, 120_000, 2000):
        page = {"until": "last-byte", "response": size}
        advice = advice_on(
            candidate("ECDSA-P256", 2000, **page), candidate("ML-DSA-44", 9000, **page)
        )
        comparison = advice.against_present[advice.subject]
        assert not comparison.is_gain
        if comparison.change < -0.1:
            lucky.append(" ".join(wording.cost(advice)))
            assert " to " in wording.change_text(comparison)
    assert lucky
    assert all("no gain to rely on" in each for each in lucky)


def test_a_gain_at_every_size_is_claimed():
    page = {"until": "last-byte", "response": 20_000}
    slow = candidate("RSA-4096", 4000, sign_ms=60, **page)
    advice = advice_on(slow, candidate("ML-DSA-44", 4000, **page))
    assert advice.against_present[advice.subject].is_gain
    assert "changes the median by -60 ms" in next(wording.cost(advice))


@pytest.mark.parametrize(
    ("others", "own", "choices"),
    [
        ([{"certificates": "bare"}], {"certificates": "a.pem"}, {"certificates": "a.pem"}),
        ([{"certificates": "mtc"}], {"certificates": "webpki"}, {}),
        ([{"padding": 4000}, {"compression": "zlib"}, {"send_intermediates": False}], {}, {}),
        ([{}], {"staple": True}, {"staple": True}),
        ([{"chain": ["Ed25519"] * 2}, {"chain": ["ML-DSA-44"] * 3}], {}, {}),
    ],
)
def test_the_present_cell_is_the_users_own_wherever_it_stands(others, own, choices):
    cells = [Cell(**{"chain": ["Ed25519"] * 3, "link": LINK} | each) for each in (*others, own)]
    assert present_among(cells, "Ed25519", choices) is cells[-1]
