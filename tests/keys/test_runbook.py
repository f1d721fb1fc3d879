"""The manual's runbook, on two machines that share no log."""

from pathlib import Path

from keys import runbook


def test_the_runbook(keys):
    done = keys.openssl.changed(HOME=str(Path.cwd().parent)).execute(
        "bash", "-ec", runbook.script()
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert runbook.VERDICT in done.stdout
