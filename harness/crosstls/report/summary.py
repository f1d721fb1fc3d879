"""What the terminal, the page and the exports all say, worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass

from crosstls.report import axes, implementations, table
from crosstls.report.baseline import Normalized
from crosstls.report.findings import findings
from crosstls.report.rows import Study


@dataclass(frozen=True)
class Summary:
    title: str
    setting: str
    code: str
    findings: Sequence[str]
    notes: Sequence[str]
    columns: Sequence[table.Column]
    problems: Sequence[table.Problem]
    tally: str


def summarize(study: Study, normalized: Normalized, notes: Sequence[str]) -> Summary:
    measured = study.measured
    return Summary(
        title=", ".join(dict.fromkeys(run.name for run in study.runs)),
        setting=axes.setting(measured) if measured else "",
        code=implementations.summary(measured),
        findings=findings(measured),
        notes=notes,
        columns=table.columns(measured, normalized),
        problems=table.problems(study.rows),
        tally=table.tally(study.rows),
    )
