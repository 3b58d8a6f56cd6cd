"""Splits a count by its first moves, for the recursion."""

from gomoku_fast._counting.job import Part, replay
from gomoku_fast._game.linked_board import LinkedBoard


def next_cells(board: LinkedBoard) -> list[int]:
    """The legal moves, as the cell numbers that `replay` takes."""
    return [row * board.cols + col for row, col in board.legal_moves()]


def openings(board: LinkedBoard, at_least: int) -> list[Part]:
    """Move sequences such that every game starts with exactly one: `at_least`, if possible."""
    found: list[Part] = [()]
    while len(found) < at_least:
        longer: list[Part] = []
        for opening in found:
            longer += [(*opening, cell) for cell in next_cells(replay(board, opening))] or [opening]
        if len(longer) == len(found):
            break
        found = longer
    return found
