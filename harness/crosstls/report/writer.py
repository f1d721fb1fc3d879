"""Write every output of a study."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import write_file
from crosstls.base.spelling import choices
from crosstls.report import exports, figures, style
from crosstls.report.baseline import Normalized
from crosstls.report.captures import CAPTURES_FOLDER, write_captures
from crosstls.report.findings import cautions
from crosstls.report.page import Picture, render_page
from crosstls.report.records import records
from crosstls.report.rows import Study, load_study
from crosstls.report.spreadsheet import to_csv
from crosstls.report.summary import Summary, summarize
from crosstls.results.reader import CELLS_FOLDER

FIGURES_FOLDER = "figures"
MAIN_FIGURE = "normalized"


@dataclass(frozen=True)
class Report:
    study: Study
    paths: dict[str, Path]
    """The outputs, by what they are."""
    notes: list[str]
    """What the reader must know, such as a change of baseline."""
    summary: Summary


def write_report(
    folder: Path, *more: Path, out: Path | None = None, baseline: str | None = None
) -> Report:
    """Rebuild the outputs from the stored samples of one run, or of several shown together."""
    folders = [folder, *more]
    study = load_study(folders)
    if baseline:
        _check_measured(baseline, study)
    baseline = baseline or study.runs[0].baseline
    normalized = Normalized(study.rows, baseline)
    values = records(study.rows, normalized)
    out = out or folder
    paths = {"Samples": folder / CELLS_FOLDER} if out == folder else {}
    paths["Table"] = write_file(out / "results.csv", to_csv(values))
    notes = cautions(study.rows)
    with style.styled():
        pictures = _draw(figures.draw(study, baseline), out / FIGURES_FOLDER, notes)
        timelines = _draw(write_captures(study, folders, out, notes), out / CAPTURES_FOLDER, notes)
    summary = summarize(study, normalized, notes)
    paths["Markdown"] = write_file(out / "results.md", exports.to_markdown(summary))
    paths["LaTeX"] = write_file(out / "results.tex", exports.to_latex(summary))
    paths["JSON"] = write_file(out / "results.json", exports.to_json(summary, values))
    if pictures:
        main = out / FIGURES_FOLDER / f"{MAIN_FIGURE}.png"
        paths["Main figure"] = write_file(out / main.name, main.read_bytes())
        paths["All figures"] = main.parent
    if any(row.captured for row in study.rows):
        paths["Captures"] = out / CAPTURES_FOLDER
    page = render_page(study, summary, pictures, timelines)
    paths["Report"] = write_file(out / "report.html", page)
    return Report(study, paths, notes, summary)


def write_figure(sheet: figures.Sheet, folder: Path) -> dict[str, bytes]:
    """Write a figure in every format, and return the files' contents by format."""
    formats = list(style.FORMATS)
    if os.environ.get("CROSSTLS_NO_PDF"):  # Cutting fonts down for it takes half of the time.
        formats.remove("pdf")
        (folder / f"{sheet.name}.pdf").unlink(missing_ok=True)  # It may show other numbers.
    files = {each: style.render(sheet.figure, each) for each in formats}
    for file_format, content in files.items():
        write_file(folder / f"{sheet.name}.{file_format}", content)
    sheet.figure.clear()  # Its artists refer to each other, and would wait for the collector.
    return files


def _check_measured(baseline: str, study: Study) -> None:
    names = dict.fromkeys(row.cell.algorithm for row in study.measured)
    if baseline not in names:
        raise CrosstlsError(f"the baseline {baseline} was not measured; {choices(baseline, names)}")


def _draw(sheets: Iterable[figures.Sheet], folder: Path, notes: list[str]) -> list[Picture]:
    """Write the figures, and add their warnings to `notes`."""
    pictures = []
    for sheet in sheets:
        files = write_figure(sheet, folder)
        description = " ".join([sheet.setting + ".", *sheet.notes])
        pictures.append(Picture(sheet.name, sheet.title, description, files["svg"]))
        notes += [warning for warning in sheet.warnings if warning not in notes]
    return pictures
