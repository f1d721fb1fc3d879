"""Which base the image gets. A mock stands in for Docker, so that nothing is pulled."""

import os

import pytest

from commands import run_tool

MOCK_DOCKER = """#!/bin/sh
case "$1 $2" in
"image inspect") [ "$3" = "$PRESENT" ] ;;
"pull --quiet") [ "$PULLS" = yes ] ;;
*) echo "$1" >>"$CALLS" ;;
esac
"""


@pytest.mark.parametrize(
    ("settings", "base", "calls"),
    [
        ({"CROSSTLS_BASE_IMAGE": "mine:1"}, "mine:1", []),
        ({"PRESENT": "crosstls-base:13", "PULLS": "yes"}, "crosstls-base:13", []),
        ({"PULLS": "yes"}, "debian:13-slim", []),
        ({}, "crosstls-base:13", ["mmdebstrap", "import"]),
    ],
)
def test_the_base_is_named_found_pulled_or_made(repo, tmp_path, settings, base, calls):
    if calls and not os.access("/usr/share/keyrings/debian-archive-keyring.gpg", os.R_OK):
        pytest.skip("making a base image needs Debian's archive keyring")
    mocks = {"docker": MOCK_DOCKER, "mmdebstrap": '#!/bin/sh\necho mmdebstrap >>"$CALLS"\n'}
    for name, text in mocks.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    log = tmp_path / "calls"
    log.touch()
    environment = {"PATH": f"{tmp_path}:{os.defpath}", "HOME": str(tmp_path), "CALLS": str(log)}
    script = repo / "docker/base-image.sh"
    assert run_tool(script, env=environment | settings) == base + "\n"
    assert log.read_text().split() == calls
