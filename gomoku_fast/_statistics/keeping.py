"""Keeps the games of a simulation, in arrays or in a file. playouts.pxi describes a game's row."""

import os
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product, starmap
from typing import Any, TypeAlias

from gomoku_fast._board import Board
from gomoku_fast._game.notation import cell_name
from gomoku_fast._game.position import position_of
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import new_control
from gomoku_fast._runtime.checks import brief, flag
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._statistics.monte_carlo import LineWriter

Keeper: TypeAlias = Callable[[memoryview], object]
"""Takes the rows of the next games."""

_WINNERS = {Stone.BLACK: 1, Stone.WHITE: -1, None: 0}


def row_of(board: Board) -> bytes:
    """The row of the game on a board."""
    cells = [row * board.cols + col for row, col in board.moves]
    padding = [-1] * (board.rows * board.cols - len(cells))
    return array("i", [len(cells), _WINNERS[board.winner], *cells, *padding]).tobytes()


def game_arrays(games: int, cells: int) -> tuple[Keeper, dict[str, Any]]:
    """A Keeper, and the arrays that it fills, by the names that they have in a Simulation."""
    import numpy  # only who asks for arrays needs it

    kind, filled = numpy.dtype("int16" if cells < 1 << 15 else "int32"), 0
    new_control().charge(games * (cells + 2) * kind.itemsize)
    lengths, winners = numpy.empty(games, kind), numpy.empty(games, "int8")
    moves = numpy.empty((games, cells), kind)

    def keep(rows: memoryview) -> None:
        nonlocal filled
        table = numpy.asarray(rows).reshape(-1, 2 + cells)
        new = slice(filled, filled := filled + len(table))
        lengths[new], winners[new], moves[new] = table[:, 0], table[:, 1], table[:, 2:]

    return keep, {"moves": moves, "lengths": lengths, "winners": winners}


@contextmanager
def game_file(
    path: str | os.PathLike[str], starts: list[Board], overwrite: bool
) -> Iterator[Keeper]:
    """A Keeper that writes each game on a line. An interrupted run leaves only whole games."""
    if not (name := os.fsdecode(path)).lower().endswith(".txt"):
        problem = phrase("{name} must have one of these endings: {endings}")
        raise ValueError(tr(problem, name=brief(os.path.basename(name)), endings=".txt"))
    if len({position_of(each, 0) for each in starts}) > 1:
        raise ValueError(tr("games can be saved only if all openings are lists of moves"))
    board = starts[0]
    writer = LineWriter(list(starmap(cell_name, product(range(board.rows), range(board.cols)))))
    with open(name, "wb" if flag("overwrite", overwrite) else "xb") as file:
        yield lambda rows: file.write(writer.lines(rows))
