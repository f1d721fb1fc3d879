"""Write every output of a study."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import write_file
from crosstls.base.spelling import choices
from crosstls.report import figures, style
from crosstls.report.page import Picture, render_page
from crosstls.report.rows import Study, load_study
from crosstls.report.spreadsheet import results_csv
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


def write_report(
    folder: Path, *more: Path, out: Path | None = None, baseline: str | None = None
) -> Report:
    """Rebuild the outputs from the stored samples of one run, or of several shown together."""
    study = load_study([folder, *more])
    if baseline:
        _check_measured(baseline, study)
    out = out or folder
    paths = {"Samples": folder / CELLS_FOLDER} if out == folder else {}
    paths["Table"] = write_file(out / "results.csv", results_csv(study.rows))
    pictures, notes = _draw(study, out, baseline)
    if pictures:
        main = out / FIGURES_FOLDER / f"{MAIN_FIGURE}.png"
        paths["Main figure"] = write_file(out / main.name, main.read_bytes())
        paths["All figures"] = main.parent
    paths["Report"] = write_file(out / "report.html", render_page(study, pictures, notes))
    return Report(study, paths, notes)


def write_figure(sheet: figures.Sheet, folder: Path) -> dict[str, bytes]:
    """Write a figure in every format, and return the files' contents by format."""
    files = {each: style.render(sheet.figure, each) for each in style.FORMATS}
    for file_format, content in files.items():
        write_file(folder / f"{sheet.name}.{file_format}", content)
    sheet.figure.clear()  # Its artists refer to each other, and would wait for the collector.
    return files


def _check_measured(baseline: str, study: Study) -> None:
    names = dict.fromkeys(row.cell.algorithm for row in study.measured)
    if baseline not in names:
        raise CrosstlsError(f"the baseline {baseline} was not measured; {choices(baseline, names)}")


def _draw(study: Study, out: Path, baseline: str | None) -> tuple[Sequence[Picture], list[str]]:
    pictures = []
    notes: dict[str, None] = {}
    with style.styled():
        for sheet in figures.draw(study, baseline):
            files = write_figure(sheet, out / FIGURES_FOLDER)
            description = " ".join([sheet.setting + ".", *sheet.notes])
            pictures.append(Picture(sheet.name, sheet.title, description, files["svg"]))
            notes |= dict.fromkeys(sheet.warnings)
    return pictures, list(notes)
