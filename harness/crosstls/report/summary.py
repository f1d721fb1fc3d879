"""What the terminal, the page and the exports all say, worked out once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crosstls.report import axes, implementations, met, standings, table
from crosstls.report.baseline import Normalized
from crosstls.report.findings import findings
from crosstls.report.records import records
from crosstls.report.rows import Study


@dataclass(frozen=True)
class Summary:
    title: str
    setting: str
    code: str
    findings: Sequence[str]
    notes: Sequence[str]
    """What the reader must know, such as a change of baseline."""
    columns: Sequence[table.Column]
    problems: Sequence[table.Problem]
    tally: str
    standings: Sequence[str]
    chosen: Sequence[table.Column]
    """The user's own choice of columns, for every table but the page's."""

    def columns_for(self, room: int) -> Sequence[table.Column]:
        return self.chosen or [column for column in self.columns if column.room <= room]


def summarize(
    study: Study,
    normalized: Normalized,
    notes: Sequence[str],
    wanted: Sequence[tuple[str, str]] = (),
    names: Mapping[str, str] | None = None,
) -> Summary:
    measured = study.measured
    values = records(measured, normalized)
    columns = table.columns(measured, values, names or {})
    return Summary(
        title=", ".join(dict.fromkeys(run.name for run in study.runs)),
        setting=axes.setting(measured) if measured else "",
        code=implementations.summary(measured),
        findings=[*findings(standings.tagged(measured)), *_met(study)],
        notes=notes,
        columns=columns,
        problems=table.problems(study.rows),
        tally=table.tally(study.rows),
        standings=list(standings.notes(measured)),
        chosen=table.chosen(wanted, columns, values) if measured else (),
    )


def _met(study: Study) -> list[str]:
    said = (
        " ".join(met.sentences(study.runs[row.run].name, row.cell.chain, row.negotiated))
        for row in study.measured
        if row.foreign
    )
    return list(dict.fromkeys(said))
