"""`crosstls doctor` on the user's own openssl.cnf."""

import itertools

import pytest

from crosstls.run.doctor import examine

GOOD = (
    "openssl_conf = init\n[init]\nproviders = list\n[list]\ndefault = on\ncross = ours\n"
    "[on]\nactivate = 1\n[ours]\nactivate = 1\n"
)


@pytest.fixture
def finding(tmp_path, monkeypatch):
    def finding(text):
        own = tmp_path / "my openssl.cnf"
        if text is not None:
            own.write_text(text)
        monkeypatch.setenv("OPENSSL_CONF", str(own))
        built, users = itertools.islice((each for each in examine() if each.topic == "config"), 2)
        assert built.verdict == "ok" and str(own) in users.text
        return users

    return finding


@pytest.mark.parametrize(
    ("text", "verdict", "words"),
    [
        (GOOD, "ok", "the provider loads"),
        (GOOD + "tls_algorithms = default", "FAIL", "for the section [default]; write `usual`"),
        (GOOD + "threads = 0", "FAIL", "threads = 0: give a whole number"),
        (GOOD + "module = /absent/cross.so", "FAIL", "there is no /absent/cross.so"),
        (GOOD.removesuffix("activate = 1\n"), "FAIL", "[ours] lacks `activate = 1`"),
        (GOOD.replace("[ours]", "[ourz]"), "FAIL", "there is no section [ours]"),
        (GOOD.replace("providers =", "provders ="), "FAIL", "no list of `providers` in [init]"),
        ("[req]\n" + GOOD, "FAIL", "`openssl_conf` is not set before the first section"),
        (GOOD + "threads 2", "FAIL", "syntax error on line 11"),
        (None, "FAIL", "there is no such file"),
        (GOOD + "thread = 2", "note", 'ignoring the unknown setting "thread"'),
        (GOOD.replace("default = on\n", ""), "note", "the default provider is not active"),
        ("[req]", "note", "does not load"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_it_says_why_the_provider_does_not_load(finding, text, verdict, words):
    found = finding(text)
    assert found.verdict == verdict and words in found.text, found


def test_it_follows_includes(finding, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/cross.cnf").write_bytes(b"[ours]\r\ntls_algorithms = default # as before\r\n")
    assert "write `usual`" in finding(f"{GOOD}.include {tmp_path}/more\n").text


PREFER = "[init]\nalg_section = query\n[query]\ndefault_properties = ?provider=cross\n"


@pytest.mark.parametrize(
    ("text", "verdict", "words"),
    [
        (GOOD + PREFER, "ok", ", OpenSSL serves ML-DSA, ML-KEM, X25519"),
        (GOOD + "accelerate = ML-KEM\n" + PREFER, "ok", "serves ML-KEM and OpenSSL serves ML-DSA"),
        (GOOD + "accelerate = all\n" + PREFER, "ok", "our provider serves ML-DSA, ML-KEM"),
        (GOOD + "accelerate = all\n", "note", "OpenSSL serves ML-DSA, ML-KEM, X25519; include"),
    ],
    ids=["off", "one", "all", "not preferred"],
)
def test_it_says_who_serves_the_standards(tmp_path, monkeypatch, text, verdict, words):
    (tmp_path / "openssl.cnf").write_text(text)
    monkeypatch.setenv("OPENSSL_CONF", str(tmp_path / "openssl.cnf"))
    built, users = itertools.islice((each for each in examine() if each.topic == "accelerate"), 2)
    assert "our provider serves ML-DSA, ML-KEM" in built.text
    assert users.verdict == verdict and words in users.text, users
