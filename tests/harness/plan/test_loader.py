"""Reading plans: as people save them, and with their mistakes."""

import codecs
import re

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.plan import PlanError, built_in_plans, load_plan, override
from crosstls.plan.document import MAX_PLAN_BYTES
from harness.plans import plan_of

PLAN = """\
description = "Zürich"
algorithms = ["Ed25519", "mldsa44"]

[[links]]
delay = ["0ms", "20ms"]

[sampling]
seconds = 3
"""
ED = 'algorithms = ["Ed25519"]\n'
TEN = list(range(1, 11))


@pytest.mark.parametrize(
    "saved",
    [
        PLAN.replace("\n", "\r\n").encode(),
        PLAN.replace("\n", "\r").encode(),
        PLAN.rstrip().encode(),
        PLAN.replace("\n", " \t\n\n  ").encode(),
        PLAN.replace(" ", "\u00a0").encode(),
        f'format = "1"\n{PLAN}'.encode(),
        PLAN.encode("utf-8-sig"),
        PLAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + PLAN.encode("utf-16-be"),
        PLAN.replace('["Ed25519", "mldsa44"]', '"Ed25519, mldsa44"').encode(),
        PLAN.replace('["0ms", "20ms"]', '[0, "0.02 s"]').encode(),
        PLAN.replace("[[links]]", "[links]").encode(),
        PLAN.replace("seconds = 3", 'seconds = "3000 ms"').encode(),
    ],
)
def test_a_plan_means_the_same_however_it_is_saved(tmp_path, saved):
    (tmp_path / "plan.toml").write_bytes(saved)
    plan = load_plan(str(tmp_path / "plan.toml"))
    (sweep,) = plan.sweeps
    assert (plan.description, plan.sampling.seconds) == ("Zürich", 3)
    assert sweep.algorithms == ("Ed25519", "mldsa44")
    assert [link.delay_ms for link in sweep.links] == [0, 20]


def test_an_unknown_encoding_is_not_guessed(tmp_path):
    (tmp_path / "plan.toml").write_bytes(PLAN.encode("cp1252"))
    with pytest.raises(PlanError, match=r"line 1: is not UTF-8; save the file as UTF-8"):
        load_plan(str(tmp_path / "plan.toml"))


@pytest.mark.parametrize(
    ("text", "key", "fix"),
    [
        ('algorithm = ["Ed25519"]', "algorithm", "did you mean algorithms?"),
        ("delays = [0, 2]", "delays", "write delay = ... under [[links]]"),
        ("seconds = 3", "seconds", "it belongs under [sampling]"),
        ("[sampling]\nsecs = 3", "sampling.secs", "did you mean seconds?"),
        ("[sampling]\nseconds = 0", "sampling.seconds", "greater than 0"),
        ("[sampling]\nseconds = nan", "sampling.seconds", "finite"),
        ('[sampling]\nseconds = "soon"', "sampling.seconds", 'write it like "10s"'),
        ('[sampling]\ngroups = ["x25519"]', "sampling.groups", "move it to the top"),
        ('[[links]]\ngroups = ["x25519"]', "links.groups", "move it to the top"),
        ("[[links]]\ndealy = 2", "links: dealy", "did you mean delay?"),
        (f"[[links]]\ndelay = {'9' * 400}", "links: delay", "finite"),
        ('links = ["cty"]', "links", "did you mean city?"),
        ("links = [0, 2]", "links", '{ delay = "20ms" }'),
        ("links = []", "links", "give a value or remove the key"),
        ("clients = 300", "clients", "less than or equal to 256"),
        ("clients = 1.5", "clients", "whole number"),
        ('mutual = "perhaps"', "mutual", "true or false"),
        ('compression = "gzip"', "compression", "'zlib', 'brotli' or 'zstd'"),
        ("format = 2", "format", "upgrade crosstls"),
        ("sweeps = []", "sweeps", "[[sweeps]]"),
        ("[[sweeps]]\n[[sweeps]]\nclinets = 3", "sweeps[2].clinets", "did you mean clients"),
        ("depth = 1\n[[sweeps]]\nclients = 3", "depth", "greater than or equal to 2"),
        ('[stacks."a b"]', "stacks.a b", "a character that openssl.cnf does not take"),
        ('[stacks.a]\ncross = { engine = "a\\nb" }', "stacks.a.cross.engine", "a character"),
        ("[[links]]\ndelay = 20ms", "is not valid TOML", "line 2, column 11) in `delay = 20ms`"),
        ("algorithms = [\u201cEd25519\u201d]", "is not valid TOML", "straight quotes"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_fix(text, key, fix):
    with pytest.raises(PlanError, match=rf"plan\.toml: {re.escape(key)}: .*{re.escape(fix)}"):
        plan_of(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("#" * MAX_PLAN_BYTES + "\n", "larger than 1 MiB"),
        ("[[sweeps]]\n" * 1001, "the limit is 1,000"),
        (f"links = [{{ delay = {list(range(1001))} }}]", "the limit is 1000"),
        (
            f"links = [{{ delay = {TEN}, loss = {TEN}, initial_window = {TEN} }}]\n"
            + "[[sweeps]]\n" * 1000,
            "has 21,000 cells or more, and the limit is 20,000",
        ),
        ("depth = " + "[" * 5000, "too deeply"),
    ],
    ids=["bytes", "sweeps", "links", "cells", "nesting"],
)
def test_a_plan_past_a_limit_is_refused(text, limit):
    with pytest.raises(PlanError, match=limit):
        plan_of(text)


def test_a_plan_that_does_not_exist_gets_the_nearest_built_in_one():
    with pytest.raises(CrosstlsError, match=r"neither a plan file nor.*did you mean paper"):
        load_plan("papr")


@pytest.mark.parametrize("name", built_in_plans())
def test_a_built_in_plan_has_a_version_and_a_description(name):
    assert load_plan(name).description
    assert "\nformat = 1\n" in "\n" + built_in_plans()[name].read_text()


def test_sweeps_inherit_what_they_do_not_set():
    plan = plan_of(f'{ED}clients = 4\n[[sweeps]]\nclients = 8\n[[sweeps]]\nca = "a"\nleaf = "b"')
    found = [(sweep.algorithms, sweep.ca, sweep.clients) for sweep in plan.sweeps]
    assert found == [(("Ed25519",), (), (8,)), ((), ("a",), (4,))]


def test_a_module_is_found_from_the_plan(tmp_path):
    (tmp_path / "plan.toml").write_text('[stacks.mine]\nnew = { module = "lib/new.so" }')
    stacks = load_plan(str(tmp_path / "plan.toml")).stacks
    assert stacks == {"mine": {"new": {"module": str(tmp_path / "lib/new.so")}}}


def test_an_option_changes_one_property_of_every_link():
    plan = override(plan_of('links = "city, lossy-mobile"'), "delay", ["20ms", "30"], "--delays")
    found = [(link.name, link.delay_ms, link.loss_percent) for link in plan.sweeps[0].links]
    assert found == [
        ("city", 20, 0),
        ("city", 30, 0),
        ("lossy-mobile", 20, 2),
        ("lossy-mobile", 30, 2),
    ]


@pytest.mark.parametrize(
    ("key", "value"), [("delay", ["-1"]), ("mtu", ["10"]), ("seconds", "x"), ("clients", ["0"])]
)
def test_an_error_in_an_option_names_the_option(key, value):
    with pytest.raises(PlanError, match=r"^--option: "):
        override(plan_of(ED), key, value, "--option")
