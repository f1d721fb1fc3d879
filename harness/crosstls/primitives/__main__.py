"""`python -m crosstls.primitives` is `crosstls bench`, with exit status 1 after an error."""

import click

from crosstls.base.errors import CrosstlsError
from crosstls.cli import bench


class _Alias(click.Command):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except CrosstlsError as error:
            raise click.ClickException(str(error)) from None


_group = bench.command
command = _Alias("bench", _group.context_settings, _group.callback, _group.params, _group.help)

if __name__ == "__main__":
    command()
