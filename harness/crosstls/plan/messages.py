"""pydantic's findings, reworded to name the key and the fix."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from crosstls.base.spelling import choices
from crosstls.plan.model import Plan, Sweep
from crosstls.plan.sampling import Sampling
from crosstls.plan.schemes import Scheme
from crosstls.results.link import PROPERTIES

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


def explain(error: ValidationError, model: type[Plan] | type[Sweep]) -> tuple[str, str]:
    """The key of the first fault in validating `model`, and what to do about it."""
    fault = error.errors()[0]
    keys = [part for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
    if fault["type"] == "extra_forbidden":
        table = "sweeps" if model is Sweep else keys[0]
        return ".".join(keys), f"unknown key; {_home_of(keys[-1], table)}"
    if keys == ["links"] and (stray := _stray_key(fault["input"])):
        return f"links.{stray}", f"unknown key; {_home_of(stray, 'links')}"
    return ".".join(keys), _message(fault)


def _stray_key(links: object) -> str | None:
    """TOML gives every key that is written below [[links]] to that table."""
    tables = links if isinstance(links, list) else [links]
    keys = (key for table in tables if isinstance(table, dict) for key in table)
    foreign = {*_PLAN_KEYS, *Sweep.model_fields, *Sampling.model_fields} - {"name"}
    return next((key for key in keys if key in foreign), None)


def _message(fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":
        return fault["msg"].removeprefix("Value error, ")
    text = _BY_TYPE.get(fault["type"]) or fault["msg"].removeprefix("Input ")
    return f"{text[0].lower()}{text[1:]}, not {fault['input']!r:.80}"


def _home_of(key: str, table: str) -> str:
    axes = list(Sweep.model_fields)
    tables = {"sampling": Sampling.model_fields, "schemes": Scheme.model_fields, "sweeps": axes}
    here = list(tables.get(table, _PLAN_KEYS + axes))
    if key in _PLAN_KEYS + axes:
        return "move it to the top of the file, above the first [table]"
    if key in Sampling.model_fields:
        return "it belongs under [sampling]"
    if key.removesuffix("s") in (*PROPERTIES, "profile"):
        return f"write {key.removesuffix('s')} = ... under [[links]]"
    return choices(key, here)
