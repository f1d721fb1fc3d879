"""Write every output of a study."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import write_file
from crosstls.base.outputs import staged, starts_with
from crosstls.base.spelling import choices
from crosstls.report import exports, figures, style
from crosstls.report.baseline import Normalized
from crosstls.report.captures import write_captures
from crosstls.report.figures import lead
from crosstls.report.figures.sheet import Sheet
from crosstls.report.latex import to_latex
from crosstls.report.layout import renamed
from crosstls.report.page import render_page
from crosstls.report.records import Record, records
from crosstls.report.rows import Row, Study, load_study
from crosstls.report.spreadsheet import to_csv
from crosstls.report.summary import Summary
from crosstls.results.reader import CELLS_FOLDER, RUN_FILE

FIGURES_FOLDER = "figures"
CAPTURES_FOLDER = "captures"
RATIOS = "normalized"
_HEADER = "algorithm,delay_ms,status,reason,handshakes,"


def write_report(
    *folders: Path,
    out: Path | None = None,
    baseline: str | None = None,
    columns: Sequence[tuple[str, str]] = (),
    names: Mapping[str, str] | None = None,
) -> Summary:
    """Rebuild the outputs from the stored samples of one run, or of several shown together."""
    study, row_names = renamed(load_study(folders), names or {})
    if baseline:
        _check_measured(baseline, study)
    baseline = baseline or study.runs[0].baseline
    normalized = Normalized(study.rows, baseline)
    summary = Summary(study, normalized, columns, row_names)
    out = out or folders[0]
    in_place = len(folders) == 1 and out.resolve() == folders[0].resolve()
    if not in_place and (out / RUN_FILE).exists():
        raise CrosstlsError(
            f"{out} holds a run, and only that run's own report goes there; choose another folder "
            "with --out"
        )
    with staged(out, "report", lambda older: in_place or _is_report(older)) as stage:
        written = _write(stage, summary, records(study.rows, normalized), baseline)
    summary.paths = {"Samples": folders[0] / CELLS_FOLDER} if in_place else {}
    summary.paths |= {what: out / path.relative_to(stage) for what, path in written.items()}
    return summary


def _is_report(folder: Path) -> bool:
    return starts_with(folder / "results.csv", _HEADER) and (folder / "report.html").is_file()


def _write(
    out: Path, summary: Summary, values: Sequence[Record], baseline: str | None
) -> dict[str, Path]:
    """The files by what they are."""
    study = summary.study
    paths = {"Table": write_file(out / "results.csv", to_csv(values))}
    with style.styled():
        pictures = [sheet.save(out / FIGURES_FOLDER) for sheet in figures.draw(study, baseline)]
        timelines = write_captures(study, out / CAPTURES_FOLDER, summary.notes)
    pictures = _in_order(pictures, study.measured)
    summary.notes += dict.fromkeys(each for picture in pictures for each in picture.warnings)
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
    paths["Report"] = write_file(out / "report.html", render_page(summary, pictures, timelines))
    return paths


def _in_order(pictures: Sequence[Sheet], rows: Sequence[Row]) -> list[Sheet]:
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
