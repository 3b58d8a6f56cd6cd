"""The public game: a thin class over the native state."""

import copyreg
from collections.abc import Iterable
from dataclasses import astuple, replace
from typing import Any, Self

from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.checks import brief, instance
from gomoku_fast._runtime.errors import BudgetExceeded, MoveError, WrongType
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.pickles import unpack_state
from gomoku_fast._runtime.workers import Progress
from nim._counting.count import count_games
from nim._game.drawing import draw_piles
from nim._game.moves import Add, Move, Take
from nim._game.notation import move_name, read_move, split_list
from nim._game.picture import draw_svg
from nim._game.position import Position, Rules, captions, rule_labels
from nim._game.state import GameState

ONE_PILE = (20,)
FOUR_PILES = (15, 15, 15, 15)

_PICKLE_VERSION = 1
_MOST_LISTED = 1_000_000  # legal moves


class Game(GameState):
    """A game of NIM, from the sizes of its piles or from a Position.

    Without `rules` it is the base game, or the game that the Position came from.
    """

    def __init__(self, piles: Iterable[int] | Position, rules: Rules | None = None) -> None:
        start = piles if isinstance(piles, Position) else Position(piles)  # type: ignore[arg-type]
        if not any(start.piles):
            raise ValueError(tr("a game needs at least one stone"))
        super().__init__(start if rules is None else replace(start, rules=rules))

    def play(self, move: Move) -> None:
        """Make a move, and any skips that follow. An illegal one raises and changes nothing."""
        self._play(move)

    def play_text(self, text: str) -> None:
        """Play typed moves such as "1-3 2+1", with piles from 1: all of them, or none."""
        instance("text", text, str)
        words = split_list(text)
        only_pile = 0 if len(self.piles) == 1 else None
        made = 0
        try:
            for word in words:
                self._play(read_move(word, only_pile), first_pile=1)
                made += 1
        except BaseException as error:
            for _ in range(made):
                self.undo()
            if isinstance(error, MoveError) and len(words) > 1:
                raise type(error)(error.reason, made + 1) from None
            raise

    def legal_moves(self) -> list[Move]:
        """Pile by pile, the takes and then the adds; empty once the game is over."""
        amounts = [self._amounts_on(pile) for pile in range(len(self.piles))]
        if sum(len(takes) for takes, _ in amounts) > _MOST_LISTED:
            raise BudgetExceeded(f"there are over {_MOST_LISTED:,} legal moves, too many to list")
        return [
            kind(pile, stones)
            for pile, (takes, adds) in enumerate(amounts)
            for kind, allowed in ((Take, takes), (Add, adds))
            for stones in allowed
        ]

    def count_games(
        self,
        *,
        memory: int | str | None = None,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        progress: Progress | None = None,
    ) -> int:
        """The exact number of ways in which this game can go on to its end."""
        return count_games(private_copy(self), memory, time_limit, progress)

    def copy(self) -> Self:
        """An independent game with the same history."""
        twin = GameState.__new__(type(self))
        twin._copy_from(self)
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __str__(self) -> str:
        """The piles as columns of stones over their counts."""
        return draw_piles(self.piles)

    def __repr__(self) -> str:
        rules = "".join(f", {name}" for name in rule_labels(self.rules))
        state = f"{self.winner} has won" if self.is_over else f"{self.turn} to move"
        return f"<{type(self).__name__} {list(self.piles)}{rules}: player {state}>"

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows, with the last move marked."""
        position, moves = self.position, self.moves
        return draw_svg(position.piles, captions(position), moves[-1] if moves else None)

    def __reduce__(self) -> tuple[Any, ...]:
        start = private_copy(self)
        moves = start.moves
        for _ in moves:
            start.undo()
        state = (
            _PICKLE_VERSION,
            astuple(start.position),
            " ".join(map(move_name, moves)),
            vars(self),
        )
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: object) -> None:
        start, moves, attributes = unpack_state(state, "Game", _PICKLE_VERSION, 3)
        try:
            piles, turn, bans, may_add, has_added, extra_turn, rules = start
            position = Position(
                piles,
                turn=turn,
                bans=bans,
                may_add=may_add,
                has_added=has_added,
                extra_turn=extra_turn,
                rules=Rules(*rules),
            )
            vars(self).update(attributes)
        except (TypeError, ValueError) as error:
            raise ValueError(f"this pickle of a Game is damaged: {error}") from None
        GameState.__init__(self, position)
        Game.play_text(self, moves)


def private_copy(game: Game | Position) -> Game:
    """A plain Game with the same history, whatever a subclass overrides, or one at a position."""
    twin = GameState.__new__(Game)
    if isinstance(game, Position):
        GameState.__init__(twin, game)  # which takes a finished position too
    elif isinstance(game, Game):
        twin._copy_from(game)
    else:
        raise WrongType(f"game must be a Game or a Position, not {brief(game)}")
    return twin
