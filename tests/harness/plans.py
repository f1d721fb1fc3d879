"""Small plans, and their results without a report."""

import tempfile
from pathlib import Path

from crosstls.measure import measure_here
from crosstls.measure.unit import Observer
from crosstls.plan import load_plan
from crosstls.schedule import prepare

CROSS = "CROSSrsdp128balanced"
BRIEF = (
    "sampling = { seconds = 0.001, batches = 1, min_handshakes = 2, warmup = 0, timeout = 200 }\n"
)
NO_DELAY = "links = [{ delay = 0 }]\n"


def plan_of(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plan.toml")
        path.write_text(text)
        return load_plan(str(path))


def schedule_of(text):
    return prepare(plan_of(text), "namespaces")


def results_of(schedule, observer=None):
    results = []
    measure_here(schedule.units, observer or Observer(), results.append)
    return results


def measured(text):
    """The results of a brief plan without delay, in its order. Every cell must succeed."""
    schedule = schedule_of(BRIEF + NO_DELAY + text)
    assert not schedule.skipped
    results = results_of(schedule)
    assert [result.reason for result in results if result.status != "ok"] == []
    return results


def received(result):
    return result.batches[0].bytes_received[-1]


def sent(result):
    return result.batches[0].bytes_sent[-1]
