"""Choose what to time, and write and print what came of it."""

import gzip
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import write_file
from crosstls.bench.columns import Table, Value
from crosstls.bench.figure import draw_schemes
from crosstls.bench.samples import Measurement
from crosstls.bench.tables import every_median
from crosstls.measure.catalog.offer import Trial, open_catalogs
from crosstls.plan.names.resolve import resolve_algorithms
from crosstls.plan.sampling import Stack
from crosstls.report.spreadsheet import to_csv
from crosstls.report.table import Column, Entry
from crosstls.report.terminal import print_columns, say
from crosstls.report.wording import significant
from crosstls.results import Algorithm
from crosstls.run.conduct import RESULTS_FOLDER, plain_console


def choose(spellings: str) -> dict[str, Trial]:
    """The algorithms that names and globs, with commas between them, mean."""
    with open_catalogs({"default": Stack()}) as catalogs:
        catalog = catalogs["default"]
        names = choose_among(spellings, catalog.inventory.algorithms)
        catalog.try_out(names)
        return {name: trial for name in names if (trial := catalog.trial(name))}


def choose_among(spellings: str, offered: Sequence[str]) -> list[str]:
    typed = filter(None, map(str.strip, spellings.split(",")))
    names = [name for each in typed for name in resolve_algorithms(each, offered)]
    if missing := [name for name in names if name not in offered]:
        raise CrosstlsError(f"this benchmark cannot time {', '.join(missing)}")
    return list(dict.fromkeys(names))


def new_folder(given: Path | None, kind: str) -> Path:
    folder = given or RESULTS_FOLDER / f"{kind}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    if folder.is_dir() and any(folder.iterdir()):
        raise CrosstlsError(f"{folder} is not empty; choose another folder with --out")
    return folder


def publish(
    data: Measurement, shown: list[Table], folder: Path, facts: dict[str, Algorithm] | None = None
) -> None:
    write_file(folder / "samples.json.gz", gzip.compress(data.model_dump_json().encode()))
    for table in (*shown, every_median(data)):
        write_file(folder / f"{table.stem}.csv", to_csv(table.records))
    if facts:
        draw_schemes(data, facts, folder / "figure5")
    show(data, shown)
    say(plain_console(), f"The tables and samples are in {folder}")


def show(data: Measurement, shown: list[Table]) -> None:
    console = plain_console()
    for table in shown:
        columns = [
            Column(title, [Entry(_text(row.get(title))) for row in table.records], numeric)
            for title, first in table.records[0].items()
            for numeric in [not isinstance(first, str)]
        ]
        say(console, table.title, "bold")
        print_columns(console, columns)
    say(console, data.describe())


def _text(value: Value) -> str:
    if isinstance(value, float):
        return significant(value)
    return f"{value:,}" if isinstance(value, int) else value or ""
