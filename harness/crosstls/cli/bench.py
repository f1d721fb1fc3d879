"""`crosstls bench`."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from crosstls.base.errors import CrosstlsError
from crosstls.bench import binding, choice, figure, output, rates, soak, tables
from crosstls.bench.sampler import Job, built_by, collect, engines_of
from crosstls.cli._typed import HomePath, folder_option, list_option
from crosstls.measure.catalog.offer import open_catalogs
from crosstls.plan.sampling import Stack
from crosstls.system.toolchain import locate

EXAMPLES = """\b
Examples:
  crosstls bench --sets 'cross*128*' --schemes ''
  crosstls bench slhdsa --sets '*128*' --threads 2
  crosstls bench versus Ed25519 ML-DSA-44@default 'RSA rsa_keygen_bits:3072'
  crosstls bench engines --set precompute=8
  crosstls bench nginx --reloads 4

The name of any folder of engines/ is a command too, and times that engine.
"""
# All schemes share one contest, and a pass over them takes seconds.
_SCHEME_CONTESTS = 20
# Every hash function, and for LMS a second level too.
_STATEFUL_SETS = (
    "LMS_SHA256_H10_W4", "LMS_SHA256_H10_W4_H5_W8", "XMSS-SHA2_10_256", "XMSS-SHA2_10_512",
    "XMSS-SHAKE_10_256", "XMSS-SHAKE256_10_192", "XMSSMT-SHA2_20/4_256",
)  # fmt: skip
_PYTHON_SETS = (
    "ML-KEM-768", "ML-DSA-87", "BIKE-L1", "BIKE-L3", "CROSSrsdp128fast", "CROSSrsdpg128balanced",
    "CROSSrsdp256small", "SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f",
)  # fmt: skip
_MODULE = HomePath(exists=True, dir_okay=False, resolve_path=True)


def _list(flag: str, default: str, text: str) -> Callable[[Any], Any]:
    return list_option(flag, default=[default], help=f"{text}: names or globs, with commas.")


def _a_number(_: click.Context, __: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):
        raise click.BadParameter("is not a number")
    return seconds


_AGAINST = click.option("--against", type=_MODULE, help="Another build's cross.so to compare with.")
_CLOCK = click.option(
    "--clock", type=click.Choice(["auto", "cycles", "cpu-time", "time"]), default="auto"
)
_SECONDS = click.option(
    "--seconds", type=click.FloatRange(0, 3600), default=2, callback=_a_number,
    help="Per set and operation.",
)  # fmt: skip
_THREADS = click.option(
    "--threads", type=click.IntRange(1), default=1, help="Compare so many with one."
)
_PEERS = click.option("--peers", is_flag=True, help="Build wolfSSL and AWS-LC, and race them too.")
_BEST = click.option(
    "--best/--no-best", default=True, help="Build liboqs for this CPU too, and take the faster."
)
_PORTABLE = click.option("--portable", is_flag=True, help="Time liboqs's portable code too.")
_OUT = folder_option("--out", help="A new folder.")
_TURNS = click.option("--turns", type=click.IntRange(1, 1000), default=30, help="For each side.")
_SET = click.option("--set", "settings", multiple=True, help="A provider setting, as KEY=VALUE.")


def _engine_command(engine: str) -> click.Command:
    @click.command(engine, help=f"Time the sets of engines/{engine} beside all else that has them.")
    @_list("--sets", "*", "Its sets")
    @_SECONDS
    @_CLOCK
    @_THREADS
    @_AGAINST
    @_PEERS
    @_BEST
    @_PORTABLE
    @_OUT
    def run(sets: str, out: Path | None, **flags: Any) -> None:
        folder = output.new_folder(out, engine)
        data = collect(_races(choice.sets(sets, engine)[0], **flags))
        output.publish(data, tables.tables(data, engine), folder)

    return run


class _Parts(click.Group):
    """Each engine is a command, by being there."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        folders = {each.parent.name for each in locate().source.glob("engines/*/CMakeLists.txt")}
        return sorted({*self.commands, *folders} - {"core", "bench"})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = cmd_name in self.list_commands(ctx)
        return self.commands.get(cmd_name, _engine_command(cmd_name)) if known else None


@click.group(
    "bench",
    cls=_Parts,
    invoke_without_command=True,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@_list("--sets", "cross*", "Sets of one engine")
@_list("--schemes", "*", "Schemes for Fig. 5, which goes with CROSS; empty for none")
@_SECONDS
@_CLOCK
@click.option("--portable/--no-portable", default=True, help="Time liboqs's portable CROSS too.")
@_THREADS
@_AGAINST
@_PEERS
@_BEST
@_OUT
def command(sets: str, schemes: str, portable: bool, out: Path | None, **flags: Any) -> None:
    """Time our engines beside stock liboqs and OpenSSL, interleaved."""
    context = click.get_current_context()
    locate().complete()
    if part := context.invoked_subcommand:
        if {*map(context.get_parameter_source, context.params)} != {ParameterSource.DEFAULT}:
            raise click.UsageError(f"put the options of {part} after its name")
        return
    folder = output.new_folder(out, "primitives")
    names, engine = choice.sets(sets)
    paper = engine == "cross"
    drawn = paper or context.get_parameter_source("schemes") != ParameterSource.DEFAULT
    facts = {name: each.facts for name, each in choice.schemes(schemes if drawn else "").items()}
    jobs = _races(names, portable=paper and portable, **flags)
    timing = {"clock": flags["clock"], "seconds": flags["seconds"]}
    if paper:
        jobs.append(Job("kernels", [], timing))
    if facts:
        longer = {"seconds": flags["seconds"] * _SCHEME_CONTESTS}
        jobs.append(Job("schemes", list(facts), timing | longer))
    data = collect(jobs)
    output.publish(data, tables.tables(data, engine), folder)
    if facts:
        figure.draw_schemes(data, facts, folder)


@command.command()
@click.argument("sets", nargs=-1)
@_SECONDS
@_CLOCK
@_BEST
@_PORTABLE
@_OUT
def stateful(sets: tuple[str, ...], out: Path | None, **flags: Any) -> None:
    """Time LMS and XMSS against liboqs. SETS have liboqs's names, such as XMSS-SHA2_10_256."""
    folder = output.new_folder(out, "stateful")
    names = list(dict.fromkeys(sets or _STATEFUL_SETS))
    if others := [name for name, engine in engines_of(names).items() if engine != "stateful"]:
        raise CrosstlsError(f"not a set of HSS, XMSS or XMSS^MT: {others[0]}")
    data = collect(_races(names, **flags))
    output.publish(data, tables.tables(data, "stateful"), folder)


@command.command()
@_SECONDS
@_CLOCK
@_OUT
def k2sn(out: Path | None, **flags: Any) -> None:
    """Time K2SN-MSS against XMSS with SHA-512."""
    folder = output.new_folder(out, "k2sn")
    if not (locate().build / "bin/k2sn-bench").exists():
        raise CrosstlsError("K2SN-MSS is not in the package; run this in a checkout")
    data = collect([Job("race", [], flags, "k2sn-bench")])
    output.publish(data, tables.k2sn(data), folder)


@command.command()
@click.argument("schemes", nargs=-1, required=True)
@_SECONDS
@_CLOCK
def versus(schemes: tuple[str, ...], **flags: Any) -> None:
    """Time any signatures or KEMs against the first.

    Each is 'NAME[@PROVIDER] [PKEYOPT:VALUE ...]', or a PLAN.toml for all of that plan's own.
    """
    with choice.with_plan(schemes) as (names, environment):
        data = collect([Job("schemes", names, flags, environment=environment)])
    output.show(tables.side_by_side(data), data.describe())


@command.command()
@click.argument("sets", nargs=-1)
@_SECONDS
@_OUT
def python(sets: tuple[str, ...], seconds: float, out: Path | None) -> None:
    """Measure what Python adds to the engines' time."""
    names = choice.sets_of_any(",".join(sets or _PYTHON_SETS))
    output.publish_one(partial(binding.overheads, names, seconds), out)


@command.command()
@_list("--sets", "cross*", "CROSS sets")
@_TURNS
@_SET
@_AGAINST
@_OUT
def engines(
    sets: str, turns: int, settings: tuple[str, ...], against: Path | None, out: Path | None
) -> None:
    """Compare handshake rates with `engine = liboqs`, or with another build."""
    names = choice.sets(sets, "cross")[0]
    other = {"module": str(against)} if against else {"engine": "liboqs"}
    stacks = {"native": _provider(settings), "against" if against else "liboqs": {"cross": other}}
    output.publish_one(partial(rates.engines, names, stacks, turns), out)


@command.command()
@_TURNS
@_OUT
def classical(turns: int, out: Path | None) -> None:
    """Measure what loading the provider costs classical handshakes."""
    output.publish_one(partial(rates.classical, turns), out)


@command.command()
@click.option("--handshakes", type=click.IntRange(1), default=20000, help="After a warm-up.")
@click.option("--reloads", type=click.IntRange(0, soak.STEPS), default=0, help="Under load.")
@_SET
def nginx(handshakes: int, reloads: int, settings: tuple[str, ...]) -> None:
    """Load nginx, watch its memory, and fail if a salt repeats."""
    soak.load_nginx(Stack(providers=_provider(settings)), handshakes, reloads)


def _races(
    names: Sequence[str],
    best: bool,
    portable: bool,
    threads: int = 1,
    peers: bool = False,
    **flags: Any,
) -> list[Job]:
    flags["portable-liboqs"] = built_by("liboqs-baseline.sh", "portable") if portable else None
    flags["best-liboqs"] = built_by("liboqs-baseline.sh", "best") if best else None
    flags["threads"] = threads if threads > 1 else None
    flags["peers"] = built_by("peers.sh") if peers else None
    return [Job("race", [name], flags) for name in names]


def _provider(typed: tuple[str, ...]) -> rates.Providers:
    parts = [[part.strip() for part in each.partition("=")] for each in typed]
    if not all(key.isidentifier() and value for key, _, value in parts):
        raise CrosstlsError("--set takes KEY=VALUE, such as precompute=8")
    providers = {"cross": {key: value for key, _, value in parts}}
    with open_catalogs({"--set": Stack(providers=providers)}):  # It refuses an unknown setting.
        return providers
