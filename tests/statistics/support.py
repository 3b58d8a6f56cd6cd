"""Positions, and the yardsticks that the statistics are held against."""

import math
from collections import Counter
from fractions import Fraction

from gomoku_fast import Board

OUTCOMES = {"black": "black_wins", "white": "white_wins", "draw": "draws"}


def position(rows, cols, in_a_row, gravity=False, moves=""):
    board = Board(rows, cols, in_a_row, gravity)
    board.play_text(moves)
    return board


def endings(result):
    """The rows of `by_length` as {(length, outcome): amount}, without the zeros."""
    return {
        (row.length, outcome): getattr(row, field)
        for row in result.by_length
        for outcome, field in OUTCOMES.items()
        if getattr(row, field)
    }


def model_chances(model, known=None):
    """The chance of each (length, outcome) under random play, by walking the naive model."""
    known = {} if known is None else known
    key = frozenset(model.stones.items())
    if key not in known:
        moves, found = model.legal_moves(), Counter()
        for move in moves:
            model.play(*move)
            found.update({end: p / len(moves) for end, p in model_chances(model, known).items()})
            model.undo()
        known[key] = found or {(len(model.stones), model.winner or "draw"): Fraction(1)}
    return known[key]


def assert_fits(simulation, expected):
    """Nothing impossible happened, and every ending is within 4.5 deviations of its chance."""
    seen = endings(simulation)
    assert set(seen) <= set(expected)
    for ending, chance in expected.items():
        deviation = math.sqrt(simulation.games * chance * (1 - chance))
        assert abs(seen.get(ending, 0) - simulation.games * chance) <= 4.5 * deviation + 1, ending
