"""Shares of visits, and lists on the command line, as people type them."""

import click
import pytest
from click.testing import CliRunner

from crosstls.base.errors import CrosstlsError
from crosstls.cli._options import as_typed, chosen_plan, plan_options
from crosstls.plan import load_plan
from crosstls.plan.cells import expand
from crosstls.plan.names.known import known_algorithms
from crosstls.plan.shares import read_shares
from crosstls.results.link import LinkProfile


def values_of(*arguments):
    command = click.command()(plan_options(lambda **values: values))
    return CliRunner().invoke(command, arguments, standalone_mode=False).return_value


def typed(*arguments):
    return chosen_plan(values_of(*arguments))


def populations(plan):
    cells = expand(plan, list(known_algorithms()), ["MLKEM512", "X25519MLKEM768"])
    found = list(plan.shares.populations(cells))
    assert {cell for population in found for cell, _ in population} == set(cells)
    return found


@pytest.mark.parametrize(
    "text",
    [
        "60% mobile, 40% city",
        "Mobile 60 %; CITY=40%",
        "60%mobile,40.0% city,0% country,",
        ["60% mobile", "40% city"],
    ],
)
def test_a_mix_as_people_type_it(text):
    links, shares = read_shares("links", text)
    assert [link.name for link in links] == ["mobile", "city"]
    assert shares == {"mobile": 0.6, "city": 0.4}


def test_a_mix_takes_thirds_and_the_plans_own_links():
    office = LinkProfile(name="office", delay_ms=1)
    links, shares = read_shares("links", "33% office, 33% city, 33% country", [office])
    assert (links[0], shares["office"]) == (office, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        ("--links", "60% mobile, 60% city", "add up to 120%"),
        ("--links", "60% mobile, city", "one share and one value"),
        ("--links", "60% mobile 40% city", "one share and one value"),
        ("--links", "140% mobile, -40% city", "one share and one value"),
        ("--links", "33,3% mobile, 66,7% city", "one share and one value"),
        ("--links", "50% city, 50% City", "named twice"),
        ("--links", "100% mobil", "did you mean mobile"),
        ("--response", "50% 1kB, 50% 1000", "named twice"),
        ("--response", "50% 1,5MB, 50% 1kB", "one share and one value"),
        ("--response", "100% large", "cannot read 'large'"),
        ("--resumption", "140%", "add up to 140%"),
        ("--resumption", "20%,40%", "one share and one value"),
    ],
)
def test_bad_shares_name_their_fault(option, text, cause):
    with pytest.raises(CrosstlsError, match=f"^{option}: .*{cause}"):
        typed(option, text)


def test_links_pages_and_resumption_multiply():
    shares = ("--response", "20kB 80%, 20% 0.5 MB", "--resumption", "25%")
    (population,) = populations(typed("web", "--algs", "mldsa44", "--compression", "zlib", *shares))
    visits = {(c.link.name, c.response, c.resumption, c.compression): s for c, s in population}
    assert (len(visits), sum(visits.values())) == (8, pytest.approx(1))
    assert visits["city", 500_000, True, "none"] == pytest.approx(0.4 * 0.2 * 0.25)
    assert next(iter(visits)) == ("mobile", 20_000, False, "zlib")


@pytest.mark.parametrize(("share", "resumed"), [("0%", False), ("100%", True)])
def test_all_or_none_resume(share, resumed):
    (((cell, weight),),) = populations(
        typed("--algs", "mldsa44", "--delays", "5", "--resumption", share)
    )
    assert (cell.resumption, weight) == (resumed, 1)


def test_a_list_of_link_properties_makes_a_mix_for_each():
    found = populations(typed("web", "--algs", "mldsa44", "--initial-window", "10,20"))
    assert [[(c.link.name, c.link.initial_window) for c, _ in each] for each in found] == [
        [("mobile", 10), ("city", 10)],
        [("mobile", 20), ("city", 20)],
    ]


def test_delays_or_plain_links_replace_a_plans_mix():
    for options in (("--delays", "0,25"), ("--links", "mobile,country")):
        plan = typed("web", "--algs", "mldsa44", *options)
        assert (bool(plan.shares), len(populations(plan))) == (False, 2)


def test_a_sweep_has_no_shares_of_its_own(tmp_path):
    path = tmp_path / "plan.toml"
    path.write_text('algorithms = "ecdsa"\nresumption = "40%"\n[[sweeps]]\nresumption = true\n')
    with pytest.raises(CrosstlsError, match=r"sweeps\[1\].resumption: shares hold for every sweep"):
        load_plan(str(path))


@pytest.mark.parametrize(
    ("option", "text"),
    [
        *(("--response", each) for each in ("1,5MB", "2,5 kB", "1,500kB", "0,5MB", "0,25MB")),
        *(("--response", each) for each in ("1,500", "50,000", "1kB,2,5MB", "0,1,5MB")),
        ("--padding", "1,5KiB"),
        ("--delays", "1,5ms"),
        ("--delays", "0,5 s"),
        ("--loss", "0,5%"),
    ],
)
def test_a_comma_that_may_be_in_a_number_is_refused(option, text):
    with pytest.raises(click.BadParameter, match=r"one value or two|thousands"):
        typed(option, text)


@pytest.mark.parametrize(
    ("option", "text", "count"),
    [
        ("--response", "1kB,5MB", 2),
        ("--response", "0,50kB", 2),
        ("--response", "500, 4kB", 2),
        ("--response", "1.5MB", 1),
        ("--padding", "100,200", 2),
        ("--delays", "2,120", 2),
        ("--delays", "0,20ms", 2),
        ("--delays", "10,20,50ms", 3),
        ("--loss", "0%,0.5%", 2),
    ],
)
def test_a_list_that_can_mean_nothing_else_is_read(option, text, count):
    assert len(populations(typed("--algs", "ecdsa", "--delays", "1", option, text))) == count


def test_options_are_written_back_as_they_were_typed():
    values = values_of("--links", "60% mobile, 40% city", "--capture", "--min-handshakes", "9")
    assert values_of(*as_typed(values)) == values
