"""The earlier name of `crosstls bench`."""
