"""pydantic's findings, reworded to name the key and the fix."""

from collections.abc import Sequence

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from crosstls.catalog.resolve import suggest
from crosstls.link import PROPERTIES
from crosstls.plan.model import Plan, Sweep
from crosstls.unit import Sampling

_PLAN_KEYS = [name for name, field in Plan.model_fields.items() if not field.exclude]
_BY_TYPE = {
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "tuple_type": "must be a list",
    "string_type": "must be text in quotes",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "int_from_float": "must be a whole number",
    "string_pattern_mismatch": "has a character that openssl.cnf does not take there",
}


def explain(error: ValidationError) -> tuple[Sequence[int | str], str]:
    """Where the first fault is, and what to do about it."""
    first = error.errors()[0]
    return first["loc"], _message(first)


def _message(fault: ErrorDetails) -> str:
    if fault["type"] == "extra_forbidden":
        return f"unknown key; {_home_of(str(fault['loc'][-1]), str(fault['loc'][0]))}"
    if fault["type"] == "value_error":
        return fault["msg"].removeprefix("Value error, ")
    text = _BY_TYPE.get(fault["type"]) or fault["msg"].removeprefix("Input ")
    return f"{text[0].lower()}{text[1:]}, not {fault['input']!r:.80}"


def _home_of(key: str, table: str) -> str:
    axes = list(Sweep.model_fields)
    here = {"sampling": list(Sampling.model_fields), "sweeps": axes}.get(table, _PLAN_KEYS + axes)
    if key in _PLAN_KEYS + axes:
        return "move it to the top of the file, above the first [table]"
    if key in Sampling.model_fields:
        return "it belongs under [sampling]"
    if key.removesuffix("s") in (*PROPERTIES, "profile"):
        return f"write {key.removesuffix('s')} = ... under [[links]]"
    return suggest(key, here) or f"choose from {', '.join(here)}"
