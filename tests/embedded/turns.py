"""Which builds a test has time for."""

from microcontrollers import BOARDS, GOALS

from engines.exhaustive import usually


def goals_for(board, number):
    """In turn, so that each set meets both builds, and each board does."""
    return usually([GOALS[(number + BOARDS.index(board)) % 2]], GOALS)
