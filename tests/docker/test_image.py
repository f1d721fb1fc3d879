"""Where the image's programs come from."""

import os

import pytest

from commands import run_tool, try_tool

# The build that adds the host's programs is the one whose context is a temporary folder.
MOCK_DOCKER = """#!/bin/sh
case "$*" in
build*"--target runtime"*) ;;
build*--file*) echo compiled >>"$CALLS" ;;
build*) echo copied >>"$CALLS"; [ -z "$FOREIGN" ] ;;
esac
"""


@pytest.mark.parametrize(
    ("settings", "calls"),
    [
        ({}, ["copied"]),
        ({"FOREIGN": "yes"}, ["copied", "compiled"]),
        ({"CROSSTLS_BUILD": "/no/such"}, ["compiled"]),
    ],
)
def test_it_compiles_only_if_the_hosts_build_is_of_no_use(
    repo, build_dir, tmp_path, settings, calls
):
    (tmp_path / "docker").write_text(MOCK_DOCKER)
    (tmp_path / "docker").chmod(0o755)
    environment = {
        "PATH": f"{tmp_path}:{os.defpath}",
        "HOME": str(tmp_path),
        "CALLS": str(tmp_path / "calls"),
        "CROSSTLS_BUILD": str(build_dir),
    }
    run_tool(repo / "docker/image.sh", env=environment | settings)
    assert (tmp_path / "calls").read_text().split() == calls


@pytest.mark.slow
def test_the_check_finds_a_program_that_cannot_load(image):
    script = "role check && rm /usr/lib/*/libcurl.so* && echo removed && role check"
    command = ["docker", "run", "--rm", "--network=none", image, "bash", "-c", script]
    done = try_tool(*command)
    assert done.returncode != 0
    assert done.stdout.split()[:2] == ["removed", "libcurl.so.4"]
