"""The best move, given someone who knows the winner of every position."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from nim._game.moves import MOST, Add, Move
from nim._public_game import Game

_OWN_MOVES_AHEAD = 4  # how far a loser follows their own extra turns

Score: TypeAlias = tuple[float, int]
"""The opponent's right answers, and minus their wrong ones: lower resists better."""


@dataclass(frozen=True)
class Oracle:
    """`winner` of any position that follows. Piles of equal `kind` have equally good moves."""

    winner: Callable[[Game], int]
    kind: Callable[[int], int] = int


def _formula_winner(game: Game) -> int:
    """The winner of a game to which the formula applies."""
    winner = game._winner_by_formula()
    assert winner is not None, "an extension that cannot matter never matters again"
    return winner


def _formula_kind(size: int) -> int:
    """Two moves ahead, the formula sees only the remainder of a large pile."""
    return min(size, 2 * (MOST + 1) + size % (MOST + 1))


FORMULA = Oracle(_formula_winner, _formula_kind)


def best_move(game: Game, oracle: Oracle) -> Move:
    """A winning move that takes most, or the one that leaves the fewest right answers."""
    moves = sorted(_distinct_moves(game, oracle), key=_change)
    if oracle.winner(game) == game.turn:
        return next(move for move in moves if _wins(game, move, oracle))
    moves.sort(key=_change, reverse=True)  # among equals, make the game last
    return min(moves, key=lambda move: _resistance(game, move, oracle, _OWN_MOVES_AHEAD))


def _change(move: Move) -> int:
    """The stones that a move brings to the table; negative for a take."""
    return move.stones if isinstance(move, Add) else -move.stones


def _distinct_moves(game: Game, oracle: Oracle) -> dict[Move, int]:
    """The moves on the first pile of each kind, each with the number of piles of that kind."""
    kinds = list(map(oracle.kind, game.piles))
    return {
        move: piles
        for kind, piles in Counter(kinds).items()
        for move in game._moves_on(kinds.index(kind))
    }


@contextmanager
def _after(game: Game, move: Move) -> Iterator[None]:
    """Try a move."""
    game.play(move)
    yield
    game.undo()


def _wins(game: Game, move: Move, oracle: Oracle) -> bool:
    """Whether the mover wins with perfect play after `move`."""
    player = game.turn
    with _after(game, move):
        return oracle.winner(game) == player


def _resistance(game: Game, move: Move, oracle: Oracle, own_moves: int) -> Score:
    """How hard a losing move makes the opponent's next choice."""
    player = game.turn
    with _after(game, move):
        answers = _distinct_moves(game, oracle)
        if game.turn != player:
            right = sum(piles for answer, piles in answers.items() if _wins(game, answer, oracle))
            return right, right - sum(answers.values())
        if own_moves == 0:
            return float("inf"), 0
        return min(_resistance(game, again, oracle, own_moves - 1) for again in answers)
