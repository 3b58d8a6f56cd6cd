"""Splits a count by its first moves, for the methods that follow games move by move."""

from abc import abstractmethod
from collections.abc import Callable

from gomoku_fast._counting.job import Job, Part, replay
from gomoku_fast._counting.results import Endings, Tally, add_tallies, tally_endings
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


def count_after(board: LinkedBoard, opening: Part, count: Callable[[LinkedBoard], Tally]) -> Tally:
    """The games from `board` that start with `opening`. `count` gets no finished position."""
    branch = replay(board, opening)
    if branch.winner is not None:
        return [0] * len(opening) + [1]
    return add_tallies([(len(opening), [1] if branch.is_over else count(branch))])


class BranchingJob(Job):
    """A job whose parts are openings, and whose results are tallies from the job's position."""

    @abstractmethod
    def count_position(self, board: LinkedBoard) -> Tally:
        """The tally of an unfinished position."""

    def run(self, part: Part) -> Tally:
        """Count the games that start with one opening."""
        return count_after(self.board, part, self.count_position)

    def combine(self, results: dict[Part, Tally]) -> Endings:
        """Add the openings up."""
        return tally_endings(self.board, add_tallies((0, tally) for tally in results.values()))
