"""The plan argument and the options that change a plan, for every command that takes one."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from crosstls.base.files import expand_home
from crosstls.base.spelling import split_commas
from crosstls.cli._typed import folder_option
from crosstls.plan import Plan, built_in_plans, load_plan, override
from crosstls.plan.names.known import known_algorithms
from crosstls.plan.names.stateful import DEFAULT_SETS, without_separators
from crosstls.plan.sampling import Sampling
from crosstls.plan.shares import EXAMPLES, has_shares
from crosstls.results.axis import Axis
from crosstls.results.cell import AXES, DEFAULT_STACK
from crosstls.results.link import LINK_AXES, LinkProfile

Command = TypeVar("Command", bound=Callable[..., Any])

_AXES = [axis for axis in (*LINK_AXES.values(), *AXES.values()) if axis.help]
# In this order, so that --delays and --mtu apply to the links that --links chose.
_LISTS = {"algorithms": "--algs", "links": "--links"}
_LISTS |= {axis.key: axis.flag for axis in _AXES if not axis.single}
_KEYS = (*Sampling.model_fields, "baseline", "seed", "capture", "accelerate")
_VALUES = {key: f"--{key.replace('_', '-')}" for key in _KEYS}
_VALUES |= {axis.key: axis.flag for axis in _AXES if axis.single}
_NAMES = ("algorithms", "links", "groups", "certificates")
_SIZES = ("response", "padding")
# A bare number, a comma, and a number with a unit: `1,5MB`. Some can only be lists: nobody writes a
# fraction as `0,50kB` or `0,20ms`, nor one after a bare time, as in `10,20,50ms`.
_PLAIN_LIST = r"0,[1-9]\d+ ?kb|0,[1-9]\d*0 ?ms|(?<=\d,)\d+,\d+ ?(?:ms|%)"
_DECIMAL_COMMA = re.compile(rf"(?i)(?<![\d.])(?!{_PLAIN_LIST})(\d+),(\d+) ?([a-z%\u00b5]+)")
_THOUSANDS = r"\d,0\d\d"
_THOUSANDS_OF_BYTES = rf"{_THOUSANDS}|(?<![\d.])[1-9]\d?,\d{{3}}(?!\d)"


def _complete_plan(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
    names = [CompletionItem(name) for name in built_in_plans() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


def _complete_algorithm(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    cut = max(typed.rfind(","), typed.rfind("/")) + 1
    start = typed[cut:].lower()
    names = (*known_algorithms(), *DEFAULT_SETS.values())
    return [typed[:cut] + name for name in names if name.lower().startswith(start)]


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda so_far, option: option(so_far), options[::-1], command)


out_option = folder_option(
    "--out", metavar="DIR", help="Where the results go. Default: a new folder under results/."
)

sampling_options = _together(
    click.option("--seconds", metavar="S", help="How long to measure each cell."),
    click.option("--batches", metavar="N", help="How many turns each cell gets."),
    click.option("--min-handshakes", metavar="N", help="The fewest handshakes in a cell."),
    click.option("--precision", metavar="PERCENT", help="Sample until a rate is known this well."),
    click.option("--budget", metavar="S", help="The most time that --precision gives a cell."),
    click.option("--timeout", metavar="S", help="How long a peer may stay silent."),
)

provider_option = click.option(
    "--provider",
    metavar="MODULE",
    multiple=True,
    help="Load this provider, by name or path, in place of cross. May be repeated.",
)


def _libraries(_: click.Context, __: click.Parameter, given: Sequence[str]) -> dict[str, Path]:
    if not all("=" in each for each in given):
        raise click.BadParameter("write it as NAME=PATH")
    return {name: expand_home(path) for name, path in (each.split("=", 1) for each in given)}


library_option = click.option(
    "--library",
    metavar="NAME=PATH",
    multiple=True,
    callback=_libraries,
    help="This host's copy of the library of a bundle's plug-in scheme. May be repeated.",
)


def _help(axis: Axis) -> str:
    return axis.help + (f" Or shares: '{EXAMPLES[axis.key]}'." if axis.key in EXAMPLES else "")


def _last(_: click.Context, option: click.Parameter, given: Sequence[str]) -> str | None:
    """Scripts add an option to replace an earlier one. A person may mean to add to its list."""
    if len(set(given)) > 1:
        click.echo(f"Of several {option.opts[0]}, the last counts. Commas make a list.", err=True)
    return given[-1] if given else None


_option = partial(click.option, multiple=True, callback=_last)

# Pass all their values to `chosen_plan`.
plan_options = _together(
    click.argument("plan", required=False, shell_complete=_complete_plan),
    _option(
        "--algs",
        "algorithms",
        metavar="A,B",
        shell_complete=_complete_algorithm,
        help="Algorithms, globs, or chains written ROOT/INTERMEDIATE/LEAF.",
    ),
    _option(
        "--links",
        "links",
        metavar="NAME,NAME",
        help=f"Link profiles, such as city,lossy-mobile, or a mix: '{EXAMPLES['links']}'.",
    ),
    *(
        _option(axis.flag, axis.key, metavar="X" if axis.single else "X,Y", help=_help(axis))
        for axis in _AXES
    ),
    sampling_options,
    click.option("--baseline", metavar="ALG", help="The algorithm that figures normalize to."),
    click.option("--seed", metavar="N", help="Seeds the order of turns, jitter and loss."),
    click.option("--capture", is_flag=True, default=None, help="Keep a pcap file of each cell."),
    click.option(
        "--accelerate",
        metavar="all|none",
        help="`none` runs OpenSSL's own ML-DSA, ML-KEM and X25519, and `all` our faster ones.",
    ),
    provider_option,
)


def chosen_plan(values: Mapping[str, Any]) -> Plan:
    return with_options(load_plan(values["plan"] or "default"), values)


def with_options(plan: Plan, values: Mapping[str, Any]) -> Plan:
    if plan.shares.links and values["delay"] is not None and values["links"] is None:
        plan = override(plan, "links", [LinkProfile()], "--delays")
    for key, flag in _LISTS.items():
        if values[key] is not None:
            plan = override(plan, key, _items(values[key], key, flag), flag)
    for key, flag in _VALUES.items():
        if values.get(key) is not None:
            plan = override(plan, key, values[key], flag)
    if values["provider"]:
        plan = override(plan, "stacks", stack_of(values["provider"]), "--provider")
    return plan


def as_typed(values: Mapping[str, Any]) -> list[str]:
    """The options that give `with_options` these values."""
    words: list[str] = []
    for key, flag in (_LISTS | _VALUES).items():
        if (value := values.get(key)) is not None:
            words += [flag] if value is True else [flag, value]
    return words + [word for module in values["provider"] for word in ("--provider", module)]


def _items(typed: str, key: str, flag: str) -> list[str]:
    is_plain = key not in _NAMES and not has_shares(key, typed)
    if is_plain and re.search(_THOUSANDS_OF_BYTES if key in _SIZES else _THOUSANDS, typed):
        message = "commas part the values; write thousands without one, or a list with spaces"
        raise click.BadParameter(message, param_hint=flag)
    if is_plain and (found := _DECIMAL_COMMA.search(typed)):
        whole, rest, unit = found.groups()
        message = (
            f"{found[0]} may be one value or two; write {whole}.{rest}{unit} for one, "
            f"or {whole}{unit},{rest}{unit} for two"
        )
        raise click.BadParameter(message, param_hint=flag)
    if not (items := split_commas(without_separators(typed))):
        raise click.BadParameter("needs at least one value", param_hint=flag)
    return items


def stack_of(modules: Sequence[str]) -> dict[str, dict[str, dict[str, str]]]:
    providers = {}
    for module in modules:
        is_path = os.sep in module or module.endswith(".so")
        name = Path(module).name.partition(".")[0]
        providers[name] = {"module": str(expand_home(module).absolute())} if is_path else {}
    return {DEFAULT_STACK: providers}
