"""`crosstls keys`, which hands over to cross-keys."""

import os
import signal

import click

from crosstls.system.toolchain import locate


class HandOver(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Leaves every word as it is, `--` and `--help` too."""
        ctx.args = args
        return args


@click.command("keys", cls=HandOver)
@click.pass_context
def command(context: click.Context) -> None:
    """Sign files, and manage stateful keys: HSS, XMSS and XMSSMT."""
    toolchain = locate()
    program = toolchain.build / "bin" / "cross-keys"
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which would be inherited.
    os.execve(program, [program, *context.args], toolchain.environment())
