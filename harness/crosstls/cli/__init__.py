"""The command line. Each public module of this package is a command, and exports `command`."""

import ast
import importlib
import io
import pkgutil
import sys
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from crosstls.base.errors import CrosstlsError

USAGE_STATUS = 2
INTERRUPTED_STATUS = 130

EXAMPLES = """\b
Examples:
  crosstls run
  crosstls run --algs ed25519,mldsa44,CROSSrsdp128balanced --delays 0,50
  crosstls run paper --dry-run
  crosstls algorithms 'cross*'
"""


class Commands(click.Group):
    """Imports a command only when it is used, since the plotting libraries load slowly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self._outline(ctx).format_commands(ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        outline = click.Context(self._outline(ctx), help_option_names=ctx.help_option_names)
        return outline.command.shell_complete(outline, incomplete)

    def _outline(self, ctx: click.Context) -> click.Group:
        """This group with only the name and the help of each command, read from its source."""
        outline = click.Group(params=self.params)
        for name in self.list_commands(ctx):
            for node in ast.parse(Path(__file__).with_name(f"{name}.py").read_bytes()).body:
                if isinstance(node, ast.FunctionDef) and node.name == "command":
                    outline.add_command(click.Command(name, help=ast.get_docstring(node)))
        return outline

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects.
        except (CrosstlsError, OSError) as error:
            click.echo(f"crosstls: {error}", err=True)
            ctx.exit(USAGE_STATUS)
        except KeyboardInterrupt:
            click.echo("crosstls: interrupted", err=True)
            ctx.exit(INTERRUPTED_STATUS)


@click.group(
    "crosstls",
    cls=Commands,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="crosstls", message="%(package)s %(version)s")
def main() -> None:
    """Measure what a signature algorithm costs in a TLS 1.3 handshake."""
    # A terminal that lacks a character must not cost a finished run its table.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
