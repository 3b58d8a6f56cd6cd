"""Computes the opening book of Connect Four: python -m benchmarks.opening_book [FILE]

The book holds the slow positions that `perfect` can meet with either colour, and then every
position of a few stones, with its length. All limits are in steps, so each run writes the same
file.
"""

import sys
import time
from pathlib import Path

from gomoku_fast._engine.book import HEADING, PATH, RULES, board_after
from gomoku_fast._game.position import position_of
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.solver import Solver

ALWAYS_SLOW = 5  # stones; up to here a position goes in the book without a trial
QUICK_STEPS = 5_000_000  # about a second
COMPLETE = 4  # stones; up to here the book has every position
MEMORY = 2_500_000_000


class Book:
    """The proofs so far. They share one table, so most take little time."""

    def __init__(self):
        self.solver = Solver(Control(memory=MEMORY))
        self.columns, self.proofs, self.met = {}, {}, set()

    def add(self, columns):
        """Prove a position, and give its best column."""
        if (key := key_of(columns)) not in self.proofs:
            self.columns[key], self.proofs[key] = columns, self.solver.prove(board_after(columns))
            print(f"{time.process_time():6.0f} s  {self.line(key)}", file=sys.stderr)
        return str(self.proofs[key].move[1] + 1)

    def measure(self, columns):
        """The proof of an early position, with its length: the solver's, or its best move's."""
        board, key = board_after(columns), key_of(columns)
        if (proof := self.proofs[key]).length is None or len(columns) < COMPLETE:
            if len(columns) == COMPLETE:
                best = self.solver.measure(board, proof)
            else:
                following = map(self.measure, continuations(columns))
                best = max(following, key=lambda each: each.worth_to(board.turn))
            self.proofs[key] = proof._replace(length=best.length)
        return self.proofs[key]

    def line(self, key):
        """A position's line in the file."""
        proof = self.proofs[key]
        return (
            f"{self.columns[key] or '-'} {proof.result} {proof.move[1] + 1} {proof.length or '-'}"
        )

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
    fresh = Solver(Control())
    return fresh.attempt(lambda: fresh.prove(board), 1, QUICK_STEPS)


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
    book.measure("")
    Path(path).write_text("\n".join([HEADING, *map(book.line, book.proofs), ""]), "ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
