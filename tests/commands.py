"""How every test runs a command to its end. Options are those of `subprocess.run`."""

import shutil
import subprocess

import pytest


def try_tool(*command, text=True, merged=False, **options):
    """The finished process, whatever its status. With `merged`, stdout has stderr's lines too."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merged else subprocess.PIPE,
        text=text,
        errors="replace" if text else None,
        check=False,
        **options,
    )


def run_tool(*command, status=0, **options):
    """What the command printed. Any other exit status fails the test, and shows all its output."""
    done = try_tool(*command, **options)
    assert done.returncode == status, f"{done.stdout}\n{done.stderr or ''}"
    return done.stdout


def require(*programs):
    for program in programs:
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")
