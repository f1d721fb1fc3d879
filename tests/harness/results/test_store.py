"""A run's folder: what it takes, what it refuses, and which one a command goes back to."""

import contextlib
import json
from datetime import timedelta

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.results import Batch, CellResult, iter_results, load_run
from crosstls.results.reader import cell_path
from crosstls.results.store import StoreError, default_folder, open_store
from harness.plans import schedule_of

BATCH = Batch(handshakes=1, wall_us=1)


@pytest.fixture(scope="module")
def run():
    return schedule_of('algorithms = "ed25519"').run


def done(cell):
    return CellResult(cell=cell, status="ok", batches=(BATCH,))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_whole_and_successful_cells_count_as_measured(tmp_path, run):
    finished, failed, damaged, begun = run.cells
    with open_store(tmp_path, run) as store:
        store.keep(done(finished))
        store.keep(CellResult(cell=failed, status="failed", reason="it broke"))
        store.keep(done(damaged))
        store.keep_partial(done(begun))
    path = cell_path(tmp_path / "cells", damaged)
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(CrosstlsError, match=f"cannot read .*{path.name}"):
        list(iter_results(tmp_path, run))
    with open_store(tmp_path, run.model_copy(update={"seed": run.seed + 1})) as store:
        assert [store.is_measured(cell) for cell in run.cells] == [True, False, False, False]
        assert store.earlier_batches(begun) == (BATCH,)
        assert store.run.seed == run.seed
    assert [len(content) for content in contents(tmp_path / "damaged").values()] == [30]


@pytest.mark.parametrize(
    ("text", "difference"),
    [
        ('algorithms = "ed448"', r"a different plan \(it differs in sweeps\)"),
        ('algorithms = "ed25519"\nsampling.seconds = 3', r"a different plan \(.* sampling\)"),
    ],
)
def test_a_different_plan_is_refused(tmp_path, run, text, difference):
    with open_store(tmp_path, run) as store:
        store.keep(done(run.cells[0]))
    before = contents(tmp_path)
    with pytest.raises(StoreError, match=difference), open_store(tmp_path, schedule_of(text).run):
        pass
    assert contents(tmp_path) == before


def test_a_rebuilt_module_is_refused(tmp_path, build_dir):
    module = tmp_path / "cross.so"
    code = (build_dir / "modules/cross.so").read_bytes()
    plan = f"algorithms = 'ed25519'\nstacks.mine.cross.module = '{module}'"
    module.write_bytes(code)
    for _ in range(2):
        with open_store(tmp_path / "run", schedule_of(plan).run):
            pass
    module.write_bytes(code + b"\0")
    with (
        pytest.raises(StoreError, match="a different build"),
        open_store(tmp_path / "run", schedule_of(plan).run),
    ):
        pass


def test_a_different_machine_is_refused(tmp_path, run):
    with open_store(tmp_path, run):
        pass
    moved = run.model_copy(update={"host": run.host.model_copy(update={"cpu": "Z80"})})
    with pytest.raises(StoreError, match="a different machine"), open_store(tmp_path, moved):
        pass


def test_a_folder_of_other_files_is_left_alone(tmp_path, run):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(StoreError, match="has files but holds no run"), open_store(tmp_path, run):
        pass
    assert contents(tmp_path) == {tmp_path / "results.csv": b"mine"}


def test_a_later_format_is_refused(tmp_path, run):
    with open_store(tmp_path, run):
        stored = json.loads((tmp_path / "run.json").read_text())
    assert stored["format"] == 1
    (tmp_path / "run.json").write_text(json.dumps(stored | {"format": 2}))
    with pytest.raises(CrosstlsError, match=r"has format 2.*upgrade crosstls"):
        load_run(tmp_path)


def test_a_command_goes_back_to_its_folder_until_the_report_is_written(tmp_path, run):
    later = run.model_copy(update={"started": run.started + timedelta(hours=1)})
    folder = default_folder(tmp_path, run)
    with open_store(folder, run) as store:
        assert default_folder(tmp_path, later.model_copy(update={"plan": {}})) != folder
        for cell in run.cells:
            store.keep(done(cell))
            assert default_folder(tmp_path, later) == folder
        store.finish()
    assert default_folder(tmp_path, later) != folder


@pytest.mark.parametrize("status", ["skipped", "failed"])
def test_a_later_skip_or_failure_costs_no_samples(tmp_path, run, status):
    finished, begun, *_ = run.cells
    with open_store(tmp_path, run) as store:
        store.keep(done(finished))
        store.keep_partial(done(begun))
    with open_store(tmp_path, run) as store:
        store.keep_partial(CellResult(cell=begun, status="ok", batches=(BATCH, BATCH)))
        for cell in (finished, begun):
            store.keep(CellResult(cell=cell, status=status, reason="nginx has gone"))
        store.finish()
    assert [result.status for result in iter_results(tmp_path, run)] == ["ok", status]
    with open_store(tmp_path, run) as store:
        assert store.earlier_batches(begun) == (BATCH,)


@pytest.mark.parametrize("keep", ["keep", "keep_partial"])
@pytest.mark.parametrize("what", ["emulator", "testbed", "version"])
def test_samples_of_other_conditions_are_not_mixed_in(tmp_path, run, keep, what):
    def made_with(value, cell):
        software = run.software.model_copy(update={"server": value})
        fields = {"software": software} if what == "version" else {what: value}
        return done(cell).model_copy(update=fields | {"offload": True})

    with open_store(tmp_path, run) as store:
        getattr(store, keep)(made_with("one", run.cells[0]))
    before = contents(tmp_path)
    with open_store(tmp_path, run) as store:
        for cell in run.cells[:2]:
            with pytest.raises(StoreError, match=f"{what} one, and this is another"):
                store.keep_partial(made_with("another", cell))
    assert contents(tmp_path) == before


def test_the_same_brand_of_cpu_in_another_generation_is_refused(tmp_path, run):
    with open_store(tmp_path, run):
        pass
    moved = run.model_copy(update={"host": run.host.model_copy(update={"cpu_id": "family 0"})})
    with pytest.raises(StoreError, match="a different machine"), open_store(tmp_path, moved):
        pass


@pytest.mark.parametrize(
    ("testbed", "offload", "resumes"),
    [("namespaces", True, True), ("namespaces", False, False), ("remote", False, True)],
)
def test_only_a_testbed_without_offload_is_not_resumed(tmp_path, run, testbed, offload, resumes):
    with open_store(tmp_path, run) as store:
        store.keep(done(run.cells[0]).model_copy(update={"testbed": testbed, "offload": offload}))
    refusal = pytest.raises(StoreError, match="without segmentation offload")
    with contextlib.nullcontext() if resumes else refusal, open_store(tmp_path, run) as store:
        assert store.is_measured(run.cells[0])
