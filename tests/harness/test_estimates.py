"""The estimate of a run's time counts all that the run will do."""

import pytest

from crosstls.schedule import prepare
from crosstls.schedule.estimate import total_seconds
from harness.plans import plan_of, schedule_of

PLAIN = {
    "algorithms": '"Ed25519"',
    "links": '[{ delay = "100ms" }]',
    "sampling": "{ seconds = 0.1, min_handshakes = 8 }",
}


def estimate(**changes):
    text = "".join(f"{key} = {value}\n" for key, value in (PLAIN | changes).items())
    return sum(schedule_of(text).seconds.values())


@pytest.mark.parametrize(
    ("changes", "least_s"),
    [
        ({"algorithms": '"HSS-H20W8/Ed25519/Ed25519"'}, 60),  # 9 billion hashes for its tree
        ({"capture": "true"}, 0.8),  # two more handshakes
        ({"resumption": "true"}, 0.5),  # a handshake and a reply, for the ticket
        ({"clients": "4"}, 8),  # each turn settles, and ends with handshakes that do not count
        ({"response": '"1MB"', "until": '"first-byte"'}, 9),  # each reply is still read to its end
        ({"links": '[{ delay = "100ms", loss = "10%" }]'}, 1.5),  # lost SYNs
    ],
)
def test_work_that_is_not_timed_is_counted(changes, least_s):
    assert estimate(**changes) > estimate() + least_s


def test_containers_are_counted():
    plan = plan_of('algorithms = "Ed25519"\nlinks = [{ delay = 0 }]')
    docker, plain = (sum(prepare(plan, each).seconds.values()) for each in ("docker", "namespaces"))
    assert docker > plain + 5


def test_the_report_is_counted():
    assert total_seconds({"cell": 1}) > 2
