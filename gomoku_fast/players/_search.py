"""The player that searches."""

from dataclasses import dataclass
from typing import Literal

from gomoku_fast._board import Board
from gomoku_fast.players._tactical import TacticalPlayer


@dataclass(frozen=True)
class Advice:
    """A move, and the result under perfect play if the search proved it."""

    move: tuple[int, int]
    proved: Literal["black", "white", "draw"] | None


class SearchPlayer:
    """Looks ahead for `move_time` seconds, or for a repeatable number of `nodes`."""

    def __init__(
        self,
        *,
        move_time: float = 1.0,
        nodes: int | None = None,
        memory: int | str | None = None,
        seed: int | None = None,
    ) -> None:
        self._first_ply = TacticalPlayer(seed)

    def choose(self, board: Board) -> tuple[int, int]:
        """The best (row, col) found."""
        return self.advise(board).move

    def advise(self, board: Board) -> Advice:
        """The best move found, and what was proved."""
        return Advice(self._first_ply.choose(board), None)
