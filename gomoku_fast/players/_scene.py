"""A position as the players take it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple, TypeAlias

from gomoku_fast._board import Board
from gomoku_fast.players._player import check_playable

Cell: TypeAlias = tuple[int, int]

_AXES = ((0, 1), (1, 0), (1, 1), (1, -1))


class Scene(NamedTuple):
    """The rules and the stones. Unlike a Board, it needs no game that leads to it."""

    rows: int
    cols: int
    in_a_row: int
    gravity: bool
    stones: tuple[Sequence[Cell], Sequence[Cell]]  # Black's and White's, the latest last
    turn: int  # 0 for Black


def scene_of(board: Board) -> Scene:
    """The position on a board whose game is not over."""
    check_playable(board)
    moves = board.moves
    stones = (moves[::2], moves[1::2])
    return Scene(board.rows, board.cols, board.in_a_row, board.gravity, stones, len(moves) % 2)


class Survey:
    """Plain look-ups over a whole scene, for boards that the engine sees only a part of."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._taken = {*scene.stones[0], *scene.stones[1]}
        self.heights = Counter(col for _, col in self._taken)

    def is_legal(self, cell: Cell) -> bool:
        """Whether a stone can go on a cell, which may be off the board."""
        (row, col), scene = cell, self._scene
        if not (0 <= row < scene.rows and 0 <= col < scene.cols):
            return False
        return row == self.heights[col] if scene.gravity else cell not in self._taken

    def winning_move(self, colour: int) -> Cell | None:
        """A legal move that would complete a line of `colour`."""
        stones = set(self._scene.stones[colour])
        for up, right in _AXES:
            joined = Counter[Cell]()  # the stones in the runs that end next to a cell
            for row, col in self._scene.stones[colour]:
                if (row - up, col - right) not in stones:
                    run = next(n for n in count(1) if (row + n * up, col + n * right) not in stones)
                    joined[row - up, col - right] += run
                    joined[row + run * up, col + run * right] += run
            for cell, run in joined.items():
                if run + 1 >= self._scene.in_a_row and self.is_legal(cell):
                    return cell
        return None

    def focus(self) -> Cell:
        """A legal move as near as can be to the last one, or to the centre."""
        scene = self._scene
        last = (scene.rows // 2, scene.cols // 2), *scene.stones[1 - scene.turn][-1:]
        return next(filter(self.is_legal, self._outwards(*last[-1])))

    def _outwards(self, row: int, col: int) -> Iterator[Cell]:
        """The cells that may be legal, from this one outwards."""
        for distance in range(max(self._scene.rows, self._scene.cols)):
            sides, span = (-distance, distance), range(-distance, distance + 1)
            if self._scene.gravity:
                yield from ((self.heights[col + side], col + side) for side in sides)
            else:
                for side, step in product(sides, span):
                    yield from ((row + side, col + step), (row + step, col + side))
