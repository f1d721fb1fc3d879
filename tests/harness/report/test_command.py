"""`crosstls report`, and the page that it writes."""

import json
import re
import shutil
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from crosstls.cli import main
from crosstls.results import Algorithm, CellResult
from harness.report.synthetic import SOFTWARE, cell, result, write_run
from released.surface import rows_of

MARKUP = "<b>[red] $\\x$ {{ 7 }}"
SIGNATURES = {".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF"}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


def outputs(folder):
    paths = [*folder.glob("[!.]*.*"), *folder.glob("figures/*")]
    return {path.relative_to(folder): path.read_bytes() for path in paths if path.stem != "run"}


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    made = [
        result(cell("Ed25519", delay_ms=20), 81.5, drift=0.01),
        result(cell(MARKUP, delay_ms=20), 123),
        CellResult(cell=cell("mayo1", delay_ms=20), status="failed", reason=f"\x1b[2J{MARKUP}"),
        CellResult(cell=cell("snova2454", delay_ms=20), status="skipped", reason="needs liboqs"),
    ]
    folder = write_run(tmp_path_factory.mktemp("run"), made, name=MARKUP, description=MARKUP)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("CROSSTLS_NO_PDF")
        done = report(folder)
    assert done.exit_code == 0, done.output
    return folder, done.output


def test_the_terminal_shows_the_table_the_problems_and_the_files(reported):
    folder, output = reported
    assert re.search(re.escape(MARKUP) + r" +unrated +20 +8\.13 +1\.4% +123 ", output)
    assert f"failed: mayo1:  [2J{MARKUP}" in output
    assert "2 cells measured, 1 failed, 1 skipped." in output
    assert "so Ed25519 is the baseline instead" in output
    assert all(str(folder / name) in output for name in ("results.csv", "figures/times.png"))


def test_every_figure_comes_in_three_formats(reported):
    folder, _ = reported
    for name in ("normalized", "absolute"):
        for suffix, signature in SIGNATURES.items():
            assert (
                (folder / "figures" / name).with_suffix(suffix).read_bytes().startswith(signature)
            )
    assert (folder / "normalized.png").read_bytes().startswith(SIGNATURES[".png"])


def test_the_page_is_self_contained_and_keeps_text_as_text(reported):
    page = Page(reported[0] / "report.html")
    assert page.tags.count("img") == 3
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert "b" not in page.tags
    for expected in (MARKUP, "needs liboqs", "Test CPU", "avx2", "delay line", "bootstrap"):
        assert expected in page.text


def test_a_report_rebuilds_to_the_same_bytes(reported, tmp_path, monkeypatch):
    monkeypatch.delenv("CROSSTLS_NO_PDF")
    assert report(reported[0], "--out", tmp_path).exit_code == 0
    assert outputs(tmp_path) == outputs(reported[0])


def test_a_report_without_pdfs_keeps_no_old_one(reported, tmp_path):
    folder = shutil.copytree(reported[0], tmp_path / "run")
    assert report(folder).exit_code == 0
    assert {path.suffix for path in folder.glob("figures/*")} == {".png", ".svg"}


def test_a_run_without_a_measured_cell_still_gets_its_table_and_page(tmp_path):
    write_run(tmp_path, [CellResult(cell=cell("mayo1"), status="failed", reason="bad chain")])
    assert report(tmp_path).exit_code == 1
    assert {path.name for path in outputs(tmp_path)} == {
        *("results.csv", "results.md", "results.tex", "results.json", "report.html")
    }
    assert "bad chain" in Page(tmp_path / "report.html").text


def test_the_findings_open_the_page_and_follow_the_terminals_table(reported):
    text = Page(reported[0] / "report.html").text
    assert 0 < text.index("Ed25519 is fastest") < text.index("Figures")
    assert "Ed25519 is fastest" in reported[1]


@pytest.mark.slow
def test_every_output_marks_plug_ins_and_imitations(tmp_path):
    facts = {"mine": Algorithm(name="mine", family="mine", plugin="made-up")}
    made = [
        result(cell(chain, certificates="mtc"), ms, batches=1)
        for ms, chain in enumerate(("Ed25519", "mine", "mine/mine/Ed25519"), 1)
    ]
    folder = str(write_run(tmp_path / "run", made, algorithms=facts))
    printed = [
        CliRunner().invoke(main, command).output
        for command in (
            ["report", folder],
            ["check", folder, "--fail-if", "median_ms > 0"],
            ["compare", folder, folder, "--out", str(tmp_path)],
        )
    ]
    assert "noisy: Ed25519, mtc (imitation): one batch gives no interval (and 2 more" in printed[0]
    assert "--precision" in printed[0]
    in_columns = ("results.csv", "results.json")
    files = [*tmp_path.rglob("*.svg"), *tmp_path.glob("*.csv"), *tmp_path.glob("run/re*")]
    for text in printed + [path.read_text() for path in files if path.name not in in_columns]:
        assert ("mine (made-up)" in text, "mtc (imitation)" in text) == (True, True), text[:300]
    marks = [(row["plugin"], row["imitation"]) for row in rows_of(tmp_path / "run/results.csv")]
    assert marks == [("", "true"), ("made-up", "true"), ("made-up", "true")]
    cells = json.loads((tmp_path / "run/results.json").read_text())["cells"]
    assert [(each["plugin"], each["imitation"]) for each in cells[1:]] == [("made-up", True)] * 2


