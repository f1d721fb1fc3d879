"""What is declared about an axis, beside its type and default, on a field of a cell or a link."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel


@dataclass(frozen=True)
class Axis:
    """The field's name is the column of results.csv, and by default the plan's key and the flag."""

    label: str | Callable[[Any], str] = "{}"
    """How tables and figures name a value."""
    help: str = ""
    """The flag's help. An axis without one has no flag, and on a cell no key of a sweep."""
    key: str = ""
    flag: str = ""
    usual: bool = False
    """The default goes without saying."""
    concerns: Literal["certificates", "handshake", "client"] = "handshake"
    """Cells share a chain unless it is "certificates", and a remote server if it is "client"."""
    carried: bool = False
    """It changes what the handshake carries, which has a figure of its own."""
    single: bool = False
    """A sweep takes one value, not a list."""
    implied: Callable[[Any], Any] | None = None
    """The default, where it follows from the rest of the sweep."""
    nesting: int = 0
    """In a plan's order of cells, an axis with a higher number changes more slowly."""
    default: Any = None

    def text(self, value: Any) -> str:
        if self.usual and value == self.default:
            return ""
        return self.label.format(value) if isinstance(self.label, str) else self.label(value)


def axes_of(model: type[BaseModel]) -> dict[str, Axis]:
    """The axes that a model declares, by field, with what follows from the field filled in."""
    return {
        name: replace(
            axis,
            key=axis.key or name,
            flag=axis.flag or f"--{axis.key or name}".replace("_", "-"),
            default=field.default,
        )
        for name, field in model.model_fields.items()
        for axis in field.metadata
        if isinstance(axis, Axis)
    }
