import base64

import pytest

from crosstls.report import style
from crosstls.report.figures import timeline
from crosstls.report.rows import load_study
from crosstls.report.writer import write_report
from crosstls.results.capture import Capture, Event
from harness.report.synthetic import cell, result, write_run

# Milliseconds, whether the client sent it, bytes, and the message if it is one.
TCP = [
    (40.1, True, 1000, "ClientHello"),
    (40.2, True, 1005, None),
    (81, False, 14_480, None),
    (81.1, False, 900, "ServerHello"),
    (121, False, 28_960, None),
    (161, False, 2000, None),
    (161.1, False, 30_000, "Certificate"),
    (161.2, False, 14_000, "CertificateVerify"),
    (164, True, 52, "Finished"),
    (164.2, True, 80, None),
]
QUIC = [
    (0.1, True, 1300, "ClientHello"),
    (0.2, True, 2400, None),
    (41, False, 3600, None),
    (41.1, False, 900, "ServerHello"),
    (41.2, True, 1200, None),
    (41.3, False, 3600, None),
    (82, False, 3000, None),
    (82.1, False, 8000, "Certificate"),
]


def captured(folder, events, **axes):
    capture = Capture(
        pcap=base64.b64encode(b"\xd4\xc3\xb2\xa1 packets").decode(),
        key_log="CLIENT_TRAFFIC_SECRET_0 00 11\n",
        events=[
            Event(time_us=round(1000 * ms), sent=sent, bytes=size, message=message)
            for ms, sent, size, message in events
        ],
    )
    made = result(cell("mayo1", delay_ms=20, **axes), 164, capture=capture)
    return write_run(folder, [made]), capture


def drawn(folder, capture):
    with style.styled():
        (plot,) = timeline.draw("name", "label", load_study([folder]).rows[0], capture).figure.axes
    flights = [" ".join(label.get_text().split()) for label in plot.get_yticklabels()]
    return flights, [text.get_text() for text in plot.texts]


def test_a_timeline_has_each_flight_its_contents_and_each_wait(tmp_path):
    flights, waits = drawn(*captured(tmp_path, TCP))
    assert flights == [
        "→ 1,005 B: ClientHello (1,000)",
        "← 14,480 B: ServerHello (900), part of Certificate",
        "← 28,960 B: part of Certificate",
        "← 2,000 B: the rest of Certificate (30,000), CertificateVerify (14,000)",
        "→ 80 B: Finished (52)",
    ]
    assert waits == [
        "after 40.2 ms (1.0 RTT) to connect",
        "after 40.8 ms (1.0 RTT)",
        "after 40.0 ms (1.0 RTT)",
        "after 40.0 ms (1.0 RTT)",
        "after 3.20 ms at the client",
    ]


def test_quics_acknowledgements_do_not_split_a_flight(tmp_path):
    flights, waits = drawn(*captured(tmp_path, QUIC, transport="quic"))
    assert flights[1:] == [
        "← 7,200 B: ServerHello (900), part of Certificate",
        "← 3,000 B: the rest of Certificate (8,000)",
    ]
    assert waits[-1] == "after 40.7 ms (1.0 RTT)"


@pytest.mark.slow
def test_a_report_writes_the_pcap_file_its_key_log_and_the_timeline(tmp_path, monkeypatch):
    monkeypatch.delenv("CROSSTLS_NO_PDF")
    folder, capture = captured(tmp_path, TCP)
    files = {path.suffix: path for path in write_report(folder).paths["Captures"].iterdir()}
    assert files.keys() == {".pcap", ".keylog", ".png", ".svg", ".pdf"}
    assert files[".pcap"].read_bytes() == b"\xd4\xc3\xb2\xa1 packets"
    assert files[".keylog"].read_text() == capture.key_log
    assert 'id="captures"' in (folder / "report.html").read_text()
