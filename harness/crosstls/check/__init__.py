"""Hold a run to budgets."""
