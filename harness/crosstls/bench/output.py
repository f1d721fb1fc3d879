"""Write and print the benchmark's tables."""

import gzip
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import write_file
from crosstls.bench.samples import Measurement, ratio
from crosstls.report.spreadsheet import to_csv
from crosstls.report.table import Column
from crosstls.report.terminal import print_columns, say
from crosstls.report.wording import significant, uncertainty
from crosstls.run.conduct import dated_folder
from crosstls.stats import Estimate

Value = str | int | float | Estimate | None
Record = dict[str, Value]


@dataclass(frozen=True)
class Table:
    stem: str
    title: str
    records: list[Record]

    def columns(self) -> dict[str, list[Value]]:
        titles = dict.fromkeys(title for record in self.records for title in record)
        return {title: [record.get(title) for record in self.records] for title in titles}

    def csv(self) -> bytes:
        """The ends of each interval follow all other columns."""
        columns = self.columns()
        for title, values in self.columns().items():
            if any(isinstance(each, Estimate) for each in values):
                parts = map(list, zip(*map(_with_ends, values), strict=True))
                columns[title], columns[f"{title} low"], columns[f"{title} high"] = parts
        rows = zip(*columns.values(), strict=True)
        return to_csv(dict(zip(columns, row, strict=True)) for row in rows)


def new_folder(given: Path | None, kind: str) -> Path:
    folder = given or dated_folder(kind)
    if folder.is_dir() and any(folder.iterdir()):
        raise CrosstlsError(f"{folder} is not empty; choose another folder with --out")
    return folder


def publish(data: Measurement, shown: list[Table], folder: Path) -> None:
    write_file(folder / "samples.json.gz", gzip.compress(data.model_dump_json().encode()))
    for table in (*shown, every_median(data)):
        write_file(folder / f"{table.stem}.csv", table.csv())
    show(shown, data.describe(), f"The tables and samples are in {folder}")


def publish_one(measure: Callable[[], Table], out: Path | None) -> None:
    """A table without samples is written only where it is asked for."""
    folder = out and new_folder(out, "")
    table = measure()
    if folder:
        write_file(folder / f"{table.stem}.csv", table.csv())
    show([table])


def every_median(data: Measurement) -> Table:
    records: list[Record] = [
        {
            **each.model_dump(exclude={"samples"}),
            "median": median(each.samples),
            "unit": "ns" if each.operation.startswith("threaded") else data.unit,
            "speedup_over_liboqs": ratio(contest | {"own": each.samples}, "liboqs", "own"),
            "passes": len(each.samples),
        }
        for each in data.series
        for contest in [data.contest(each.subject, each.operation)]
    ]
    return Table("primitives", "Every median", records)


def show(shown: Sequence[Table], *notes: str) -> None:
    for table in shown:
        columns = [
            Column(title, [figure_text(each) for each in values], not isinstance(values[0], str))
            for title, values in table.columns().items()
        ]
        say(table.title, "bold")
        print_columns(columns)
    for note in ("± gives a 95% interval, for the noise within this run.", *notes):
        say(note)


def _with_ends(value: Value) -> tuple[Value, Value, Value]:
    return (value.value, *value.bounds) if isinstance(value, Estimate) else (value, None, None)


def figure_text(value: Value) -> str:
    if isinstance(value, Estimate):
        margin = f" ±{uncertainty(value)}".replace("±-", "-") if value.margin else ""
        return significant(value.value) + margin
    if isinstance(value, float):
        return significant(value)
    return f"{value:,}" if isinstance(value, int) else value or ""
