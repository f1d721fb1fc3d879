"""results.csv and the exports."""

import csv
import io
import json
import shutil
from itertools import product

import pytest
from markdown_it import MarkdownIt

from commands import run_tool
from crosstls.report import axes, exports
from crosstls.report.baseline import Normalized
from crosstls.report.latex import to_latex
from crosstls.report.page import render_page
from crosstls.report.records import records
from crosstls.report.rows import load_study
from crosstls.report.spreadsheet import to_csv
from crosstls.report.summary import Summary
from crosstls.results import Algorithm, CellResult
from harness.report.synthetic import HOST, SOFTWARE, cell, result, write_run

TEXT = r"[a](b) *c* _d_ `e` <i>|\| &amp; $f$ ~~g~~ 5% #1 {h} ^^41 \input{x} -- <j@k.l> \\"
REFERENCE = "results/reference"
FACTS = {TEXT: Algorithm(name=TEXT, family="own", public_key_bytes=1312, signature_bytes=2420)}


def table(study):
    return list(csv.DictReader(io.StringIO(to_csv(records(study.rows, None)).decode())))


def summary_of(study):
    return Summary(study, Normalized(study.rows))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    made = [
        result(cell("Ed25519"), 2),
        result(cell(TEXT), 8),
        CellResult(cell=cell("mayo1"), status="failed", reason=f"one\n\n# {TEXT}"),
    ]
    folder = write_run(tmp_path_factory.mktemp("run"), made, name=TEXT, algorithms=FACTS)
    return load_study([folder])


def test_released_columns_keep_their_places(study, repo):
    released = (repo / "tests/released/0.1.0/finished/results.csv").read_text().splitlines()[0]
    assert ",".join(table(study)[0]).startswith(f"{released},")
    assert len({tuple(each) for each in records(study.rows)}) == 1


def test_json_has_a_version_and_typed_values(study):
    content = json.loads(exports.to_json(summary_of(study), records(study.rows)))
    _, own, failed = content["cells"]
    assert (content["format"], content["name"], own["algorithm"]) == (1, TEXT, TEXT)
    assert (own["public_key_bytes"], own["signature_bytes"]) == (1312, 2420)
    assert (own["normalized"], own["baseline"]) == (pytest.approx(0.25), "Ed25519")
    assert (own["p99_ms"], failed["normalized"], failed["status"]) == (None, None, "failed")


def test_markdown_renders_to_the_same_text(study):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(exports.to_markdown(summary_of(study)).decode())
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    texts = ["".join(child.content for child in children) for children in inline]
    start = texts.index(TEXT, 1)
    assert texts[start : start + 4] == [TEXT, "unrated", "1,312", "2,420"]
    assert "0.250" in texts[start:]
    assert texts[-1] == f"Failed: mayo1: one # {TEXT}."


def test_latex_has_only_its_own_commands(study):
    lines = to_latex(summary_of(study)).decode().splitlines()
    (own,) = (line for line in lines if "{[}a{]}" in line and "tabularnewline" in line)
    assert own.count(" & ") == 5
    assert r"\textbackslash{}input\{x\} {-}{-} " in own
    assert r"\mbox{8.00} & " in own


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_without_a_package_and_fits_the_page(study, repo, tmp_path):
    names = ("SLH-DSA-SHAKE-256s", "CROSSrsdpg256balanced", "MLDSA65-ECDSA-P256-SHA512", "東京ąΩ")
    made = [result(cell("/".join(chain)), 1234) for chain in product(names, repeat=3)]
    mixed = load_study([write_run(tmp_path / "mixed", made)])
    wanted = [(key, "") for key in ("algorithm", "median_ms", "cpu", "standing", "normalized")]
    summaries = [summary_of(each) for each in (study, mixed, load_study([repo / REFERENCE]))]
    summaries.append(Summary(mixed, Normalized(mixed.rows), wanted))
    (tmp_path / "results.tex").write_bytes(b"".join(map(to_latex, summaries)))
    document = r"\documentclass{article}\begin{document}\input{results}\end{document}"
    command = ["pdflatex", "-halt-on-error", document]
    assert "Overfull" not in run_tool(*command, cwd=tmp_path)


def test_a_remote_cell_has_no_link_settings(tmp_path):
    made = [result(cell("mayo1", name="remote"), 9, site="Oslo", emulator="none")]
    local = [result(cell("mayo1", delay_ms=20), 90)]
    study = load_study([write_run(tmp_path / "remote", made), write_run(tmp_path / "local", local)])
    link = ("delay_ms", "loss_percent", "jitter_ms", "mtu", "initial_window", "congestion_control")
    assert [[bool(row[name]) for name in link] for row in table(study)] == [[False] * 6, [True] * 6]
    assert axes.conditions(study.rows).labels[0] == "Oslo"
    alone = load_study([tmp_path / "remote"])
    page = render_page(summary_of(alone), [], []).decode()
    assert not any(default in page for default in ("MTU", "cubic", "initial window", " 0 ms"))


def test_anothers_server_has_no_settings_of_ours(tmp_path):
    agreed = {"address": "192.0.2.1", "signature": "ed25519"}
    theirs = result(cell("Ed25519", name="remote"), 9, site="Oslo", negotiated=agreed)
    ours = result(cell("Ed25519", certificates="webpki", server="nginx"), 5)
    folders = [write_run(tmp_path / name, [made]) for name, made in (("a", theirs), ("b", ours))]
    study = load_study(folders)
    row = table(study)[0]
    assert [row[name] for name in ("server", "certificates", "padding")] == ["", "", ""]
    assert (row["negotiated_signature"], row["implementation"]) == ("ed25519", "")
    assert axes.subjects(study.rows).labels == ["Ed25519", "Ed25519, nginx server, webpki"]


def test_an_unnamed_link_shows_its_loss_and_rate(tmp_path):
    links = [{"delay_ms": 20, "loss_percent": 1}, {"delay_ms": 50, "rate_bit_s": 1e7}]
    study = load_study([write_run(tmp_path, [result(cell("mayo1", **each), 9) for each in links])])
    first, second = axes.conditions(study.rows).labels
    assert ("1% loss" in first, "10 Mbit/s" in second) == (True, True)


def test_who_did_the_work_is_in_the_table_and_on_the_page(tmp_path):
    made = result(
        cell("mayo1", server="nginx"),
        9,
        host=HOST.model_copy(update={"cpu_id": "family 25"}),
        software=SOFTWARE.model_copy(update={"server": "nginx/1.26.3"}),
        signed_by="theirs",
        verified_by=("default", "ours"),
    )
    broken = [each.model_copy(update={"failures": 7}) for each in made.batches]
    study = load_study([write_run(tmp_path, [made.model_copy(update={"batches": tuple(broken)})])])
    expected = {
        "cpu_id": "family 25",
        "server_version": "nginx/1.26.3",
        "signed_by": "theirs",
        "verified_by": "default/ours",
        "failures": "35",
    }
    assert (expected | {"foreign_load": ""}).items() <= table(study)[0].items()
    page = render_page(summary_of(study), [], []).decode()
    assert all(text in page for text in expected.values())
