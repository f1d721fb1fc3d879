"""libcrosstls, through cffi. `crosstls.signatures` and `crosstls.kems` are its public fronts."""
