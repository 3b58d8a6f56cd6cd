"""The public board: a thin class over the linked cells."""

from __future__ import annotations

import copyreg
import random
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from gomoku_fast._common.packed import playout_winner
from gomoku_fast._game.drawing import draw_board
from gomoku_fast._game.linked_board import LinkedBoard, cell_array, rules_of, set_up
from gomoku_fast._game.notation import cell_names, may_be_two_columns, read_moves
from gomoku_fast._game.picture import draw_svg, fouls
from gomoku_fast._game.position import Position, position_of, private_board
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import flag, instance
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.pickles import unpack_state

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy import bool_
    from numpy.typing import DTypeLike, NDArray

    from gomoku_fast._engine.evaluation import Candidate

_PICKLE_VERSION = 2  # format 1 had no start position, but the fields of the rules

# The properties that came after 1.0.0. A subclass may have had attributes of these names first.
_LATER_PROPERTIES = ("rules", "rule", "start", "position", "stone_count", "empty_count")


class _Yielding:
    """Reads like a property, until the object is given an attribute of the same name."""

    def __init__(self, inherited: Any) -> None:
        self._inherited = inherited

    def __get__(self, board: object, kind: type | None = None) -> Any:
        return self if board is None else self._inherited.__get__(board)


class Board(LinkedBoard):
    """A game on `rows` x `cols` cells, won by `in_a_row` stones in a line.

    Board(rows=15, cols=15, in_a_row=5, gravity=False, rule="freestyle"). It is a start position
    and a stack of moves. Row 0 is the bottom row.
    """

    __iter__ = None  # board[row, col] does not make it a sequence

    def __init_subclass__(cls, **options: Any) -> None:
        """Let a subclass set those names. So the library never reads them on a caller's board."""
        super().__init_subclass__(**options)
        for name in _LATER_PROPERTIES:
            if getattr(cls, name) is getattr(Board, name):
                setattr(cls, name, _Yielding(getattr(Board, name)))

    @classmethod
    def from_position(cls, position: Position) -> Self:
        """A board that starts at `position`: it has no moves yet, and undo stops there."""
        instance("position", position, Position)
        return set_up(LinkedBoard.__new__(cls), position)

    @property
    def position(self) -> Position:
        """The rules, the stones and the turn as they are now, frozen."""
        return position_of(self)

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return position_of(self, 0)

    def play_text(self, text: str) -> None:
        """Play typed moves such as "h8 i9" (menszet): all of them, or none."""
        instance("text", text, str)
        rules = rules_of(self)
        if as_columns := may_be_two_columns(text, rules):
            with suppress(IllegalMove):  # a row and a column come first
                return self._play_all(read_moves(text, rules))
        self._play_all(read_moves(text, rules, as_columns))

    def play_random(self, rng: random.Random | None = None) -> tuple[int, int]:
        """Play a uniformly random legal move (randomzet), and return it."""
        if rng is not None:
            instance("rng", rng, random.Random)
        return LinkedBoard._random_move(self, (rng or random).randrange, True)

    def playout(self, rng: random.Random | None = None) -> Stone | None:
        """The winner of one random game from here, or None for a draw. The board stays as it is."""
        if rng is not None:
            instance("rng", rng, random.Random)
        return playout_winner(self, (rng or random).getrandbits(64))

    def legal_mask(self) -> NDArray[bool_]:
        """A NumPy array in which [row, col] says whether that move is legal."""
        return cell_array(self, True)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """For numpy.asarray: [row, col] is 1 for Black, -1 for White and 0 if it is empty."""
        return cell_array(self, False, dtype, copy)

    def forbidden_moves(self) -> list[tuple[int, int]]:
        """The sorted (row, col) on which Black, to move under renju, would lose at once."""
        return list(fouls(self))

    def count_games(self, method: str = "auto") -> int:
        """The exact number of complete games from here (vervolg). See also `count`."""
        from gomoku_fast._counting.count import total_games  # which play alone does not need

        return total_games(self, method)

    def copy(self) -> Self:
        """An independent board with the same history."""
        twin = set_up(LinkedBoard.__new__(type(self)), self)
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __str__(self) -> str:
        """The board as text (drukaf)."""
        return draw_board(self)

    def to_svg(self, *, numbers: bool = False, candidates: Iterable[Candidate] = ()) -> str:
        """The board as an SVG picture, with the moves' `numbers` and an engine's `candidates`."""
        return draw_svg(private_board(self), flag("numbers", numbers), candidates)

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows."""
        return self.to_svg()

    def __repr__(self) -> str:
        start, moves = position_of(self, 0), cell_names(self.moves)
        if start == Position(start.rules):
            return f"<{type(self).__name__} {start.rules}: {moves or 'empty'}>"
        return f"<{type(self).__name__} from {start}: {moves or 'no moves'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        state = (_PICKLE_VERSION, position_of(self, 0), self.moves, vars(self))
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: object) -> None:
        if isinstance(state, tuple) and len(state) > 1 and state[0] == 1:
            state = (_PICKLE_VERSION, Position(Rules(*state[1])), *state[2:])
        start, moves, attributes = unpack_state(state, "Board", _PICKLE_VERSION, 3)
        instance("the start of a pickled board", start, Position)
        set_up(self, start)._play_all(moves)
        vars(self).update(attributes)


def own_board(source: Board | Position) -> Board:
    """A copy of a board, or a new board at a position."""
    if isinstance(source, Position):
        return Board.from_position(source)
    instance("board", source, Board)
    return Board.copy(source)
