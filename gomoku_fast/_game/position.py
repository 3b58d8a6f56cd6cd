"""A position: the rules, the stones and the turn, without the moves that led to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from gomoku_fast._game.diagram import read_diagram
from gomoku_fast._game.linked_board import (
    CELL_BYTES,
    LinkedBoard,
    cell_array,
    rules_of,
    set_up,
    start_of,
)
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.picture import draw_svg
from gomoku_fast._game.rules import Facts, Rules, combine_facts
from gomoku_fast._game.stone import Stone, as_stone
from gomoku_fast._game.symmetry import MIRROR, QUARTER_TURNS, Symmetry, symmetries
from gomoku_fast._runtime.budget import short_of_memory
from gomoku_fast._runtime.checks import brief, instance, whole_number
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import WrongType
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.pickles import Versioned

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True, init=False, repr=False)
class Position(Versioned):
    """The (row, col) of the `black` and the `white` stones, and whose `turn` it is.

    Without a `turn`, Black moves if the stones are equal, and White if Black has one more.
    """

    rules: Rules
    black: frozenset[Cell]
    white: frozenset[Cell]
    turn: Stone

    def __init__(
        self,
        rules: Rules,
        black: Iterable[Cell] = (),
        white: Iterable[Cell] = (),
        turn: Stone | str | None = None,
    ) -> None:
        instance("rules", rules, Rules)
        black, white = _checked_cells(black), _checked_cells(white)
        turn = _usual_turn(len(black), len(white)) if turn is None else as_stone("turn", turn)
        vars(self).update(rules=rules, black=black, white=white, turn=turn)
        if black or white:
            private_board(self)  # refuses stones that cannot stand so

    @classmethod
    def parse(
        cls,
        text: str,
        *,
        in_a_row: int | None = None,
        gravity: bool | None = None,
        rule: str | None = None,
        turn: Stone | str | None = None,
    ) -> Position:
        """Read `str(position)`, `str(board)`, or a diagram from the top, such as "x.o/.x./...".

        The options supply what the text does not say, and may not contradict it.
        """
        instance("text", text, str)
        turn = None if turn is None else as_stone("turn", turn)
        wanted = {"in_a_row": in_a_row, "gravity": gravity, "rule": rule, "turn": turn}
        black, white, stated, turn_by_mark = read_diagram(text)
        facts = combine_facts(tr("the position"), stated, wanted)
        return position_from({"turn": turn_by_mark, **facts}, black, white)

    @property
    def stones(self) -> dict[Cell, Stone]:
        """The stone on each occupied (row, col)."""
        return dict.fromkeys(self.black, Stone.BLACK) | dict.fromkeys(self.white, Stone.WHITE)

    @property
    def empty_count(self) -> int:
        """The number of cells without a stone."""
        return self.rules.rows * self.rules.cols - len(self.black) - len(self.white)

    def mirrored(self) -> Position:
        """The position with left and right exchanged."""
        return _image(self, MIRROR)

    def rotated(self, quarter_turns: int = 1) -> Position:
        """The position turned clockwise. A quarter turn makes 7x6 of a 6x7 board."""
        turns = whole_number("quarter_turns", quarter_turns) % 4
        if turns and self.rules.gravity:
            raise ValueError("a position with gravity cannot be rotated, only mirrored")
        return _image(self, QUARTER_TURNS[turns])

    def canonical(self) -> Position:
        """The one position that stands for all mirror images and rotations on the same board."""
        images = (_image(self, symmetry) for symmetry in symmetries(self.rules))
        return min(images, key=lambda image: (sorted(image.black), sorted(image.white)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """For numpy.asarray: [row, col] is 1 for Black, -1 for White and 0 if it is empty."""
        return cell_array(private_board(self), False, dtype, copy)

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows."""
        return draw_svg(private_board(self))

    def __str__(self) -> str:
        """One line that `parse` reads, such as "x.o/.x./... 3x3, 3 in a row, white to move"."""
        rows = [["."] * self.rules.cols for _ in range(self.rules.rows)]
        for (row, col), stone in self.stones.items():
            rows[row][col] = stone.symbol.lower()
        return f"{'/'.join(map(''.join, reversed(rows)))} {self.rules}, {self.turn.value} to move"

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r})"


