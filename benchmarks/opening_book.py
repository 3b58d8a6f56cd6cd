"""Computes the opening book of Connect Four: python -m benchmarks.opening_book [FILE]

The book holds the slow positions that `perfect` can meet with either colour, and then every
position of a few stones. All limits are in steps, so each run writes the same file.
"""

import sys
import time
from pathlib import Path

from gomoku_fast._game.position import position_of
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.solver import Solver
from gomoku_fast.players._book import HEADING, PATH, RULES, board_after

ALWAYS_SLOW = 5  # stones; up to here a position goes in the book without a trial
QUICK_STEPS = 5_000_000  # about a second
COMPLETE = 4  # stones; up to here the book has every position
MEMORY = 2_500_000_000


class Book:
    """The lines so far. All proofs share one table, so most take little time."""

    def __init__(self):
        self.solver = Solver(board_after(""), Control(memory=MEMORY))
        self.lines, self.met = {}, set()

    def add(self, columns):
        """Prove a position, and give its best column."""
        if (key := key_of(columns)) not in self.lines:
            proof = self.solver.attempt(lambda solver: solver.prove(board_after(columns)))
            self.lines[key] = f"{columns or '-'} {proof.result} {proof.move[1] + 1}"
            print(f"{time.process_time():6.0f} s  {self.lines[key]}", file=sys.stderr)
        return self.lines[key][-1]

    def follow(self, columns):
        """Add a position if it is slow, and then the same for each reply to its best move."""
        if (key := key_of(columns)) not in self.met:
            self.met.add(key)
            if len(columns) <= ALWAYS_SLOW or not is_quick(board_after(columns)):
                for reply in continuations(columns + self.add(columns)):
                    self.follow(reply)


def key_of(columns):
    """The same for a position and its mirror image."""
    return position_of(board_after(columns)).canonical()


def is_quick(board):
    """Whether the solver proves a position quickly, without help from earlier proofs."""
    fresh = Solver(board, Control())
    return fresh.attempt(lambda solver: solver.prove(board), steps=QUICK_STEPS) is not None


def continuations(columns):
    """The unfinished games of one move more."""
    longer = [columns + str(col + 1) for _, col in board_after(columns).legal_moves()]
    ordered = sorted(longer, key=lambda each: abs(int(each[-1]) - (RULES.cols + 1) / 2))
    return [each for each in ordered if not board_after(each).is_over]


def main(path=PATH):
    """Write the book."""
    book, ply = Book(), [""]
    for columns in ["", *continuations("")]:
        book.follow(columns)
    for _ in range(COMPLETE):
        ply = [longer for columns in ply for longer in continuations(columns)]
        for columns in ply:
            book.add(columns)
    Path(path).write_text("\n".join([HEADING, *book.lines.values(), ""]), "ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
