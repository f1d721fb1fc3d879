"""The lock files meet what pyproject.toml declares, and the build has installed them."""

import re
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def pins(repo, name):
    """The locked versions that apply to this interpreter."""
    text = (repo / "harness/requirements" / name).read_text()
    lines = re.findall(r"^\w.*(?= \\$)", text, re.MULTILINE)
    return {
        each.name: next(iter(each.specifier)).version
        for each in map(Requirement, lines)
        if not each.marker or each.marker.evaluate()
    }


@pytest.fixture
def settings(repo):
    return tomllib.loads((repo / "pyproject.toml").read_text())


def unmet(requirements, versions):
    return [
        str(each)
        for each in map(Requirement, requirements)
        if not (version := versions.get(canonicalize_name(each.name)))
        or version not in each.specifier
    ]


def test_the_run_time_lock_meets_the_dependencies(repo, settings):
    wanted = [*settings["project"]["dependencies"], *settings["build-system"]["requires"]]
    assert unmet(wanted, pins(repo, "run.txt")) == [], "run `make lock`"


def test_both_locks_meet_the_extras_and_the_groups(repo, settings):
    lists = settings["project"]["optional-dependencies"] | settings["dependency-groups"]
    wanted = [requirement for each in lists.values() for requirement in each]
    assert unmet(wanted, pins(repo, "run.txt") | pins(repo, "dev.txt")) == [], "run `make lock`"


def test_the_locked_versions_are_the_installed_ones(repo):
    locked = pins(repo, "run.txt") | pins(repo, "dev.txt")
    assert {name: metadata.version(name) for name in locked} == locked
