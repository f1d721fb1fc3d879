"""`crosstls bench`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from crosstls.base.errors import CrosstlsError
from crosstls.bench import hash_based, output, rates, sampler, soak, tables
from crosstls.cli._typed import HomePath, joined
from crosstls.measure.catalog.offer import Trial, open_catalogs
from crosstls.system.toolchain import locate

EXAMPLES = """\b
Examples:
  crosstls bench --sets 'cross*128*' --schemes ''
  crosstls bench slhdsa --sets '*128*' --threads 2
  crosstls bench versus Ed25519 ML-DSA-44@default 'RSA rsa_keygen_bits:3072'
  crosstls bench engines --set precompute=8
  crosstls bench nginx --reloads 4
"""
_MODULE = HomePath(exists=True, dir_okay=False, resolve_path=True)


def _list(flag: str, default: str, text: str) -> Callable[[Any], Any]:
    return click.option(flag, default=[default], multiple=True, callback=joined, help=text)


def _a_number(_: click.Context, __: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):
        raise click.BadParameter("is not a number")
    return seconds


_SETS = _list("--sets", "cross*", "CROSS sets: names or globs, with commas.")
_AGAINST = click.option("--against", type=_MODULE, help="Another build's cross.so to compare with.")
_CLOCK = click.option(
    "--clock", type=click.Choice(["auto", "cycles", "cpu-time", "time"]), default="auto"
)
_SECONDS = click.option(
    "--seconds",
    type=click.FloatRange(0, 3600),
    default=2,
    callback=_a_number,
    help="Per set and operation.",
)
_THREADS = click.option(
    "--threads", type=click.IntRange(1), default=1, help="Compare so many with one."
)
_OUT = click.option("--out", type=HomePath(file_okay=False), help="A new folder.")
_TURNS = click.option("--turns", type=click.IntRange(1), default=30, help="Batches for each side.")
_SET = click.option("--set", "settings", multiple=True, help="A provider setting, as KEY=VALUE.")


@click.group(
    "bench",
    invoke_without_command=True,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@_SETS
@_list("--schemes", "*", "Schemes for Fig. 5, likewise. Empty for none.")
@_SECONDS
@_CLOCK
@click.option("--portable/--no-portable", default=True, help="Time liboqs's portable code too.")
@_THREADS
@_AGAINST
@_OUT
def command(
    sets: str, schemes: str, seconds: float, clock: str, portable: bool, threads: int,
    against: Path | None, out: Path | None,
) -> None:  # fmt: skip
    """Time key generation, signing and verifying against stock liboqs, interleaved."""
    context = click.get_current_context()
    locate().complete()
    if part := context.invoked_subcommand:
        if {*map(context.get_parameter_source, context.params)} != {ParameterSource.DEFAULT}:
            raise click.UsageError(f"put the options of {part} after its name")
        return
    folder = output.new_folder(out, "primitives")
    chosen = list(_sets(sets))
    facts = {name: trial.facts for name, trial in output.choose(schemes).items()}
    library = sampler.build_portable_liboqs() if portable else None
    request = sampler.Request(chosen, list(facts), seconds, clock, library, against, threads)
    data = sampler.measure(request, _announce)
    output.publish(data, tables.tables(data), folder, facts)


@command.command()
@_list("--sets", "*", "Sets of FIPS 205: names or globs, with commas.")
@_SECONDS
@_CLOCK
@_THREADS
@_OUT
def slhdsa(sets: str, seconds: float, clock: str, threads: int, out: Path | None) -> None:
    """Time SLH-DSA against liboqs's SPHINCS+ and OpenSSL's own."""
    folder = output.new_folder(out, "slhdsa")
    flags = [f"--threads={threads}"] if threads > 1 else []
    if not (names := output.choose_among(sets, hash_based.SLHDSA_SETS)):
        raise CrosstlsError("--sets names no SLH-DSA set")
    jobs = [(name, seconds, [*flags, "slhdsa", name]) for name in names]
    data = sampler.collect(jobs, clock, _announce)
    output.publish(data, hash_based.slhdsa(data), folder)


@command.command()
@click.argument("sets", nargs=-1)
@_SECONDS
@_CLOCK
@_OUT
def stateful(sets: tuple[str, ...], seconds: float, clock: str, out: Path | None) -> None:
    """Time LMS and XMSS against liboqs. SETS have liboqs's names, such as XMSS-SHA2_10_256."""
    folder = output.new_folder(out, "stateful")
    data = sampler.collect([("LMS and XMSS", seconds, ["stateful", "--", *sets])], clock, _announce)
    output.publish(data, hash_based.stateful(data), folder)


