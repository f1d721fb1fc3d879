import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import click

from accelerator import core, report, simulation, software, synthesis
from accelerator.software import USUAL, Software
from accelerator.tools import HARDWARE, HardwareError, run

SET_TESTS = ("tests/hardware/test_core.py", "tests/hardware/test_secrets.py")

T = TypeVar("T")


def _each(
    verb: str, work: Callable[[Software], T], sets: list[Software], jobs: int
) -> dict[str, T]:
    def announced(one: Software) -> T:
        sys.stderr.write(f"crosstls: {verb} {one.name}\n")
        return work(one)

    with ThreadPoolExecutor(jobs) as pool:
        return dict(zip((one.name for one in sets), pool.map(announced, sets), strict=True))


def _test(one: Software) -> None:
    pytest = (sys.executable, "-m", "pytest", "--quiet", "--exitfirst", "--tb=short", *SET_TESTS)
    run(*pytest, folder=HARDWARE.parent, HARDWARE_SETS=one.name)


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("names", metavar="[SET]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="All 18 sets.")
@click.option("--no-tests", is_flag=True, help="Skip known answers, rejection and secrets.")
@click.option("--no-synthesis", is_flag=True, help="Skip Yosys, which takes most of the time.")
@click.option("--jobs", type=click.IntRange(1), envvar="JOBS", default=1, help="Sets at a time.")
def main(
    names: tuple[str, ...], every: bool, no_tests: bool, no_synthesis: bool, jobs: int
) -> None:
    """Simulate the CROSS accelerator against libcross, test and synthesize it, and print figures.

    The default sets are CROSSrsdp128fast and CROSSrsdpg128balanced.
    """
    if names and every:
        raise click.UsageError("name some sets or give --all, not both")
    try:
        numbers = dict.fromkeys(software.named(name).number for name in names or USUAL)
        sets = software.all_sets() if every else list(map(Software, numbers))
        cycles = _each("simulating", simulation.simulate, sets, jobs)
        if not no_tests:
            _each("testing", _test, sets, jobs)
        click.echo(f"The core agrees with libcross.\n\n{report.cycles(cycles)}\n")
        if not no_synthesis:
            mapped = _each("synthesizing", synthesis.synthesize, sets, jobs)
            click.echo(f"{report.area(cycles, mapped)}\n")
        click.echo("Plug-in schemes for the harness:")
        for one in sets:
            click.echo(f"  {core.build(one)}")
    except HardwareError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main(prog_name="scripts/hardware.sh")
