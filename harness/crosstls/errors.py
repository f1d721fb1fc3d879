"""The errors that a user sees."""


class CrosstlsError(Exception):
    """A fault that the user can fix. The command line prints its text without a traceback."""
