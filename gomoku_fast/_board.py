"""The public board: a thin class over the linked cells."""

import copyreg
import random
from typing import Any, Self

from gomoku_fast._counting.count import count
from gomoku_fast._game.drawing import draw_board, rules_text
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import cell_name, read_moves
from gomoku_fast._runtime.checks import instance
from gomoku_fast._runtime.pickles import unpack_state

_PICKLE_VERSION = 1


class Board(LinkedBoard):
    """A game on `rows` x `cols` cells, won by `in_a_row` stones in a line.

    Board(rows=15, cols=15, in_a_row=5, gravity=False). Row 0 is the bottom row.
    """

    __iter__ = None  # board[row, col] does not make it a sequence

    def play_text(self, text: str) -> None:
        """Play typed moves such as "h8 i9" (menszet): all of them, or none."""
        instance("text", text, str)
        self._play_all(read_moves(text, self.cols, self.gravity))

    def play_random(self, rng: random.Random | None = None) -> tuple[int, int]:
        """Play a uniformly random legal move (randomzet), and return it."""
        if rng is None:
            return self._play_drawn(random.randrange)
        instance("rng", rng, random.Random)
        return self._play_drawn(rng.randrange)

    def count_games(self, method: str = "auto") -> int:
        """The exact number of complete games from here (vervolg). See also `count`."""
        return count(self, method=method).games

    def copy(self) -> Self:
        """An independent board with the same history."""
        twin = LinkedBoard.__new__(type(self))
        twin._copy_from(self)
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __str__(self) -> str:
        """The board as text (drukaf)."""
        return draw_board(self)

    def __repr__(self) -> str:
        moves = " ".join(cell_name(*move) for move in self.moves)
        return f"<{type(self).__name__} {rules_text(self)}: {moves or 'empty'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        rules = (self.rows, self.cols, self.in_a_row, self.gravity)
        state = (_PICKLE_VERSION, rules, self.moves, vars(self))
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: object) -> None:
        rules, moves, attributes = unpack_state(state, "Board", _PICKLE_VERSION, 3)
        LinkedBoard.__init__(self, *rules)
        self._play_all(moves)
        vars(self).update(attributes)
