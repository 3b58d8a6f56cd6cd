"""Computes an opening book: python -m benchmarks.opening_book connect-four|gomoku [FILE]

A book holds the slow positions that `perfect` can meet: in Gomoku as Black, and in Connect Four
with either colour. There it also has every position of a few stones, with its length. All limits
are in steps, so each run writes the same file.
"""

import sys
import time
from pathlib import Path

from gomoku_fast._engine.book import FOLDER, HEADING, board_after
from gomoku_fast._game.notation import cell_name
from gomoku_fast._game.position import position_of
from gomoku_fast._game.rules import READY_BOARDS, Rules
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.solver import Solver

ALWAYS_SLOW = 5  # stones; up to here a position of Connect Four goes in the book without a trial
QUICK_STEPS = 5_000_000  # about a second of that trial
COMPLETE = 4  # stones; up to here the book of Connect Four has every position
SLOW_PART = 100_000  # steps of the proof of Gomoku; on its own such a part takes several times more
ENTRY_BYTES, KEY_BYTES = 176, slice(16, 80)  # in the threat prover's table; see table.pxi
MEMORY = 2_500_000_000


class Book:
    """The proofs so far. They share one table, so most take little time."""

    def __init__(self, name):
        self.rules = Rules(**READY_BOARDS[name])
        self.solver = Solver(Control(memory=MEMORY))
        self.moves, self.proofs, self.met = {}, {}, set()

    def word(self, move):
        """A move as the book has it."""
        return str(move[1] + 1) if self.rules.gravity else cell_name(*move)

    def key_of(self, moves):
        """The same for a position and its mirror images."""
        return position_of(board_after(moves, self.rules)).canonical()

    def continuations(self, moves):
        """The unfinished games of one move more, with the central columns first."""
        legal = board_after(moves, self.rules).legal_moves()
        legal.sort(key=lambda move: abs(move[1] - (self.rules.cols - 1) / 2))
        longer = (moves + self.word(move) for move in legal)
        return [each for each in longer if not board_after(each, self.rules).is_over]

    def add(self, moves):
        """Prove a position, and give its best move."""
        if (key := self.key_of(moves)) not in self.proofs:
            proof = self.solver.prove(board_after(moves, self.rules))
            self.moves[key] = moves
            self.proofs[key] = proof if self.rules.gravity else proof._replace(length=None)
            print(f"{time.process_time():6.0f} s  {self.line(key)}", file=sys.stderr)
        return self.word(self.proofs[key].move)

    def measure(self, moves):
        """The proof of an early position, with its length: the solver's, or its best move's."""
        board, key = board_after(moves, self.rules), self.key_of(moves)
        if (proof := self.proofs[key]).length is None or len(moves) < COMPLETE:
            if len(moves) == COMPLETE:
                best = self.solver.measure(board, proof)
            else:
                following = map(self.measure, self.continuations(moves))
                best = max(following, key=lambda each: each.worth_to(board.turn))
            self.proofs[key] = proof._replace(length=best.length)
        return self.proofs[key]

    def line(self, key):
        """A position's line in the file."""
        moves, proof = self.moves[key] or "-", self.proofs[key]
        return f"{moves} {proof.result} {self.word(proof.move)} {proof.length or '-'}"

    def follow(self, moves):
        """Add a position if it is slow, and then the same for each reply to its best move."""
        if (key := self.key_of(moves)) not in self.met:
            self.met.add(key)
            if len(moves) <= ALWAYS_SLOW or not is_quick(board_after(moves, self.rules)):
                for reply in self.continuations(moves + self.add(moves)):
                    self.follow(reply)

    def complete(self):
        """Connect Four: the slow positions of both colours, and all early ones with lengths."""
        for moves in ["", *self.continuations("")]:
            self.follow(moves)
        ply = [""]
        for _ in range(COMPLETE):
            ply = [longer for moves in ply for longer in self.continuations(moves)]
            for moves in ply:
                self.add(moves)
        self.measure("")

    def follow_proof(self):
        """Gomoku: prove it, and add the positions of that proof that took much of its work."""
        self.add("")
        table, _ = self.solver.threat_search(board_after("", self.rules)).tables.dump(SLOW_PART)
        entries = (table[at : at + ENTRY_BYTES] for at in range(0, len(table), ENTRY_BYTES))
        slow, games = {int.from_bytes(entry[KEY_BYTES], "little") for entry in entries}, [""]
        for earlier in games:
            board = board_after(moves := earlier + self.add(earlier), self.rules)
            stones = sum(self.bit(move, number % 2) for number, move in enumerate(board.moves))
            for reply in board.legal_moves():
                longer = moves + self.word(reply)
                if stones + self.bit(reply, 1) in slow and self.key_of(longer) not in self.met:
                    self.met.add(self.key_of(longer))
                    games.append(longer)

    def bit(self, move, colour):
        """A stone's part of a key in the threat prover's table."""
        return 1 << 2 * (move[0] * self.rules.cols + move[1]) + colour


def is_quick(board):
    """Whether the solver proves a position quickly, without help from earlier proofs."""
    fresh = Solver(Control())
    return fresh.attempt(lambda: fresh.prove(board), 1, QUICK_STEPS)


def main(name, path=None):
    """Write a book."""
    book = Book(name)
    book.complete() if book.rules.gravity else book.follow_proof()
    text = "\n".join([HEADING, *map(book.line, book.proofs), ""])
    Path(path or FOLDER / f"{name}.txt").write_text(text, "ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
