"""`crosstls algorithms`."""

import json

import click
from rich import box
from rich.table import Column, Table

from crosstls.base.errors import CrosstlsError
from crosstls.cli._options import provider_option, stack_of
from crosstls.measure.catalog.offer import open_catalogs
from crosstls.plan import built_in_plans, load_plan, override
from crosstls.plan.names.resolve import resolve_algorithms
from crosstls.plan.names.standing import Standing, algorithm_standing, group_standing
from crosstls.results import Algorithm
from crosstls.results.cell import DEFAULT_STACK
from crosstls.run.conduct import plain_console
from crosstls.schedule.skips import unavailable

EXAMPLES = """\b
Examples:
  crosstls algorithms
  crosstls algorithms 'cross*128*' mldsa44
  crosstls algorithms 'MLDSA65-*' 'p256_*' HSS-H10W4-H5W8
  crosstls algorithms --provider ~/lib/oqsprovider.so --json
"""
_CATEGORIES = {None: "", 0: "classical"}
_UNWRAPPED_WIDTH = 200


@click.command("algorithms", epilog=EXAMPLES)
@click.argument("names", nargs=-1)
@provider_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
def command(names: tuple[str, ...], provider: tuple[str, ...], as_json: bool) -> None:
    """List the signature algorithms, with their sizes in bytes and their standing.

    NAMES are names or globs. The list holds whatever the loaded providers offer.
    """
    plan = load_plan(str(built_in_plans()["default"]))
    if provider:
        plan = override(plan, "stacks", stack_of(provider), "--provider")
    with open_catalogs(plan.provider_stacks()) as catalogs:
        catalog = catalogs[DEFAULT_STACK]
        offered = catalog.inventory.algorithms
        named = [name for each in names for name in resolve_algorithms(each, offered)]
        chosen = named or offered
        for name in chosen:
            if not catalog.inventory.offers(name):
                raise CrosstlsError(unavailable(name, DEFAULT_STACK))
        catalog.try_out(chosen)
        trials = [catalog.trial(name) for name in dict.fromkeys(chosen)]
    algorithms = [trial.facts for trial in trials if trial and trial.certifies]
    if not algorithms:
        raise CrosstlsError(f"no provider can put a key of {', '.join(chosen)} into a certificate")
    if as_json:
        facts = [e.model_dump() | {"standing": algorithm_standing(e.name)} for e in algorithms]
        click.echo(json.dumps(facts, indent=2))
        return
    console = plain_console()
    console.width = _UNWRAPPED_WIDTH
    console.print(_table(algorithms))
    if not names:
        console.print("\nKey-exchange groups:")
        for standing in Standing:
            if groups := [g for g in catalog.inventory.groups if group_standing(g) == standing]:
                console.print(f"  {standing}: {', '.join(groups)}")


def _table(algorithms: list[Algorithm]) -> Table:
    numbers = (Column(title, justify="right") for title in ("Category", "Public key", "Signature"))
    columns: list[Column | str] = ["Algorithm", *numbers, "In TLS", "Provider", "Standing"]
    columns.append("Paper's label")
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for each in algorithms:
        table.add_row(
            each.name,
            _CATEGORIES.get(each.category, str(each.category)),
            f"{each.public_key_bytes:,}",
            f"{each.signature_bytes:,}",
            "leaf, CA" if each.signs_handshakes else "CA only",
            each.provider,
            algorithm_standing(each.name),
            each.paper_label,
        )
    return table