@command.command()
@_SECONDS
@_CLOCK
@_OUT
def k2sn(seconds: float, clock: str, out: Path | None) -> None:
    """Time K2SN-MSS against XMSS with SHA-512."""
    folder = output.new_folder(out, "k2sn")
    data = sampler.collect([("K2SN-MSS", seconds, ["k2sn"])], clock, _announce)
    output.publish(data, hash_based.k2sn(data), folder)


@command.command()
@click.argument("schemes", nargs=-1, required=True)
@_SECONDS
@_CLOCK
def versus(schemes: tuple[str, ...], seconds: float, clock: str) -> None:
    """Time any schemes against the first. Each is 'NAME[@PROVIDER] [PKEYOPT:VALUE ...]'."""
    data = sampler.collect([("", seconds, ["schemes", "--", *schemes])], clock, lambda _: None)
    output.show(data, [tables.versus(data, schemes)])


@command.command()
@_SETS
@_TURNS
@_SET
@_AGAINST
def engines(sets: str, turns: int, settings: tuple[str, ...], against: Path | None) -> None:
    """Compare handshake rates with `engine = liboqs`, or with another build."""
    chosen = {name: trial for name, trial in _sets(sets).items() if trial.facts.signs_handshakes}
    if not chosen:
        raise CrosstlsError("the signatures of these sets are too long for a handshake")
    baseline = rates.provider(module=str(against)) if against else rates.provider(engine="liboqs")
    subject = rates.provider(**_settings(settings))
    rates.compare_engines(chosen, subject, baseline, "against" if against else "liboqs", turns)


@command.command()
@_TURNS
def classical(turns: int) -> None:
    """Measure what loading the provider costs classical handshakes."""
    rates.compare_classical(output.choose("Ed25519,ECDSA-P256"), turns)


@command.command()
@click.option("--handshakes", type=click.IntRange(1), default=20000, help="After a warm-up.")
@click.option("--reloads", type=click.IntRange(0, soak.STEPS), default=0, help="Under load.")
@_SET
def nginx(handshakes: int, reloads: int, settings: tuple[str, ...]) -> None:
    """Load nginx, watch its memory, and fail if a salt repeats."""
    soak.load_nginx(rates.provider(**_settings(settings)), handshakes, reloads)


def _announce(text: str) -> None:
    click.echo(text, err=True)


def _sets(spellings: str) -> dict[str, Trial]:
    if not (chosen := output.choose(spellings)):
        raise CrosstlsError("--sets names no CROSS set")
    if others := [name for name in chosen if not name.startswith("CROSS")]:
        raise CrosstlsError(f"no such parameter set: {', '.join(others)}")
    return chosen


def _settings(typed: tuple[str, ...]) -> dict[str, str]:
    parts = [[part.strip() for part in each.partition("=")] for each in typed]
    if not all(key.isidentifier() and value for key, _, value in parts):
        raise CrosstlsError("--set takes KEY=VALUE, such as precompute=8")
    settings = {key: value for key, _, value in parts}
    with open_catalogs({"--set": rates.provider(**settings)}):  # It refuses an unknown setting.
        return settings
