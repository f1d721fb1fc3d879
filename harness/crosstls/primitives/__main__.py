"""The command behind `make bench`."""

import gzip
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import click

from crosstls.catalog.offer import open_catalogs
from crosstls.errors import CrosstlsError
from crosstls.names.resolve import resolve_algorithms
from crosstls.primitives.figure import draw_schemes
from crosstls.primitives.sampler import Request, build_portable_liboqs, measure
from crosstls.primitives.samples import Measurement
from crosstls.primitives.tables import Table, Value, every_median, tables
from crosstls.report.spreadsheet import to_csv
from crosstls.report.table import Column, Entry, significant
from crosstls.report.terminal import print_columns, say
from crosstls.results import Algorithm
from crosstls.results.cell import DEFAULT_STACK
from crosstls.results.store import write_atomically
from crosstls.runner import RESULTS_FOLDER, plain_console
from crosstls.unit import Stack


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.option("--sets", default="cross*", help="CROSS sets to time: names or globs, with commas.")
@click.option("--schemes", default="*", help="Schemes for Fig. 5, likewise. Empty for none.")
@click.option("--seconds", type=click.FloatRange(0, 3600), default=2, help="Per set and operation.")
@click.option("--clock", type=click.Choice(["auto", "cycles", "cpu-time", "time"]), default="auto")
@click.option("--portable/--no-portable", default=True, help="Time liboqs's portable code too.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A new folder.")
def command(
    sets: str, schemes: str, seconds: float, clock: str, portable: bool, out: Path | None
) -> None:
    """Time key generation, signing and verifying against stock liboqs, interleaved."""
    folder = out or RESULTS_FOLDER / f"primitives-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    try:
        if folder.is_dir() and any(folder.iterdir()):
            raise CrosstlsError(f"{folder} is not empty; choose another folder with --out")
        chosen_sets, facts = _choose(sets, schemes)
        library = build_portable_liboqs() if portable else None
        request = Request(chosen_sets, list(facts), seconds, clock, library)
        data = measure(request, lambda text: click.echo(text, err=True))
        _publish(data, facts, folder)
    except CrosstlsError as error:
        raise click.ClickException(str(error)) from None


def _choose(sets: str, schemes: str) -> tuple[list[str], dict[str, Algorithm]]:
    with open_catalogs({DEFAULT_STACK: Stack()}) as catalogs:
        catalog = catalogs[DEFAULT_STACK]
        offered = catalog.inventory.algorithms
        chosen_sets, names = _resolve(sets, offered), _resolve(schemes, offered)
        if not chosen_sets:
            raise CrosstlsError("--sets names no CROSS set")
        if missing := [name for name in names if name not in offered]:
            raise CrosstlsError(f"no provider here offers {', '.join(missing)}")
        catalog.try_out(names)
        return chosen_sets, {name: trial.facts for name in names if (trial := catalog.trial(name))}


def _resolve(spellings: str, offered: Sequence[str]) -> list[str]:
    typed = filter(None, map(str.strip, spellings.split(",")))
    return list(dict.fromkeys(name for each in typed for name in resolve_algorithms(each, offered)))


def _publish(data: Measurement, facts: dict[str, Algorithm], folder: Path) -> None:
    write_atomically(folder / "samples.json.gz", gzip.compress(data.model_dump_json().encode()))
    shown = tables(data)
    for table in (*shown, every_median(data)):
        write_atomically(folder / f"{table.stem}.csv", to_csv(table.records))
    if facts:
        draw_schemes(data, facts, folder / "figure5")

    console = plain_console()
    for table in shown:
        say(console, table.title, "bold")
        print_columns(console, _columns(table))
    say(console, data.describe())
    say(console, f"Tables, samples and figures are in {folder}")


def _columns(table: Table) -> list[Column]:
    return [
        Column(title, [Entry(_text(record[title])) for record in table.records], numeric=index > 0)
        for index, title in enumerate(table.records[0])
    ]


def _text(value: Value) -> str:
    if isinstance(value, float):
        return significant(value)
    return f"{value:,}" if isinstance(value, int) else value or ""


if __name__ == "__main__":
    command(prog_name="make bench ARGS=")
