"""Plans: TOML files that say what to measure."""

from crosstls.plan.loader import built_in_plans, load_plan, override
from crosstls.plan.model import Plan, PlanError, Sweep

__all__ = ["Plan", "PlanError", "Sweep", "built_in_plans", "load_plan", "override"]
