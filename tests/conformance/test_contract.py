"""The rules of crosstls/engine.h: bad input, changed bits, threads and the choice of back end."""

import os
import shutil
from dataclasses import replace

import pytest

from conformance.subjects import each_engine, run
from engines.builds import in_parallel
from engines.exhaustive import usually

pytestmark = each_engine

NO_BACKEND = "no back end of that name runs on this CPU"


def test_every_rule_on_every_shape(subject):
    in_parallel(lambda name: run(subject.native, "contract", "-", [name]), subject.shapes)


@pytest.mark.slow
def test_every_rule_on_the_other_back_ends(subject):
    sets = usually(subject.quick[:1], subject.quick)
    others = subject.backends()[1:]
    in_parallel(lambda name: run(subject.native, "contract", "-", sets, backend=name), others)


def check_counts(lines, stride):
    assert lines and all(int(changes) >= int(length) / stride for changes, length in lines)


def test_a_changed_bit_is_rejected(subject):
    check_counts(subject.on_every_backend("tampering", 1999), 1999)


@pytest.mark.slow
def test_a_change_anywhere_is_rejected(subject):
    """Nothing that a scheme hashes has fewer than 16 bytes."""
    every_byte = subject.settings.get("every_byte", [])
    first, *others = subject.backends()
    runs = [(first, 1, name) for name in every_byte]
    runs += [(first, 15, name) for name in subject.shapes if name not in every_byte]
    runs += [(it, usually(251, 1), name) for it in others for name in every_byte]

    def check(each):
        backend, stride, name = each
        check_counts(run(subject.native, "tampering", stride, [name], backend=backend), stride)

    in_parallel(check, runs)


def test_threads_share_keys_and_change_no_byte(subject):
    calls = [int(count) for (count,) in subject.on_every_backend("threads", "-")]
    assert calls and (min(calls) > 0 or not subject.settings.get("tasks"))


def test_a_seeded_fuzz_finds_nothing(subject):
    for accepted, refused in run(subject.native, "fuzz", 300, subject.quick):
        assert int(accepted) > 10 and int(refused) > 100


def chosen(build, subject, backend="", **variables):
    (words,) = run(build, "choice", "-", subject.quick[:1], backend=backend, **variables)
    return " ".join(words)


def test_the_back_end_is_chosen_once_by_name(subject):
    backends = subject.backends()
    assert backends[-1] == "portable" and chosen(subject.native, subject) == backends[0]
    assert [chosen(subject.native, subject, name) for name in backends] == backends
    assert chosen(subject.native, subject, "abacus") == NO_BACKEND
    if own := subject.facts(subject.quick[0])["variable"]:
        assert chosen(subject.native, subject, "abacus", **{own: "portable"}) == "portable"
        assert chosen(subject.native, subject, "portable", **{own: "abacus"}) == NO_BACKEND
        assert chosen(subject.native, subject, "portable", **{own: ""}) == "portable"


def test_a_privileged_program_ignores_the_variables(subject, tmp_path):
    if os.geteuid() != 0 or os.statvfs(tmp_path).f_flag & os.ST_NOSUID:
        pytest.skip("making a set-group-ID program needs root, and a file system that allows it")
    copy = replace(subject.native, folder=tmp_path)
    program = copy.path("conformance")
    program.parent.mkdir()
    shutil.copy(subject.native.path("conformance"), program)
    os.chown(program, -1, os.getegid() + 1)
    program.chmod(0o2755)
    own = subject.facts(subject.quick[0])["variable"] or "CROSSTLS_BACKEND"
    assert chosen(copy, subject, "abacus", **{own: "abacus"}) == subject.backends()[0]
