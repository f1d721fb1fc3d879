"""A weighted mix of links, as people type it: `60% mobile, 40% city`."""

import math
import re
from collections.abc import Mapping, Sequence

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import fold, split_commas
from crosstls.plan import Plan
from crosstls.plan.links import named_profile
from crosstls.results.link import LinkProfile, ProfileError

Mix = Mapping[str, float]
"""Each link's share of the clients, by its name. The shares add up to 1."""

_SHARE = re.compile(r"(\d+\.?\d*|\.\d+)\s*%")
_EXAMPLE = 'write it like "60% mobile, 40% city"'
# Thirds are typed as 33%.
_ROUNDING_PERCENT = 1


def read_mix(text: str, own: Sequence[LinkProfile]) -> tuple[list[LinkProfile], Mix]:
    """The links and their shares. A name is one of the plan's `own` links, or else a profile."""
    links: list[LinkProfile] = []
    percents: dict[str, float] = {}
    for part in split_commas(text):
        shares, name = _SHARE.findall(part), _SHARE.sub("", part).strip().strip(":=").strip()
        if len(shares) != 1 or not name or name.startswith("-"):
            raise CrosstlsError(f"--links: {part!r:.80} needs one share and one name; {_EXAMPLE}")
        named = [link for link in own if fold(link.name) == fold(name)] or [_profile(name)]
        if named[0].name in percents:
            raise CrosstlsError(f"--links: {named[0].name} is named twice")
        percents[named[0].name] = float(shares[0])
        links += named if percents[named[0].name] else []
    total = sum(percents.values())
    if not math.isclose(total, 100, abs_tol=_ROUNDING_PERCENT + 1e-9):
        raise CrosstlsError(f"--links: the shares add up to {total:g}%, not 100%")
    mix = {name: percent / total for name, percent in percents.items() if percent}
    return links, mix


def require_one_link_each(plan: Plan, mix: Mix) -> None:
    links = {link for sweep in plan.sweeps for link in sweep.links}
    for name in mix:
        if (count := sum(link.name == name for link in links)) > 1:
            raise CrosstlsError(
                f"--links: {name} stands for {count} links here, and a share is of one; "
                "give its properties one value each"
            )


def describe(mix: Mix) -> str:
    return ", ".join(f"{100 * share:.3g}% {name}" for name, share in mix.items())


def _profile(name: str) -> LinkProfile:
    try:
        return named_profile(name)
    except ProfileError as error:
        raise CrosstlsError(f"--links: {str(error).removeprefix('profile: ')}") from None
