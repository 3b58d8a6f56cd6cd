"""Questions that tell the usual mistakes in a student's count of games apart.

A seed must give the same questions in every release, or old answers would be graded wrongly.
"""

import math
import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Cell
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.language import phrase, tr

_EMPTY_CELLS = 7
_ACROSS, _UP, _RISING, _FALLING = (0, 1), (1, 0), (1, 1), (1, -1)


class Program(NamedTuple):
    """How a student's program counts. The defaults are right."""

    steps: tuple[Cell, ...] = (_ACROSS, _UP, _RISING, _FALLING)
    edge: str = "closed"  # a key of _EDGES
    is_exact: bool = False  # a longer line does not win
    is_turned: bool = False  # the board has `cols` rows
    draw: int = 1
    # The games at a win, from the number of cells left and the games if play went on.
    win: Callable[[int, Callable[[], int]], int] = lambda left, more: 1


# The cell that a program looks at for a row and a column that may be off the board.
_EDGES: dict[str, Callable[[int, int, int, int], Cell]] = {
    "closed": lambda row, col, rows, cols: (row, col),
    "next row": lambda row, col, rows, cols: divmod(row * cols + col, cols),
    "same row": lambda row, col, rows, cols: (row, col % cols),
    "torus": lambda row, col, rows, cols: (row % rows, col % cols),
    "exchanged": lambda row, col, rows, cols: (row, col) if row < cols and col < rows else (-1, -1),
    "exchanged, next row": lambda row, col, rows, cols: (
        divmod(row * cols + col, cols) if 0 <= row < cols and 0 <= col < rows else (-1, -1)
    ),
}


class Mistake(NamedTuple):
    """A diagnosis, the programs that get it, and the (rows, cols, in_a_row) that ask about it."""

    diagnosis: str
    programs: tuple[Program, ...]
    boards: tuple[tuple[int, int, int], ...] = ((4, 4, 3), (5, 5, 4))
    has_degrees: bool = False  # a program may make it on only some lines


MISTAKES = (
    Mistake(
        phrase("it misses lines on a diagonal"),
        tuple(Program((_ACROSS, _UP, *kept)) for kept in ([_RISING], [_FALLING], [])),
        ((5, 5, 4), (6, 6, 5)),
        has_degrees=True,
    ),
    Mistake(
        phrase("a line that is longer than needed does not win"),
        (Program(is_exact=True),),
        ((4, 4, 3), (6, 6, 4), (7, 7, 5)),
    ),
    Mistake(
        phrase("a line wraps round the edge of the board"),
        tuple(Program(edge=edge) for edge in ("next row", "same row", "torus")),
        ((5, 5, 4), (6, 6, 5)),
        has_degrees=True,
    ),
    Mistake(
        phrase("play goes on after a win"),
        (
            Program(win=lambda left, more: math.factorial(left)),
            Program(win=lambda left, more: max(left, 1)),
            Program(win=lambda left, more: 1 + (more() if left else 0)),
            Program(win=lambda left, more: 1 + more()),
        ),
    ),
    Mistake(
        phrase("draws are left out"),
        (Program(draw=0), Program(draw=0, win=lambda left, more: min(left, 1))),
        ((5, 5, 4), (6, 6, 5)),
    ),
    Mistake(
        phrase("a win on the last cell counts twice, or not at all"),
        (
            Program(win=lambda left, more: 1 if left else 2),
            Program(win=lambda left, more: min(left, 1)),
        ),
    ),
    Mistake(  # its boards come last, since such a program may crash on them
        phrase("rows and columns are exchanged"),
        (Program(is_turned=True), Program(edge="exchanged"), Program(edge="exchanged, next row")),
        ((3, 4, 3), (5, 4, 4)),
    ),
)


