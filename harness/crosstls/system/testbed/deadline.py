"""A time limit for a command and its children, on any host."""


def within(seconds: float) -> list[str]:
    """The words to put before the command. 0 is no limit."""
    return ["timeout", "--signal=KILL", f"{seconds:f}"] if seconds else []
