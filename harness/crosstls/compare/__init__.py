"""Set a run beside another run, or beside a CSV file in the format of the paper's authors."""
