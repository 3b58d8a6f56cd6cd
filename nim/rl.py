"""NIM as a PettingZoo environment, for reinforcement learning. It needs the extra `rl`."""

import numpy
from gymnasium.spaces import Box
from numpy.typing import NDArray

from gomoku_fast._runtime.environment import TwoPlayerEnv
from gomoku_fast._runtime.errors import BudgetExceeded
from nim._game.moves import MOST, Add, Take
from nim._game.position import Position
from nim._public_game import FOUR_PILES, Game, private_copy

__all__ = ["NimEnv"]

_MOST_ACTIONS = 1_000_000


class NimEnv(TwoPlayerEnv):
    """Games from `start`, by default four piles of 15. `game` is the game in progress.

    The actions go pile by pile: take 1, take 2 and so on, and then any adds of 1, 2 and 3.
    """

    def __init__(
        self, start: Game | Position | None = None, render_mode: str | None = None
    ) -> None:
        self._start = game = Game(FOUR_PILES) if start is None else private_copy(start)
        if game.is_over:
            raise ValueError("an environment cannot start from a game that is over")
        self._takes = game.rules.max_take or max(game.piles)
        self._per_pile = self._takes + MOST * game.rules.add_stones
        actions = self._per_pile * len(game.piles)
        if actions > _MOST_ACTIONS:
            raise BudgetExceeded(f"an environment has at most {_MOST_ACTIONS:,} actions")
        highest = [size + 2 * MOST for size in game.piles] + [MOST] * 4 + [1] * 3
        view = Box(0, numpy.array(highest), dtype=numpy.int64)
        super().__init__("nim_v0", view, actions, render_mode)

    def _restart(self) -> None:
        """Go back to the start position."""
        self.game = self._start.copy()

    def _play(self, action: int) -> None:
        """Take or add."""
        pile, place = divmod(action, self._per_pile)
        is_take = place < self._takes
        self.game.play(Take(pile, place + 1) if is_take else Add(pile, place + 1 - self._takes))

    def _status(self) -> tuple[int, bool, int | None]:
        """The turn, the end and the winner. A player may have two turns running."""
        return self.game.turn, self.game.is_over, self.game.winner

    def _view(self, player: int) -> NDArray[numpy.int64]:
        """The piles; the pairs of a Position, with the player's own value first; the extra turn."""
        now = self.game.position
        pairs = (now.bans, now.may_add, now.has_added)
        sides = (pair[side] for pair in pairs for side in (player, 1 - player))
        return numpy.array([*now.piles, *sides, now.extra_turn], numpy.int64)

    def _mask(self) -> NDArray[numpy.int8]:
        """The legal takes and adds."""
        mask = numpy.zeros(self._actions, numpy.int8)
        for move in self.game.legal_moves():
            first = move.pile * self._per_pile + self._takes * isinstance(move, Add)
            mask[first + move.stones - 1] = 1
        return mask

    def _drawing(self) -> str:
        """The piles as text."""
        return str(self.game)
