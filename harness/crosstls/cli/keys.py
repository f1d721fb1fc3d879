"""`crosstls keys`, which hands over to cross-keys."""

import os
import signal

import click

from crosstls.system.toolchain import locate

EXAMPLES = """\b
Examples:
  crosstls keys generate root.key --parameters H10/W4,H5/W8
  crosstls keys split root.key backup.key --signatures 1000
  crosstls keys sign root.key firmware.bin --out firmware.sig
  crosstls keys verify --help
"""


class HandOver(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Leaves every word as it is. Only the overview is shown here, as it needs no build."""
        if args in (["-h"], ["--help"]):
            return super().parse_args(ctx, args)
        ctx.args = args
        return args


@click.command("keys", cls=HandOver, epilog=EXAMPLES, options_metavar="COMMAND [ARGS]...")
@click.pass_context
def command(context: click.Context) -> None:
    """Sign files, and manage stateful keys: HSS, XMSS and XMSSMT.

    This runs the program cross-keys. Its commands are generate, list, remaining, public, array,
    sign, verify, log, split, relocate, repair, recover, readdress and delete.
    """
    toolchain = locate()
    program = toolchain.build / "bin" / "cross-keys"
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which would be inherited.
    os.execve(program, [str(program), *context.args], toolchain.environment())
