"""Lists the names that users' programs depend on, in the same way for a release and for today."""

import ast
import csv
import importlib
import inspect
import pkgutil
import re
import subprocess
from importlib import metadata
from pathlib import Path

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


def python_modules():
    """Each module and its `__all__`. The benchmark is pinned as a command, so its parts are not."""
    package = importlib.import_module("crosstls")
    names = [each.name for each in pkgutil.walk_packages(package.__path__, "crosstls.")]
    return {
        name: getattr(importlib.import_module(name), "__all__", [])
        for name in names
        if "._" not in name and not name.startswith("crosstls.primitives.")
    }


def python_names():
    """Every public name that a module defines, as `module:name` or `module:Class.member`.

    Each has its parameters, or None if it is not called.
    """
    package = importlib.import_module("crosstls")
    found = {}
    for each in pkgutil.walk_packages(package.__path__, "crosstls."):
        if "._" not in each.name:
            tree = ast.parse(Path(importlib.import_module(each.name).__file__).read_text())
            for name, node in _definitions(tree):
                members = _definitions(node) if isinstance(node, ast.ClassDef) else ()
                for path in (name, *(f"{name}.{member}" for member, _ in members)):
                    found[f"{each.name}:{path}"] = parameters(f"{each.name}:{path}")
    return found


def _definitions(scope):
    for node in scope.body:
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        assigned = (each for target in filter(None, targets) for each in ast.walk(target))
        names = [getattr(node, "name", "_"), *(getattr(each, "id", "_") for each in assigned)]
        yield from ((name, node) for name in names if not name.startswith("_"))


def parameters(path):
    """Such as `cell *timeout=`: a star marks a keyword, and `=` a default.

    Raises `AttributeError` if there is no such name.
    """
    owner, _, member = path.rpartition(".") if "." in path.partition(":")[2] else (path, "", "")
    thing = pkgutil.resolve_name(owner)
    if member:
        if any(member in inspect.get_annotations(each) for each in thing.__mro__):
            return None
        thing = getattr(thing, member)
    ours = getattr(thing, "__module__", "").startswith("crosstls")
    if not ours or not (inspect.isroutine(thing) or inspect.isclass(thing)):
        return None
    if inspect.isclass(thing) and issubclass(thing, Exception) and "__init__" not in vars(thing):
        return None
    return " ".join(
        "*" * (each.kind is each.KEYWORD_ONLY) + name + "=" * (each.default is not each.empty)
        for name, each in inspect.signature(thing).parameters.items()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    )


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
