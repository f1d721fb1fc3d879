"""What the terminal, the page and the exports all say, worked out once."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from crosstls.report import axes, implementations, met, standings, table
from crosstls.report.baseline import Normalized
from crosstls.report.findings import cautions, findings
from crosstls.report.records import records
from crosstls.report.rows import Study


class Summary:
    def __init__(
        self,
        study: Study,
        normalized: Normalized,
        wanted: Sequence[tuple[str, str]] = (),
        names: Mapping[str, str] | None = None,
    ) -> None:
        """`wanted` are columns as they were typed, each with its heading, or "" for its own."""
        self.study, measured = study, study.measured
        self.title = ", ".join(dict.fromkeys(run.name for run in study.runs))
        self.setting = axes.setting(measured) if measured else ""
        self.code = implementations.summary(measured)
        self.findings = [*findings(standings.tagged(measured)), *_met(study)]
        self.notes = cautions(study.rows)
        """What the reader must know. The figures add to it, such as a change of baseline."""
        self.problems = table.problems(study.rows)
        self.tally = table.tally(study.rows)
        self.standings = list(standings.notes(measured))
        values = records(measured, normalized)
        self.columns = table.columns(measured, values, names or {})
        self.chosen = table.chosen(wanted, self.columns, values) if measured else []
        """The user's own choice of columns, for every table but the page's."""
        self.paths: dict[str, Path] = {}
        """The outputs by what they are, once they are written."""

    def columns_for(self, room: int) -> Sequence[table.Column]:
        return self.chosen or [column for column in self.columns if column.room <= room]


def _met(study: Study) -> list[str]:
    said = (
        " ".join(met.sentences(study.runs[row.run].name, row.cell.chain, row.negotiated))
        for row in study.measured
        if row.foreign
    )
    return list(dict.fromkeys(said))
