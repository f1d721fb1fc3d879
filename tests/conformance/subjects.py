"""The engines of the build, and what each says of itself in tests/conformance.toml of its folder.

That file and each of its keys may be left out:

    shapes        One set of each compiled shape. Default: every listed set
    quick         Those that the slower back ends, checkers and emulators take. Default: `shapes`
    keys          If making these keys runs all the code of a back end, then Valgrind does only
                  that on the slower ones
    every_byte    Sets in whose signatures or ciphertexts every byte is changed
    stack_bytes   The most stack of any call. Default: 64 KiB
    heap_bytes    The most heap of a key and a call. Default: 1 MiB
    public_stack  True if calls leave public values on the stack. Only the secrets that the suite
                  knows are then searched for, and the engine's own tests must cover the rest
    tasks         True if it uses `parallel_for`
"""

import functools
import json
import tomllib

import pytest

from engines.builds import Engine, engine_folders, in_parallel
from engines.exhaustive import usually

SETTINGS = {
    "shapes",
    "quick",
    "keys",
    "every_byte",
    "stack_bytes",
    "heap_bytes",
    "public_stack",
    "tasks",
}


def describe(build, *names):
    lines = build.run("conformance", "describe", "-", *names).splitlines()
    return [each for each in map(json.loads, lines) if each["engine"] == build.engine]


def run(build, command, setting, sets, **options):
    """The lines that a command of main.c prints, split into words."""
    printed = build.run("conformance", command, setting, *sets, **options).decode()
    return [line.split() for line in printed.splitlines()]


class Subject:
    def __init__(self, name):
        self.name = name
        self.data = engine_folders()[name] / "tests"
        self.builds = Engine(name)
        self.native = self.builds.native()
        file = self.data / "conformance.toml"
        self.settings = tomllib.loads(file.read_text()) if file.exists() else {}
        assert self.settings.keys() <= SETTINGS, file
        self.stack_mode = "public-stack" if self.settings.get("public_stack") else "-"

    @functools.cache  # noqa: B019 (a subject lasts as long as the process)
    def facts(self, name):
        (found,) = describe(self.native, name)
        return found

    @functools.cached_property
    def listed(self):
        return [each["name"] for each in describe(self.native, "all")]

    def backends(self, build=None):
        return describe(build or self.native, self.listed[0])[0]["backends"]

    def every_set(self):
        return list(dict.fromkeys([*self.listed, *self.settings.get("shapes", ())]))

    def every_quick_set(self):
        return self.settings["shapes"] if "quick" in self.settings else self.every_set()

    @property
    def shapes(self):
        return usually(self.settings.get("shapes", self.listed), self.every_set())

    @property
    def quick(self):
        return usually(self.settings.get("quick", self.shapes), self.every_quick_set())

    def on_every_backend(self, command, setting, build=None):
        """Every shape on the fastest, and the quick sets on the others. Gives all the lines."""
        first, *others = self.backends(build)
        runs = [(first, name) for name in (self.quick if build else self.shapes)]
        runs += [(backend, name) for backend in others for name in self.quick]

        def lines(pair):
            return run(build or self.native, command, setting, [pair[1]], backend=pair[0])

        return [line for found in in_parallel(lines, runs) for line in found]


SUBJECTS = {name: Subject(name) for name in engine_folders()}
each_engine = pytest.mark.parametrize("subject", SUBJECTS.values(), ids=SUBJECTS)
