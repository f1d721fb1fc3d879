"""Kinds of option that commands share, read as they were meant."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from crosstls.base.files import expand_home


class HomePath(click.Path):
    """The shell leaves the ~ of `--out=~/x` alone, and an unset variable gives an empty path."""

    def __init__(self, **checks: Any) -> None:
        super().__init__(path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("the path is empty", param, ctx)
        return super().convert(expand_home(str(value)), param, ctx)


def _joined(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> str | None:
    return ",".join(lists) if lists else None


list_option = partial(click.option, multiple=True, callback=_joined)
"""A list with commas. A second one adds to the first, and does not replace it."""
folder_option = partial(click.option, type=HomePath(file_okay=False))
