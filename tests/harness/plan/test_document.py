"""Strange plans are refused at once, in one short line."""

import pytest

from crosstls.plan import PlanError
from harness.plans import plan_of


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a." * 20_000 + "a = 1", "over 16 dotted parts"),
        ('"a,=\\"" . ' * 20_000 + "a = 1", "over 16 dotted parts"),
        ("[" + "'#'." * 20_000 + "a]", "over 16 dotted parts"),
        ("description = " + "{a = " * 100 + "1" + "}" * 100, "nests too deeply"),
        ("seed = 0x" + "f" * 5000, "seed: the number is far too large"),
        ("links = [{ mtu = 0b" + "1" * 50_000 + " }]", "mtu: the number is far too large"),
        ("k" * 100_000 + " = 1", "unknown key"),
        ('"a\\nb" = 1', "unknown key"),
        (f'links = "{"x" * 100_000}"', "no profile"),
        ('"' * 500_001, "is not valid TOML"),
        (f"padding = {[1] * 30_000}", "the limit is 20,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_strange_plan_is_refused_briefly(text, message):
    with pytest.raises(PlanError, match=message) as caught:
        plan_of(text)
    assert len(str(caught.value)) < 480 and "\n" not in str(caught.value)


def test_dots_in_text_comments_and_lists_are_no_key():
    dots = "." * 40
    delays = [n + 0.5 for n in range(40)]
    plan = plan_of(
        f'# {dots}\ndescription = """\n{dots}"x""""\nname = \'{dots}\'\nlinks.delay = {delays}'
    )
    assert (plan.description, len(plan.sweeps[0].links)) == (f'{dots}"x"', 40)
