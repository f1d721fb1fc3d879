"""Kinds of option that commands share, read as they were meant."""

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


def joined(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> str | None:
    """For an option with `multiple`: a second list adds to the first, and does not replace it."""
    return ",".join(lists) if lists else None
