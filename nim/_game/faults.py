"""Why a move is refused, in words. The native state decides whether it is."""

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr, tr_plural
from nim._game.moves import MOST
from nim._game.position import Position

NOTHING_TO_UNDO = phrase("there is no move to undo")


def explain(position: Position, pile: int, stones: int, adding: bool, first_pile: int) -> str:
    """The reason against an illegal move, with the piles numbered from `first_pile`."""
    piles, rules, number = position.piles, position.rules, pile + first_pile
    if not any(piles):
        return tr("the game is over")
    if not 0 <= pile < len(piles):
        return tr_plural(
            "there is no pile {pile}; the only pile is {last}",
            "there is no pile {pile}; the piles are {first} to {last}",
            len(piles),
            pile=brief(number),
            first=first_pile,
            last=first_pile + len(piles) - 1,
        )
    if adding and not rules.add_stones:
        return tr("adding stones is not part of this game")
    if not 1 <= stones <= (rules.max_take or stones):
        return _not_this_many(stones, rules.max_take)
    if adding:
        return _not_this_add(position)
    if stones <= piles[pile]:
        return tr("you took {stones} last time, and may not repeat that amount", stones=stones)
    return _too_few_stones(piles[pile], None if len(piles) == 1 else number)


def _not_this_many(stones: int, max_take: int | None) -> str:
    """No move of this game has so many stones."""
    asked = brief(stones)
    if max_take == MOST:
        return tr("a move is 1, 2 or 3 stones, not {stones}", stones=asked)
    if stones < 1:
        return tr("a move is at least 1 stone, not {stones}", stones=asked)
    return tr("the largest move in this game is {most}, not {stones}", most=max_take, stones=asked)


def _not_this_add(position: Position) -> str:
    """The mover may not add an amount that a move can have."""
    if position.has_added[position.turn]:
        return tr("you have already added stones in this game")
    if position.extra_turn:
        return tr("you may not add stones on an extra turn")
    if not (allowance := position.may_add[position.turn]):
        return tr("you may add no more than you have taken so far, which is nothing")
    return tr("you may add no more than you have taken so far, which is {most}", most=allowance)


def _too_few_stones(size: int, pile: int | None) -> str:
    """A pile holds less than was asked. The only pile of a game has no number."""
    if size == 0:
        return tr("the pile is empty") if pile is None else tr("pile {pile} is empty", pile=pile)
    if pile is None:
        return tr_plural(
            "the pile holds only {number} stone", "the pile holds only {number} stones", size
        )
    return tr_plural(
        "pile {pile} holds only {number} stone",
        "pile {pile} holds only {number} stones",
        size,
        pile=pile,
    )
