"""Whose code runs the standards: ours by default, and OpenSSL's where a plan asks."""

import pytest

from crosstls.plan.sampling import Stack
from harness.plans import measured

pytestmark = pytest.mark.usefixtures("namespaces")


@pytest.mark.parametrize(
    ("plan", "provider"),
    [
        ("", "cross"),
        ('accelerate = "none"', "default"),
        ('accelerate = "all"\nstacks.own.cross.accelerate = "ML-KEM"', "default"),
        ('accelerate = "none"\nstacks.own.cross.accelerate = "ML-DSA"', "cross"),
    ],
)
def test_a_stack_overrides_its_plan_and_the_plan_the_default(plan, provider):
    (result,) = measured(f'algorithms = "ML-DSA-44"\n{plan}')
    assert {result.signed_by, *result.verified_by} == {provider}


def test_a_module_named_by_its_path_gets_no_setting_that_it_may_refuse():
    stack = Stack(providers={"cross": {"module": "older/cross.so"}})
    assert stack.accelerated("all") == stack
