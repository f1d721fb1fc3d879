"""The draft's vectors, and oqs-provider's identifiers."""

import base64
import csv
import hashlib
import json
import re
import uuid
from pathlib import Path

import pytest

from commands import run_tool
from composite.model import COMPOSITES, CROSS_HYBRIDS, Composite, Raw, flipped, quick_only
from provider.foreign import IDENTIFIERS


def test_known_answer(plain):
    known = json.loads(Path(__file__).with_name("known_answer.json").read_text())
    case = {field: base64.b64decode(value) for field, value in known["base64"].items()}
    ours = Raw(plain, "MLDSA44-ECDSA-P256-SHA256")
    public = ours.public_of(case["sk"])
    assert hashlib.sha256(public).hexdigest() == known["pk_sha256"]
    assert ours.verifies(public, case["m"], case["sWithContext"], case["ctx"])
    assert not ours.verifies(public, case["m"], case["sWithContext"])


@pytest.mark.parametrize("name", COMPOSITES)
def test_the_drafts_signatures_verify_and_changed_ones_do_not(plain, vectors, tmp_path, name):
    case, ours = vectors[name], Raw(plain, name)
    assert ours.verifies(case["pk"], case["m"], case["s"])
    assert ours.verifies(case["pk"], case["m"], case["sWithContext"], case["ctx"])
    for in_one_half in 100, -10:
        assert not ours.verifies(case["pk"], case["m"], flipped(case["s"], in_one_half))
    (tmp_path / "certificate").write_bytes(case["x5c"])
    assert "OK" in plain("verify -no_check_time -check_ss_sig -trusted certificate certificate")


@pytest.mark.parametrize("name", quick_only(COMPOSITES, COMPOSITES[:4]))
def test_the_drafts_keys_load_and_sign(plain, vectors, tmp_path, name):
    case, ours = vectors[name], Raw(plain, name)
    assert ours.private_info(case["sk"]) == case["sk_pkcs8"]
    assert ours.public_of(case["sk"]) == case["pk"]
    plain("pkey -in key -outform DER -out again")
    assert (tmp_path / "again").read_bytes() == case["sk_pkcs8"]
    signature = ours.sign(case["sk"], case["m"], case["ctx"])
    assert Composite(plain, name).verifies(case["pk"], case["m"], signature, case["ctx"])


@pytest.fixture
def rows(repo):
    table = (repo / "provider/schemes/composite/composite.def").read_text()
    return re.findall(r'^ALGORITHM\((\S+), \d, (.*), (\w+), "(.*)"\)$', table, re.MULTILINE)


def test_hybrids_have_the_identifiers_of_oqs_provider(rows, shared):
    with (shared / "composite/oqs-hybrids.csv").open() as file:
        theirs = {
            (row["name"], f'"{row["oid"]}"', row["tls_code_point"], row["classical_digest"])
            for row in csv.DictReader(file)
            if "mqom" not in row["name"]  # no liboqs that we can build has it
        }
    assert theirs == {
        (name, oid, code_point, words.split()[2].replace("SHA", "SHA-"))
        for name, oid, code_point, words in rows
        if name not in COMPOSITES + CROSS_HYBRIDS
    }


def test_a_hybrids_halves_are_those_in_its_name(rows):
    assert len(rows) == 18 + 17 + 54
    for name, _, _, words in rows[len(COMPOSITES) :]:
        post_quantum, classical = words.replace("ML-DSA-", "mldsa").split()[:2]
        prefix = classical.removesuffix("-PKCS15").replace("-", "").lower()
        assert name == f"{prefix}_{post_quantum}"


def test_cross_hybrids_are_under_the_uuid_that_the_manual_states(plain, repo):
    stated = re.search(r"UUID\s+`(.*?)`", (repo / "docs/formats.md").read_text())[1]
    listed = plain("list -signature-algorithms")
    for name in CROSS_HYBRIDS:
        number = IDENTIFIERS[name.partition("_")[2]][0].split(".")[-3]
        assert f"2.25.{uuid.UUID(stated).int}.{number}, {name} " in listed


def test_the_listed_sizes_fit_the_vectors(tool_env, vectors):
    listed = run_tool("crosstls", "algorithms", "--json", *COMPOSITES, env=tool_env)
    offered = {each["name"]: each for each in json.loads(listed)}
    for name in COMPOSITES:
        case, sizes = vectors[name], offered[name]
        assert sizes["public_key_bytes"] == len(case["pk"])
        assert 0 <= sizes["signature_bytes"] - len(case["s"]) <= 3 * ("ECDSA" in name)
