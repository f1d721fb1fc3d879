"""Write every output of a study."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import write_file
from crosstls.base.outputs import staged, starts_with
from crosstls.base.spelling import choices
from crosstls.report import exports, figures, style
from crosstls.report.baseline import Normalized
from crosstls.report.captures import CAPTURES_FOLDER, write_captures
from crosstls.report.figures import lead
from crosstls.report.figures.sheet import Sheet
from crosstls.report.findings import cautions
from crosstls.report.latex import to_latex
from crosstls.report.layout import Layout, renamed
from crosstls.report.page import Picture, render_page
from crosstls.report.records import records
from crosstls.report.rows import Row, Study, load_study
from crosstls.report.spreadsheet import to_csv
from crosstls.report.summary import Summary, summarize
from crosstls.results.reader import CELLS_FOLDER, RUN_FILE

FIGURES_FOLDER = "figures"
RATIOS = "normalized"
_HEADER = "algorithm,delay_ms,status,reason,handshakes,"


@dataclass(frozen=True)
class Report:
    study: Study
    paths: dict[str, Path]
    """The outputs, by what they are."""
    summary: Summary


def write_report(
    folder: Path,
    *more: Path,
    out: Path | None = None,
    baseline: str | None = None,
    layout: Layout | None = None,
) -> Report:
    """Rebuild the outputs from the stored samples of one run, or of several shown together."""
    folders, layout = [folder, *more], layout or Layout()
    study, names = renamed(load_study(folders), layout.names)
    if baseline:
        _check_measured(baseline, study)
    baseline = baseline or study.runs[0].baseline
    normalized = Normalized(study.rows, baseline)
    summary = summarize(study, normalized, cautions(study.rows), layout.columns, names)
    out = out or folder
    in_place = not more and out.resolve() == folder.resolve()
    if not in_place and (out / RUN_FILE).exists():
        raise CrosstlsError(
            f"{out} holds a run, and only that run's own report goes there; choose another folder "
            "with --out"
        )
    with staged(out, "report", lambda older: in_place or _is_report(older)) as stage:
        written, summary = _write(stage, study, baseline, summary, normalized)
    paths = {"Samples": folder / CELLS_FOLDER} if in_place else {}
    paths |= {what: out / path.relative_to(stage) for what, path in written.items()}
    return Report(study, paths, summary)


def _is_report(folder: Path) -> bool:
    return starts_with(folder / "results.csv", _HEADER) and (folder / "report.html").is_file()


def _write(
    out: Path,
    study: Study,
    baseline: str | None,
    summary: Summary,
    normalized: Normalized,
) -> tuple[dict[str, Path], Summary]:
    """The files by what they are, and the summary with the figures' warnings."""
    values, notes = records(study.rows, normalized), list(summary.notes)
    paths = {"Table": write_file(out / "results.csv", to_csv(values))}
    with style.styled():
        pictures = _draw(figures.draw(study, baseline), out / FIGURES_FOLDER)
        timelines = _draw(write_captures(study, out, notes), out / CAPTURES_FOLDER)
    pictures = _in_order(pictures, study.measured)
    notes += dict.fromkeys(each for picture in pictures for each in picture.warnings)
    summary = replace(summary, notes=notes)
    paths["Markdown"] = write_file(out / "results.md", exports.to_markdown(summary))
    paths["LaTeX"] = write_file(out / "results.tex", to_latex(summary))
    paths["JSON"] = write_file(out / "results.json", exports.to_json(summary, values))
    if pictures:
        main, ratios = (out / FIGURES_FOLDER / f"{name}.png" for name in (pictures[0].name, RATIOS))
        copy = write_file(out / ratios.name, ratios.read_bytes())
        paths["Main figure"] = copy if main == ratios else main
        paths["All figures"] = main.parent
    if any(row.captured for row in study.rows):
        paths["Captures"] = out / CAPTURES_FOLDER
    page = render_page(study, summary, pictures, timelines)
    paths["Report"] = write_file(out / "report.html", page)
    return paths, summary


def _in_order(pictures: Sequence[Picture], rows: Sequence[Row]) -> list[Picture]:
    """The figure that answers the run's question, and then the others that say something."""
    if not rows:
        return []
    first = lead.choose(rows, [picture.name for picture in pictures])
    idle = () if lead.has_ratios(rows) else (RATIOS, "absolute") if len(rows) == 1 else (RATIOS,)
    shown = (each for each in pictures if each.name == first or not each.name.startswith(idle))
    return sorted(shown, key=lambda picture: picture.name != first)


def _check_measured(baseline: str, study: Study) -> None:
    names = dict.fromkeys(row.cell.algorithm for row in study.measured)
    if baseline not in names:
        raise CrosstlsError(f"the baseline {baseline} was not measured; {choices(baseline, names)}")


def _draw(sheets: Iterable[Sheet], folder: Path) -> list[Picture]:
    pictures = []
    for sheet in sheets:
        files = style.save(sheet.figure, folder, sheet.name)
        description = " ".join([sheet.setting + ".", *sheet.notes])
        pictures.append(Picture(sheet.name, sheet.title, description, files["svg"], sheet.warnings))
    return pictures