def test_bad_input_is_named(reported, tmp_path):
    folder, _ = reported
    (tmp_path / "file").touch()
    for arguments, message in [
        ([tmp_path], "holds no run"),
        ([folder, tmp_path], "--out"),
        ([folder, "--out", tmp_path / "file/below"], "cannot write"),
        ([folder, "--baseline", "ed2559"], "ed2559 was not measured; did you mean Ed25519?"),
    ]:
        done = report(*arguments)
        assert (done.exit_code, message in done.output) == (2, True), done.output


def test_a_report_replaces_only_its_own_files(reported, tmp_path):
    failed = [CellResult(cell=cell("mayo1"), status="failed", reason="bad chain")]
    other, paper = write_run(tmp_path / "other", failed), tmp_path / "paper"
    for folders in ([reported[0]], [other, reported[0]]):
        assert "holds a run" in report(*folders, "--out", other).output
    assert not outputs(other)

    paper.mkdir()
    (paper / "results.tex").write_text("mine")
    assert "results.tex is not from an earlier report" in report(other, "--out", paper).output
    assert [path.read_text() for path in paper.iterdir()] == ["mine"]

    (paper / "results.tex").rename(paper / "thesis.tex")
    assert report(reported[0], "--out", paper).exit_code == 0
    (paper / "figures/mine.png").write_text("mine")
    report(other, "--out", paper)
    assert [path.name for path in (paper / "figures").iterdir()] == ["mine.png"]
    assert "bad chain" in (paper / "results.tex").read_text()


def test_a_report_from_before_the_list_of_files_is_replaced(reported, tmp_path):
    for name in ("results.csv", "results.tex", "report.html"):
        shutil.copy(reported[0] / name, tmp_path)
    failed = [CellResult(cell=cell("mayo1"), status="failed", reason="bad chain")]
    report(write_run(tmp_path / "other", failed), "--out", tmp_path)
    assert "bad chain" in (tmp_path / "results.tex").read_text()


def test_columns_and_names_are_the_users_and_none_is_internal(tmp_path, monkeypatch):
    facts = {"mine": Algorithm(name="mine", family="plug-in", plugin="library")}
    plugin = {
        "signed_by": "plugin-0",
        "verified_by": ("plugin-0",) * 3,
        "software": SOFTWARE.model_copy(update={"providers": {"plugin-0": "0.1.0"}}),
    }
    made = [result(cell("ML-DSA-44"), 2), result(cell("ML-DSA-44", padding=9), 3)]
    folder = write_run(
        tmp_path / "run", [*made, result(cell("mine"), 4, **plugin)], algorithms=facts
    )
    monkeypatch.setenv("HOME", str(tmp_path))
    names = ("--rename=mldsa44=Dilithium", "--rename=mine=Ours", "--rename")
    columns = ("--columns", "algorithm=Scheme, Median ms", "--columns", "padding,implementation")
    done = report(folder, *names, "ML-DSA-44, 9 B padding=Padded", *columns, "--out=~/paper")
    assert done.exit_code == 0, done.output
    paper = tmp_path / "paper"
    table = [line for line in (paper / "results.md").read_text().splitlines() if "| " in line]
    assert table[0] == "| Scheme | Median ms | Padding | Implementation |"
    assert [line.split(" | ")[0] for line in table[1:3]] == ["| Dilithium", "| Padded"]
    assert table[3] == "| Ours (library) | 4.00 | 0 | plug-in |"
    assert all(word in (paper / "results.tex").read_text() for word in ("Scheme", "Padded"))
    assert rows_of(paper / "results.csv")[0]["algorithm"] == "ML-DSA-44"
    texts = [done.output.encode(), *outputs(paper).values()]
    assert not any(b"plugin-0" in text for text in texts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--columns", "algorithm,median"], "did you mean median_ms"),
        (["--columns", "p99_ms"], "empty in every row"),
        (["--columns", ""], "at least one"),
        (["--rename", "ed2559=E"], "did you mean Ed25519"),
        (["--rename", "Ed25519"], "OLD=NEW"),
        (["--rename", "Ed25519=E,mayo1=M"], "one --rename for each"),
        (["--rename", "Ed25519=mayo1"], "two rows would be called"),
        (["--out", ""], "the path is empty"),
    ],
)
def test_a_mistyped_layout_is_refused(reported, options, message):
    done = report(reported[0], *options)
    assert (done.exit_code, message in done.output) == (2, True), done.output
