"""s_time verifies when asked to, and offers the groups that it is given."""

import re

import pytest


def s_time(openssl, address, root, *options):
    common = ["-connect", address, "-new", "-time", "1", "-CAfile", root / "root.pem"]
    return openssl("s_time", *common, *options)


def assert_timed(done):
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"(\d+) connections in", done.stdout)[1]) > 0


def assert_refused(done, reason):
    assert done.returncode != 0
    assert reason in done.stderr
    assert "connections in" not in done.stdout


@pytest.fixture
def stranger(issue):
    return issue("--name", "stranger.example")


def test_a_good_chain_is_timed(patched, serve, issue):
    options = ["-verify", "1", "-verify_return_error", "-verify_hostname", "localhost"]
    address = serve(issue(), "-groups", "MLKEM512")
    assert_timed(s_time(patched, address, issue(), *options, "-groups", "MLKEM512"))


@pytest.mark.parametrize(
    "options", [["-verify", "5"], ["-verify_return_error"], ["-verify_hostname", "localhost"]]
)
def test_an_unrelated_root_ends_the_run(patched, serve, issue, stranger, options):
    assert_refused(s_time(patched, serve(issue()), stranger, *options), "verify error:")


def test_stock_openssl_times_an_unrelated_root(stock, serve, issue, stranger):
    assert_timed(s_time(stock, serve(issue()), stranger, "-verify", "5"))


def test_the_depth_counts_intermediates(patched, serve, issue):
    chain = issue("--intermediates", "2")
    assert_refused(s_time(patched, serve(chain), chain, "-verify", "1"), "chain too long")


def test_nothing_is_verified_unless_asked(patched, serve, issue, stranger):
    assert_timed(s_time(patched, serve(issue()), stranger))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["-verify_hostname", "other.example"], "verify error:hostname mismatch"),
        (["-verify_hostname", ""], "cannot use the hostname"),
        (["-groups", "MLKEM521"], 'cannot use the groups "MLKEM521"'),
        (["-groups", "MLKEM768"], "handshake failure"),
    ],
)
def test_each_option_is_enforced(patched, serve, issue, options, reason):
    address = serve(issue(), "-groups", "X25519")
    assert_refused(s_time(patched, address, issue(), *options), reason)


@pytest.mark.parametrize("option", ["-groups", "-verify_return_error", "-verify_hostname"])
def test_stock_openssl_lacks_the_option(stock, option):
    assert_refused(stock("s_time", option), f"Unknown option: {option}")
