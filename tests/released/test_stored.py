"""Plans, result folders and bundles that 0.1.0 wrote open whole."""

import gzip
import json
import subprocess
import sys
import time

import pytest

from crosstls.results import iter_results, load_run
from released.files import RELEASE, SURFACE
from released.surface import header_of, rows_of

# These are estimates or judgements, which a later release may correct. The columns must stay.
CORRECTABLE = ("handshakes_per_s", "p95_ms", "p99_ms", "median_ms_", "noise", "bottleneck")
AS_RECORDED = {"CROSSTLS_EMULATOR": "delayline"}


def facts(table, columns):
    kept = [name for name in columns if not name.startswith(CORRECTABLE)]
    return [{name: row[name] for name in kept} for row in rows_of(table)]


def results_in(folder):
    return list(iter_results(folder, load_run(folder)))


def stored_files(folder):
    return {path: path.read_bytes() for path in [folder / "run.json", *folder.glob("*/*.gz")]}


def edit_json(path, change):
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt") as file:
        fields = json.load(file)
    change(fields)
    with opener(path, "wt") as file:
        json.dump(fields, file)


def with_offload(folder):
    """Today's testbed adds no samples to those of one without it."""
    for path in folder.glob("*/*.gz"):
        edit_json(path, lambda record: record.update(offload=True))


def begun_here(plan, folder, environment):
    """run.json of a run of that plan on this machine, with this build."""
    command = ["crosstls", "run", plan, "--seconds", "600"]
    with subprocess.Popen([*command, "--out", folder], env=environment) as process:
        while not (folder / "run.json").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
    return json.loads((folder / "run.json").read_text())


@pytest.fixture
def as_if_made_here(copy_of, tool_env, namespaces, tmp_path):
    """0.1.0 resumed only with the same CPU and build, so a copy takes those values from this one.

    It gains no key: the folder is still one that 0.1.0 could have written.
    """

    def as_if_made_here(name, plan):
        here = begun_here(RELEASE / "plans" / plan, tmp_path / "here", tool_env)

        def adopt(record):
            for part in ("host", "software"):
                record[part] = record[part] and {key: here[part][key] for key in record[part]}

        folder = copy_of(name)
        for path in stored_files(folder):
            edit_json(path, adopt)
        return folder

    return as_if_made_here


def test_a_finished_folder_reports_the_same_facts(run, copy_of):
    folder = copy_of("finished")
    before, columns = stored_files(folder), header_of(folder / "results.csv")
    (folder / "results.csv").unlink()
    run("crosstls", "report", folder)
    assert set(columns) <= set(header_of(folder / "results.csv"))
    assert facts(folder / "results.csv", columns) == facts(
        RELEASE / "finished/results.csv", columns
    )
    measured = [row for row in rows_of(folder / "results.csv") if row["status"] == "ok"]
    assert measured and all(float(row["handshakes_per_s"]) > 0 for row in measured)
    assert (folder / "normalized.png").read_bytes().startswith(b"\x89PNG")
    assert "CROSS" in (folder / "report.html").read_text()
    assert stored_files(folder) == before


@pytest.mark.slow
def test_a_finished_folder_compares(run, tmp_path):
    folder = RELEASE / "finished"
    run("crosstls", "compare", folder, folder, "--absolute", "--pair", "1ms", "--out", "out")
    assert set(SURFACE["comparison"]) <= set(header_of(tmp_path / "out/comparison.csv"))


def test_a_script_reads_the_same_values(run):
    printed = run(sys.executable, RELEASE / "script.py", RELEASE / "finished")
    assert printed == (RELEASE / "script.txt").read_text()


def test_the_default_plan_has_the_same_cells(run):
    listing = run("crosstls", "run", RELEASE / "plans/default.toml", "--dry-run")
    assert "52 cells to measure, 0 skipped" in listing


