"""The errors that a user sees."""


class CrosstlsError(Exception):
    """A fault that the user can fix. The command line prints its text without a traceback."""


class ProbeError(CrosstlsError):
    """A client or server did not do its job. In a run, that fails one cell and the rest go on."""
