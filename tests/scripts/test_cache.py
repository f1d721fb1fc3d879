"""The dependency cache survives failed, interrupted and concurrent builds."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

# The builder works in two halves, and between them waits for as long as the file `hold` exists.
SCRIPT = """
source "$1/scripts/lib/cache.sh"
builder() {
    echo started >>"$CONTROL/runs"
    echo "first half" >>"$1/product"
    touch "$CONTROL/halfway"
    while [[ -e $CONTROL/hold ]]; do sleep 0.02; done
    [[ ! -e $CONTROL/fail ]] || ls "$CONTROL/no-such-header.h"
    echo "second half" >>"$1/product"
}
"""
WHOLE = "first half\nsecond half\n"


class Cache:
    def __init__(self, repo, folder):
        self.repo, self.control = repo, folder
        self.root = folder / "a cache"

    def start(self, call="cache_entry thing key builder"):
        return subprocess.Popen(
            ["bash", "-c", SCRIPT + call, "bash", self.repo],
            env=os.environ | {"XDG_CACHE_HOME": str(self.root), "CONTROL": str(self.control)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A suite that runs in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def start_held(self):
        (self.control / "hold").touch()
        process = self.start()
        deadline = time.monotonic() + 60
        while not (self.control / "halfway").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return process

    def release(self):
        (self.control / "hold").unlink()

    def runs(self):
        return len((self.control / "runs").read_text().split())

    def folders(self):
        return [path.name for path in (self.root / "crosstls").iterdir() if path.is_dir()]


def product(process):
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return (Path(output.strip()) / "product").read_text()


@pytest.fixture
def cache(repo, tmp_path):
    yield Cache(repo, tmp_path)
    (tmp_path / "hold").unlink(missing_ok=True)


def test_an_entry_is_built_once_per_key(cache):
    assert product(cache.start()) == product(cache.start()) == WHOLE
    assert cache.runs() == 1
    assert product(cache.start("cache_entry thing other builder")) == WHOLE
    assert cache.runs() == 2


def test_a_failed_step_shows_its_log_and_leaves_nothing(cache):
    (cache.control / "fail").touch()
    process = cache.start()
    output, errors = process.communicate()
    assert (process.returncode, output) == (1, "")
    assert "no-such-header.h" in errors
    assert cache.folders() == []
    (cache.control / "fail").unlink()
    assert product(cache.start()) == WHOLE


def test_a_call_that_would_hide_failures_is_refused(cache):
    output, errors = cache.start("cache_entry thing key builder || true").communicate()
    assert output == ""
    assert "must not be called as part of a condition" in errors


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_build_starts_afresh(cache, how):
    process = cache.start_held()
    os.killpg(process.pid, how)
    process.communicate()
    assert process.returncode != 0
    if how != signal.SIGKILL:
        assert cache.folders() == []
    cache.release()
    assert product(cache.start()) == WHOLE
    assert cache.runs() == 2
    assert cache.folders() == ["thing-key"]


@pytest.mark.parametrize("orphaned", [False, True])
def test_other_builds_wait_for_the_first(cache, orphaned):
    first = cache.start_held()
    if orphaned:
        first.kill()
    others = [cache.start() for _ in range(3)]
    for other in others:
        assert "waiting for another process" in other.stderr.readline()
    cache.release()
    assert [product(other) for other in others] == [WHOLE] * 3
    first.communicate()
    assert cache.runs() == 1


def test_the_key_follows_the_contents_of_patches(cache):
    keys = set()
    for text in ("one", "two", "one"):
        (cache.control / "0001.patch").write_text(text)
        keys.add(cache.start('patch_series_key "$CONTROL"').communicate()[0])
    assert len(keys) == 2
