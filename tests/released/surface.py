"""Lists the names that users' programs depend on, in the same way for a release and for today."""

import csv
import re
import subprocess
from importlib import metadata

import click

ENGINES = ("cross", "slhdsa", "stateful")


def commands():
    """For each command, its flags, and each value of a flag that has a choice as FLAG=VALUE."""
    main = metadata.entry_points(group="console_scripts")["crosstls"].load()
    context = click.Context(main)

    def walk(path, command):
        yield path.strip(), _flags(command)
        for name in command.list_commands(context) if isinstance(command, click.Group) else ():
            yield from walk(f"{path} {name}", command.get_command(context, name))

    return dict(walk("", main))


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


def object_names(environment):
    """The provider's algorithms that have an OID, each as all of its names."""
    command = ["openssl", "list", "-signature-algorithms", "-kem-algorithms"]
    listing = subprocess.check_output(command, env=environment, text=True)
    return re.findall(r"{ (.*) } @ cross", listing)


def rows_of(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def header_of(table):
    return list(rows_of(table)[0])
