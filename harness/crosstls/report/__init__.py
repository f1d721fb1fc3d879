"""Statistics, tables, figures and the report page: a function of result files alone."""