@pytest.mark.slow
def test_every_key_of_a_plan_means_what_it_did(run, as_if_made_here):
    """The plan's own folder is accepted, and found complete, only if each cell is the same."""
    folder = as_if_made_here("finished", "every-key.toml")
    with_offload(folder)
    measured = [result for result in results_in(folder) if result.status == "ok"]
    run("crosstls", "run", RELEASE / "plans/every-key.toml", "--out", folder, **AS_RECORDED)
    assert [result for result in results_in(folder) if result.status == "ok"] == measured
    assert len([*folder.glob("cells/*")]) == len(load_run(folder).cells) == len(measured) + 1


def test_an_interrupted_folder_resumes_and_keeps_every_batch(run, as_if_made_here, tmp_path):
    folder = as_if_made_here("interrupted", "interrupted.toml")
    with_offload(folder)
    finished = results_in(folder)
    # A partial cell has the format of a finished one, so the public reader can read it as such.
    (tmp_path / "view").mkdir()
    (tmp_path / "view/cells").symlink_to(folder / "partial")
    begun = list(iter_results(tmp_path / "view", load_run(folder)))
    assert len(finished) == len(begun) == 2

    plan = RELEASE / "plans/interrupted.toml"
    run("crosstls", "run", plan, "--out", folder, CROSSTLS_KEEP_AWAKE="no", **AS_RECORDED)
    after = {result.cell: result for result in results_in(folder)}
    assert [result.status for result in after.values()] == ["ok"] * 4
    assert all(after[result.cell] == result for result in finished)
    for result in begun:
        batches = after[result.cell].batches
        assert len(batches) > len(result.batches)
        assert batches[: len(result.batches)] == result.batches


def test_batches_from_a_testbed_without_offload_gain_no_new_ones(run, as_if_made_here):
    folder = as_if_made_here("interrupted", "interrupted.toml")
    before = stored_files(folder)
    command = ("crosstls", "run", RELEASE / "plans/interrupted.toml", "--out", folder)
    assert "without segmentation offload" in run(*command, status=2, **AS_RECORDED)
    assert stored_files(folder) == before


@pytest.mark.usefixtures("namespaces")
def test_another_build_leaves_an_interrupted_folder_whole(run, copy_of):
    folder = copy_of("interrupted")
    for path in stored_files(folder):
        edit_json(path, lambda record: record["software"].update(build="another"))
    before = stored_files(folder)
    plan = RELEASE / "plans/interrupted.toml"
    assert "build" in run("crosstls", "run", plan, "--out", folder, status=2, **AS_RECORDED)
    assert stored_files(folder) == before


@pytest.mark.slow
def test_an_interrupted_folder_reports(run, tmp_path):
    run("crosstls", "report", RELEASE / "interrupted", "--out", "out")
    statuses = [row["status"] for row in rows_of(tmp_path / "out/results.csv")]
    assert sorted(statuses) == ["ok", "ok", "skipped", "skipped"]


@pytest.mark.slow
def test_a_bundle_still_leads_to_its_servers(run, tool_env, tmp_path):
    """A bundle's keys end with its server, so the copy takes a live one's ports and roots."""
    live, old = tmp_path / "bundle.json", tmp_path / "old.json"
    bundle = json.loads((RELEASE / "bundle.json").read_text())
    command = ["crosstls", "serve", "--algs", "Ed25519,CROSSrsdpg128small", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=tool_env) as server:
        try:
            while not live.exists():
                assert server.poll() is None
                time.sleep(0.05)
            services = json.loads(live.read_text())["services"]
            for service, now in zip(bundle["services"], services, strict=True):
                service.update(port=now["port"], trust=now["trust"])
            old.write_text(json.dumps(bundle))
            run("crosstls", "connect", old, "--site", "Here", "--out", "site")
        finally:
            server.terminate()
    rows = rows_of(tmp_path / "site/results.csv")
    assert [(row["algorithm"], row["status"], row["site"]) for row in rows] == [
        ("Ed25519", "ok", "Here"),
        ("CROSSrsdpg128small", "ok", "Here"),
        ("CROSSrsdp256fast", "skipped", "Here"),
    ]
