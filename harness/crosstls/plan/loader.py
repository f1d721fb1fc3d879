"""Find a plan, read it however it was saved, and apply the command line's options."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import SOURCE, expand_home
from crosstls.base.spelling import suggest
from crosstls.plan.chain_files import read_chain_files
from crosstls.plan.document import read_toml
from crosstls.plan.messages import explain
from crosstls.plan.model import (
    MAX_CELLS,
    MAX_NAME,
    MAX_SWEEPS,
    Plan,
    PlanError,
    Sweep,
    too_many_cells,
)
from crosstls.plan.shares import Shares, has_shares, read_shares
from crosstls.results.link import LinkProfile, ProfileError


def built_in_plans() -> dict[str, Path]:
    folder = SOURCE / "harness" / "plans"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_plan(name: str) -> Plan:
    """Read the file `name`, or else the built-in plan of that name."""
    path = _find(name)
    table = read_toml(name, path)
    if isinstance(version := table.get("format"), int) and version > 1:
        raise PlanError(name, "format", f"this release reads 1, not {version}; upgrade crosstls")
    for private in ("origin", "options", "chain_files", "shares"):
        if private in table:
            raise PlanError(name, private, "unknown key; remove it")
    shared = {key: table.pop(key) for key in list(table) if key in Sweep.model_fields}
    shares = Shares()
    for key in [key for key in shared if has_shares(key, shared[key])]:
        shared[key], found = _shares(name, key, key, shared[key])
        shares = shares.replaced(key, found)
    sweeps = _sweeps(name, shared, table.pop("sweeps", [{}]), shares)
    fields = {"name": path.stem[:MAX_NAME], **table}
    fields |= {"sweeps": sweeps, "shares": shares, "origin": name}
    try:
        plan = Plan.model_validate(fields)
    except ValidationError as error:
        raise PlanError(name, *explain(error, Plan)) from None
    return _with_chain_files(_anchored(plan, path.parent), path.parent)


def override(plan: Plan, key: str, value: object, option: str) -> Plan:
    """Return `plan` with one key set as the command line's `option` asks."""
    changed = _with_key(plan, key, value, option)
    return _with_chain_files(changed, Path()) if key == "certificates" else changed


def with_chain(plan: Plan, name: str, pem: str, option: str) -> Plan:
    """Return `plan` with one kind of certificates: copies of `pem`, which no file holds yet."""
    changed = _with_key(plan, "certificates", [name], option)
    return changed.model_copy(update={"chain_files": {name: pem}})


def _with_key(plan: Plan, key: str, value: object, option: str) -> Plan:
    fields = dict(plan) | {"options": plan.options | {key: option}}
    if key in Shares.model_fields:
        own = list(dict.fromkeys(link for sweep in plan.sweeps for link in sweep.links))
        value, found = (
            _shares("", option, key, value, own) if has_shares(key, value) else (value, {})
        )
        fields["shares"] = plan.shares.replaced(key, found)
    try:
        if key in type(plan.sampling).model_fields:
            fields["sampling"] = dict(plan.sampling) | {key: value}
        elif key in Plan.model_fields:
            fields[key] = value
        else:
            fields["sweeps"] = [_changed(sweep, key, value) for sweep in plan.sweeps]
        return Plan.model_validate(fields)
    except ValidationError as error:
        raise PlanError("", option, explain(error, Plan)[1]) from None
    except ProfileError as error:
        raise PlanError("", option, str(error).removeprefix(f"{key}: ")) from None


def _shares(
    origin: str, place: str, key: str, value: object, own: Sequence[LinkProfile] = ()
) -> tuple[list[Any], dict[Any, float]]:
    try:
        return read_shares(key, value, own)
    except CrosstlsError as error:
        raise PlanError(origin, place, str(error).removeprefix("profile: ")) from None


def _with_chain_files(plan: Plan, folder: Path) -> Plan:
    values = (value for sweep in plan.sweeps for value in sweep.values("certificates"))
    with plan.reading("certificates"):
        return plan.model_copy(update={"chain_files": read_chain_files(values, folder)})


def _changed(sweep: Sweep, key: str, value: Any) -> dict[str, Any]:
    fields = {name: getattr(sweep, name) for name in sweep.model_fields_set}
    if key in Sweep.model_fields:
        return _inherit(fields, {key: value})
    return fields | {"links": [link.changed({key: each}) for link in sweep.links for each in value]}


def _inherit(shared: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A sweep that names its chains in one way does not inherit those named in the other."""
    dropped = {"algorithms"} if own.keys() & {"ca", "leaf"} else set()
    if "algorithms" in own:
        dropped = {"ca", "leaf"}
    return {key: value for key, value in shared.items() if key not in dropped} | dict(own)


def _sweeps(origin: str, shared: Mapping[str, Any], tables: object, shares: Shares) -> list[Sweep]:
    """Read one sweep at a time, so that a plan far past the limit is refused early."""
    tables = [tables] if isinstance(tables, dict) else tables
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise PlanError(origin, "sweeps", "write each sweep as a [[sweeps]] table")
    if len(tables) > MAX_SWEEPS:
        raise PlanError(origin, "sweeps", f"there are {len(tables):,}; the limit is {MAX_SWEEPS:,}")
    sweeps: list[Sweep] = []
    for number, own in enumerate(tables, start=1):
        for key in own.keys() & Shares.model_fields.keys():
            if getattr(shares, key) or has_shares(key, own[key]):
                message = "shares hold for every sweep; give this key only at the top of the file"
                raise PlanError(origin, f"sweeps[{number}].{key}", message)
        try:
            sweeps.append(Sweep.model_validate(_inherit(shared, own)))
        except ValidationError as error:
            key, message = explain(error, Sweep)
            # An inherited key is named where the file has it.
            place = f"sweeps[{number}].{key}" if key in own else key
            raise PlanError(origin, place, message) from None
        if (links := sum(len(sweep.links) for sweep in sweeps)) > MAX_CELLS:
            raise too_many_cells(origin, links)
    return sweeps


def _anchored(plan: Plan, folder: Path) -> Plan:
    """The paths of modules and libraries are relative to the plan."""

    def anchor(path: str) -> str:
        return str((folder / expand_home(path)).absolute())

    def anchored(settings: dict[str, str]) -> dict[str, str]:
        return {key: anchor(text) if key == "module" else text for key, text in settings.items()}

    stacks = {
        name: {provider: anchored(settings) for provider, settings in providers.items()}
        for name, providers in plan.stacks.items()
    }
    schemes = {
        name: scheme.model_copy(update={"library": scheme.library and anchor(scheme.library)})
        for name, scheme in plan.schemes.items()
    }
    return plan.model_copy(update={"stacks": stacks, "schemes": schemes})


def _find(name: str) -> Path:
    if os.access(name, os.F_OK) and not Path(name).is_dir():
        return Path(name)
    plans = built_in_plans()
    if name in plans:
        return plans[name]
    hint = suggest(Path(name).stem, plans) or f"the built-in plans are {', '.join(plans)}"
    raise CrosstlsError(f"{name} is neither a plan file nor a built-in plan; {hint}")
