"""Lists the names that users' programs depend on, in the same way for a release and for today."""

import csv
import re
import subprocess
from importlib import metadata

import click


def commands():
    """For each command, its flags, and each value of a flag that has a choice as FLAG=VALUE."""
    main = metadata.entry_points(group="console_scripts")["crosstls"].load()
    context = click.Context(main)
    found = {name: main.get_command(context, name) for name in main.list_commands(context)}
    return {name: _flags(command) for name, command in ({"": main} | found).items()}


def _flags(command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    flags = [flag for option in options for flag in (*option.opts, *option.secondary_opts)]
    choices = [
        f"{flag}={choice}"
        for option in options
        for flag in option.opts
        for choice in getattr(option.type, "choices", ())
    ]
    return sorted(flags + choices)


def make_targets(checkout):
    command = ["make", "--no-print-directory", "-C", checkout, "help"]
    listing = subprocess.check_output(command, text=True)
    return re.findall(r"^[\w-]+", listing, re.MULTILINE)


def exported_symbols(library):
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", library]
    return subprocess.check_output(command, text=True).split()


def rows_of(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def header_of(table):
    return list(rows_of(table)[0])
