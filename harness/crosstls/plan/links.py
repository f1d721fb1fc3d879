"""The named profiles of netem/profiles.toml, and the links that a plan sweeps."""

import itertools
import math
import tomllib
from collections.abc import Mapping

from crosstls.base.files import SOURCE
from crosstls.base.spelling import choices
from crosstls.results.link import LinkProfile, ProfileError

EMPTY_LIST = "the list is empty; give a value or remove the key"


def named_profiles() -> dict[str, LinkProfile]:
    """The profiles that ship with crosstls."""
    tables = tomllib.loads((SOURCE / "netem" / "profiles.toml").read_text(encoding="utf-8"))
    return {name: LinkProfile(name=name).changed(table) for name, table in tables.items()}


def named_profile(name: str) -> LinkProfile:
    """One shipped profile, whatever the case and the separators of `name`."""
    profiles = named_profiles()
    wanted = "-".join(name.lower().replace("_", " ").split())
    if wanted not in profiles:
        raise ProfileError(f"no profile {name!r}; {choices(wanted, profiles)}", "profile")
    return profiles[wanted]


def sweep(table: Mapping[str, object], limit: int = 10_000) -> list[LinkProfile]:
    """The links of one plan table: every combination of its lists, on top of its `profile`."""
    axes = {key: each if isinstance(each, list | tuple) else [each] for key, each in table.items()}
    if empty := [key for key, values in axes.items() if not values]:
        raise ProfileError(EMPTY_LIST, empty[0])
    if (count := math.prod(map(len, axes.values()))) > limit:
        raise ProfileError(f"these lists combine into {count} links; the limit is {limit}")
    bases = [named_profile(str(name)) for name in axes.pop("profile", ())] or [LinkProfile()]
    links = (
        base.changed(dict(zip(axes, values, strict=True)))
        for base in bases
        for values in itertools.product(*axes.values())
    )
    return list(dict.fromkeys(links))
