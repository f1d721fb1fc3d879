"""`crosstls plans`."""

import click

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import choices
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
        raise CrosstlsError(f"no built-in plan is called {name!r}; {choices(name, plans)}")
