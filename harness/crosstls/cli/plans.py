"""`crosstls plans`."""

import click

from crosstls.errors import CrosstlsError
from crosstls.names.resolve import suggest
from crosstls.plan import built_in_plans, load_plan

EXAMPLES = """\b
Examples:
  crosstls plans
  crosstls plans mixed-chains > my-plan.toml
"""


@click.command("plans", epilog=EXAMPLES)
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the built-in plans, or print one to start from."""
    plans = built_in_plans()
    if name is None:
        width = max(map(len, plans))
        for each, path in plans.items():
            click.echo(f"{each:{width}}  {load_plan(str(path)).description}")
    elif name in plans:
        click.echo(plans[name].read_text(encoding="utf-8"), nl=False)
    else:
        hint = suggest(name, plans) or f"choose from {', '.join(plans)}"
        raise CrosstlsError(f"no built-in plan is called {name!r}; {hint}")