@cache
def _lines(rows: int, cols: int, length: int, program: Program) -> set[tuple[int, int, int]]:
    """The bits of a move, of a line that a program sees from it, and of the cells that spoil it."""

    def bit(row: int, col: int) -> int:
        row, col = _EDGES[program.edge](row, col, rows, cols)
        return _bits([(row, col)]) if 0 <= row < rows and 0 <= col < cols else 0

    found = set()
    for row, col, (up, right) in product(range(rows), range(cols), program.steps):
        move = _bits([(row, col)])
        seen = [
            bit(row + n * up, col + n * right) if n else move for n in range(-length, length + 1)
        ]
        for start in range(length):
            before, *line, beyond = seen[start : start + length + 2]
            if all(line) and len(set(line)) == length:
                found.add((move, sum(line), (before | beyond) * program.is_exact))
    return found


def _bits(cells: Sequence[Cell]) -> int:
    """A bit for each cell, on a board of at most eight columns."""
    return sum(1 << 8 * row + col for row, col in cells)


@cache
def answer_of(program: Program, board: Board) -> int:
    """What a program answers to a question."""
    rows, cols = (board.cols, board.rows) if program.is_turned else (board.rows, board.cols)
    black, white = _bits(board.moves[::2]), _bits(board.moves[1::2])
    lines = _lines(rows, cols, board.in_a_row, program)
    live = [each for each in lines if not (each[1] & black and each[1] & white)]
    cells = (_bits([cell]) for cell in product(range(rows), range(cols)))
    empty = (cell for cell in cells if not cell & (black | white))
    through = {cell: [(line, ends) for move, line, ends in live if move == cell] for cell in empty}

    @cache
    def games(own: int, other: int) -> int:
        free = [cell for cell in through if not cell & (own | other)]
        return (
            sum(after(own | cell, other, cell, len(free) - 1) for cell in free)
            if free
            else program.draw
        )

    def after(own: int, other: int, cell: int, left: int) -> int:
        if any(own & (line | ends) == line for line, ends in through[cell]):
            return program.win(left, lambda: games(other, own))
        return games(other, own)

    return games(white, black) if board.move_count % 2 else games(black, white)


def _some_position(rng: random.Random, rows: int, cols: int, length: int) -> Board | None:
    """Moves that make no line for any program, and that stay on the board if it is turned."""
    board = Board(rows, cols, length)
    lines = {each[1] for edge in _EDGES for each in _lines(rows, cols, length, Program(edge=edge))}
    cells = sorted(product(side := range(min(rows, cols)), side), key=lambda _: rng.random())
    while board.empty_count > _EMPTY_CELLS:
        own = _bits(board.moves[board.move_count % 2 :: 2])
        winning = {line & ~own for line in lines}
        if (cell := next((c for c in cells if _bits([c]) not in winning), None)) is None:
            return None
        board.play(*cell)
        cells.remove(cell)
    return board


def questions(seed: int) -> list[Board]:
    """For each mistake, some positions that all its programs get wrong."""
    rng, found = random.Random(native_seed(seed)), list[Board]()
    for mistake in MISTAKES:
        for size in mistake.boards:
            while not (board := _some_position(rng, *size)) or any(
                answer_of(program, board) == board.count_games() for program in mistake.programs
            ):
                pass
            found.append(board)
    return found


def diagnose(boards: list[Board], answers: list[int | None]) -> str | None:
    """The mistake that explains some wrong answers, if there is one."""
    right = [answer_of(Program(), board) for board in boards]
    wrong = [board for board, *pair in zip(boards, right, answers, strict=True) if len({*pair}) > 1]
    known = {m: [[answer_of(p, board) for board in boards] for p in m.programs] for m in MISTAKES}
    for mistake, sheets in known.items():
        if answers in sheets:
            return tr(mistake.diagnosis)
    if len(wrong) < 2:  # a slip of the pen fits too many mistakes
        return None
    if all(board.rows != board.cols for board in wrong):
        return tr("perhaps {mistake}", mistake=tr(MISTAKES[-1].diagnosis))
    for mistake, sheets in known.items():
        spans = zip(answers, right, *sheets, strict=True)
        if mistake.has_degrees and all(
            min(ends) <= (one or 0) <= max(ends) for one, *ends in spans
        ):
            return tr("perhaps {mistake}", mistake=tr(mistake.diagnosis))
    return None
