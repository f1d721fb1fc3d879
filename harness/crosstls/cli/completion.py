"""`crosstls completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}

EXAMPLES = """\b
Examples:
  eval "$(crosstls completion bash)"
  crosstls completion fish > ~/.config/fish/completions/crosstls.fish
"""


@click.command("completion", epilog=EXAMPLES)
@click.argument("shell", type=click.Choice(list(SHELLS)))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete commands, plans and algorithms."""
    root = context.find_root().command
    click.echo(SHELLS[shell](root, {}, "crosstls", "_CROSSTLS_COMPLETE").source())
