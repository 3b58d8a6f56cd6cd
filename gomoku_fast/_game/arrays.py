"""A board as NumPy arrays. NumPy is needed only when one is asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gomoku_fast._game.linked_board import LinkedBoard

if TYPE_CHECKING:
    from numpy import bool_
    from numpy.typing import DTypeLike, NDArray


def stone_array(board: LinkedBoard, dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    """What `__array__` returns: [row, col] is 1 for Black, -1 for White and 0 if it is empty."""
    import numpy

    if copy is False:
        raise ValueError("the array of a board is always a copy, because its cells are linked")
    stones = numpy.frombuffer(board._cell_bytes(legal=False), numpy.int8)
    return numpy.asarray(stones.reshape(board.rows, board.cols), dtype)


def legal_array(board: LinkedBoard) -> NDArray[bool_]:
    """[row, col] says whether that move is legal."""
    import numpy

    return numpy.frombuffer(board._cell_bytes(legal=True), bool).reshape(board.rows, board.cols)
