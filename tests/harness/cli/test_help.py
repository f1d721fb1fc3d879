"""The commands that only tell: help, version, completion, algorithms, plans and doctor."""

import itertools
import json
import sys

import pytest
from click.testing import CliRunner

from commands import run_tool
from crosstls.cli import main
from crosstls.plan import load_plan
from crosstls.run.doctor import examine


def crosstls(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_the_version_is_the_projects(repo):
    version = (repo / "engines/VERSION").read_text().strip()
    assert crosstls("--version").output == f"crosstls {version}\n"


@pytest.mark.parametrize("name", ["", *main.list_commands(None)])
def test_help_has_examples(name):
    examples = crosstls(*name.split(), "-h").output.partition("Examples:")[2]
    assert f"crosstls {name}" in examples


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("alg", "algorithms"),
        ("run pape", "paper"),
        ("run --dry", "--dry-run"),
        ("run --algs ed25519,crossrsdpg128b", "ed25519,CROSSrsdpg128balanced"),
    ],
)
def test_bash_completes_commands_plans_options_and_algorithms(tool_env, typed, offered):
    script = (
        'eval "$1"; COMP_WORDS=(crosstls $2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n'
        '_crosstls_completion crosstls; echo "${COMPREPLY[@]}"'
    )
    command = ["bash", "-c", script, "bash", crosstls("completion", "bash").output, typed]
    assert offered in run_tool(*command, env=tool_env).split()


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_their_own_script(shell):
    assert f"_CROSSTLS_COMPLETE={shell}_complete" in crosstls("completion", shell).output


def test_algorithms_are_listed_with_their_sizes():
    listed = json.loads(crosstls("algorithms", "--json", "mldsa44", "cross*p256fast").output)
    keys = ("name", "category", "public_key_bytes", "signature_bytes", "signs_handshakes")
    assert [[each[key] for key in keys] for each in listed] == [
        ["ML-DSA-44", 2, 1312, 2420, True],
        ["CROSSrsdp256fast", 5, 153, 74_590, False],
    ]
    row = crosstls("algorithms", "ed25519").output.splitlines()[-1]
    assert row.split()[:6] == ["Ed25519", "classical", "32", "64", "leaf,", "CA"]


def test_a_printed_plan_is_the_built_in_one(tmp_path):
    (tmp_path / "default.toml").write_text(crosstls("plans", "default").output)
    default = load_plan("default")
    assert load_plan(str(tmp_path / "default.toml")).model_dump() == default.model_dump()
    assert default.description in crosstls("plans").output


@pytest.mark.usefixtures("namespaces")
def test_the_doctor_makes_a_handshake_or_says_what_is_wrong(monkeypatch):
    healthy = crosstls("doctor")
    assert healthy.exit_code == 0 and "verified over a shaped link" in healthy.output
    monkeypatch.setenv("CROSS_BACKEND", "abacus")
    sick = crosstls("doctor")
    assert sick.exit_code == 1
    assert sick.output.splitlines()[-1].startswith("FAIL") and "CROSS_BACKEND" in sick.output


@pytest.mark.parametrize(
    ("first", "second", "query", "verdict"),
    [
        ("default", "cross", "", "the order of providers silently drops it"),
        ("default", "cross", "default_properties = ?provider=cross", "12 sets in TLS"),
        ("cross", "default", "", "12 sets in TLS"),
    ],
)
def test_the_doctor_reads_the_users_order_of_providers(
    first, second, query, verdict, tmp_path, monkeypatch
):
    own = tmp_path / "my openssl.cnf"
    own.write_text(
        "openssl_conf = init\n[init]\nproviders = providers\nalg_section = algorithms\n"
        f"[algorithms]\n{query}\n[providers]\n{first} = on\n{second} = on\n[on]\nactivate = 1\n"
    )
    monkeypatch.setenv("OPENSSL_CONF", str(own))
    built, users = itertools.islice((each for each in examine() if each.topic == "SLH-DSA"), 2)
    assert (built.verdict, built.text[:14]) == ("ok", "12 sets in TLS")
    assert verdict in users.text and str(own) in users.text
    assert (users.verdict == "note") == ("drops" in verdict)


def test_the_overview_has_each_commands_own_summary_without_importing_it():
    script = """
import sys
from crosstls.cli import main
main(["--help"], standalone_mode=False)
assert not [name for name in sys.modules if name.startswith(("crosstls.cli.", "pydantic"))]
"""
    shown = run_tool(sys.executable, "-c", script).partition("Commands:")[2]
    for name in main.list_commands(None):
        summary = main.get_command(None, name).get_short_help_str(40).removesuffix("...")
        assert f"{name} {summary}" in " ".join(shown.split())
