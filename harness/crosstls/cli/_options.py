"""The plan argument and the options that change a plan, for every command that takes one."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from crosstls.names.known import known_algorithms
from crosstls.plan import Plan, built_in_plans, load_plan, override
from crosstls.results.cell import DEFAULT_STACK
from crosstls.values import split_commas

Command = TypeVar("Command", bound=Callable[..., Any])

# In this order, so that --delays and --mtu apply to the links that --links chose.
_LISTS = {
    "algs": "algorithms",
    "groups": "groups",
    "links": "links",
    "delays": "delay",
    "mtu": "mtu",
    "clients": "clients",
}
_VALUES = ("seconds", "batches", "min_handshakes", "timeout", "probe", "baseline", "seed")


def _complete_plan(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
    names = [CompletionItem(name) for name in built_in_plans() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


def _complete_algorithm(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    cut = max(typed.rfind(","), typed.rfind("/")) + 1
    start = typed[cut:].lower()
    return [typed[:cut] + name for name in known_algorithms() if name.lower().startswith(start)]


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


out_option = click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the results go. Default: a new folder under results/.",
)

sampling_options = _together(
    click.option("--seconds", metavar="S", help="How long to measure each cell."),
    click.option("--batches", metavar="N", help="How many turns each cell gets."),
    click.option("--min-handshakes", metavar="N", help="The fewest handshakes in a cell."),
    click.option("--timeout", metavar="S", help="How long a peer may stay silent."),
)

provider_option = click.option(
    "--provider",
    metavar="MODULE",
    multiple=True,
    help="Load this provider, by name or path, in place of cross. May be repeated.",
)

# Pass all their values to `chosen_plan`.
plan_options = _together(
    click.argument("plan", default="default", shell_complete=_complete_plan),
    click.option(
        "--algs",
        metavar="A,B",
        shell_complete=_complete_algorithm,
        help="Algorithms, globs, or chains written ROOT/INTERMEDIATE/LEAF.",
    ),
    click.option("--groups", metavar="G,G", help="Key-exchange groups."),
    click.option("--links", metavar="NAME,NAME", help="Link profiles, such as city,lossy-mobile."),
    click.option("--delays", metavar="MS,MS", help="Delays each way; the RTT is twice that."),
    click.option("--mtu", metavar="N", help="The MTU of every link."),
    click.option("--clients", metavar="N,N", help="Concurrent clients, 1 to 256."),
    sampling_options,
    click.option(
        "--probe",
        type=click.Choice(["probe", "s_time"]),
        help="s_time measures as the paper did, against s_server.",
    ),
    click.option("--baseline", metavar="ALG", help="The algorithm that figures normalize to."),
    click.option("--seed", metavar="N", help="Seeds the order of turns, jitter and loss."),
    provider_option,
)


def chosen_plan(values: Mapping[str, Any]) -> Plan:
    plan = load_plan(values["plan"])
    for option, key in _LISTS.items():
        if values[option] is not None:
            items = split_commas(values[option])
            if not items:
                raise click.BadParameter("needs at least one value", param_hint=f"--{option}")
            plan = override(plan, key, items, f"--{option}")
    for key in _VALUES:
        if values[key] is not None:
            plan = override(plan, key, values[key], f"--{key.replace('_', '-')}")
    if values["provider"]:
        plan = override(plan, "stacks", stack_of(values["provider"]), "--provider")
    return plan


def stack_of(modules: Sequence[str]) -> dict[str, dict[str, dict[str, str]]]:
    providers = {}
    for module in modules:
        is_path = os.sep in module or module.endswith(".so")
        name = Path(module).name.partition(".")[0]
        providers[name] = {"module": str(Path(module).expanduser().absolute())} if is_path else {}
    return {DEFAULT_STACK: providers}