def position_from(facts: Facts, black: Iterable[Cell] = (), white: Iterable[Cell] = ()) -> Position:
    """The position with these stones. The defaults supply what the facts leave out."""
    rules = Rules(**{name: value for name, value in facts.items() if name != "turn"})
    return Position(rules, black, white, facts.get("turn"))


def position_of(board: LinkedBoard, moves: int | None = None) -> Position:
    """The position on a board after its first `moves`, or all. A board's stones need no check."""
    (black, white, turn), made = start_of(board), board.moves[:moves]
    first = 0 if turn is Stone.BLACK else 1
    black, white = black.union(made[first::2]), white.union(made[1 - first :: 2])
    return _unchecked(rules_of(board), black, white, turn.opponent if len(made) % 2 else turn)


def _image(position: Position, symmetry: Symmetry) -> Position:
    """Where a symmetry takes a position."""
    old = position.rules
    new = replace(old, rows=old.cols, cols=old.rows) if symmetry.transposes else old
    black, white = (symmetry.images(side, old) for side in (position.black, position.white))
    return _unchecked(new, black, white, position.turn)


def _unchecked(
    rules: Rules, black: frozenset[Cell], white: frozenset[Cell], turn: Stone
) -> Position:
    """A position whose stones are known to stand rightly."""
    position = Position.__new__(Position)
    vars(position).update(rules=rules, black=black, white=white, turn=turn)
    return position


def checked_source(source: LinkedBoard | Position) -> LinkedBoard | Position:
    """Refuse anything but a board or a position."""
    if not isinstance(source, LinkedBoard | Position):
        raise WrongType(f"board must be a Board or a Position, not {brief(source)}")
    return source


def private_board(source: LinkedBoard | Position) -> LinkedBoard:
    """A new board for one job: nobody else can move on it, whatever a subclass overrides."""
    return set_up(LinkedBoard.__new__(LinkedBoard), checked_source(source))


def stones_on(source: LinkedBoard | Position) -> int:
    """The number of stones, whatever a subclass has made of the name `stone_count`."""
    if isinstance(source, Position):
        return len(source.black) + len(source.white)
    black, white, _ = start_of(source)
    return len(black) + len(white) + source.move_count


def charge_boards(control: Control, rules: Rules, boards: int) -> None:
    """Let a job's memory budget pay for some boards, before they are made."""
    size = rules.rows * rules.cols * CELL_BYTES
    if boards * size > control.memory_left:
        raise short_of_memory("boards", boards * size, control.memory_left)
    control.charge(boards * size)


def loses_at_once(board: LinkedBoard, move: Cell) -> bool:
    """Whether a move is forbidden to the side to move."""
    return board._winner_after(*move, board.turn) is board.turn.opponent


def column_rooms(board: LinkedBoard) -> list[int]:
    """The number of empty cells in each column."""
    filled = Counter(col for _, col in position_of(board).stones)
    return [board.rows - filled[col] for col in range(board.cols)]


def _checked_cells(cells: Iterable[Cell]) -> frozenset[Cell]:
    """The cells as pairs of plain integers."""
    try:
        return frozenset((whole_number("row", r), whole_number("col", c)) for r, c in cells)
    except (TypeError, ValueError):
        raise WrongType(f"stones must be (row, col) pairs, not {brief(cells)}") from None


def _usual_turn(black: int, white: int) -> Stone:
    """Whose turn it is with so many stones, in a game that Black started."""
    if black - white not in (0, 1):
        sentence = phrase(
            "Black has {black} of the stones and White has {white}, which does not tell who "
            "is to move; give the turn, black or white"
        )
        raise ValueError(tr(sentence, black=black, white=white))
    return Stone.BLACK if black == white else Stone.WHITE
