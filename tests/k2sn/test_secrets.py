import shutil

import pytest

from commands import try_tool

LEAK_FOUND = 99


@pytest.mark.slow
def test_secrets_steer_no_branch_or_address(build_dir, tool_env, library):
    program = build_dir / "bin/k2sn-test-secrets"
    if not (program.exists() and shutil.which("valgrind")):
        pytest.skip("Valgrind is not installed")

    def run(*arguments):
        options = "-q", f"--error-exitcode={LEAK_FOUND}", "--exit-on-first-error=yes"
        command = "valgrind", *options, program, *arguments
        return try_tool(*command, env=tool_env)

    clean = run()
    assert (clean.returncode, clean.stdout.split()) == (0, [*library.backends]), clean.stderr
    assert run("leaky").returncode == LEAK_FOUND
