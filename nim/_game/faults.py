"""Why a move is refused, in words. The native state decides which of these applies."""

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr, tr_plural
from nim._game.moves import MOST


def game_over() -> str:
    """No stone is left."""
    return tr("the game is over")


def nothing_to_undo() -> str:
    """No move has been made."""
    return tr("there is no move to undo")


def no_such_pile(pile: int, first: int, last: int) -> str:
    """The piles are numbered from `first` to `last`."""
    return tr_plural(
        "there is no pile {pile}; the only pile is {last}",
        "there is no pile {pile}; the piles are {first} to {last}",
        last - first + 1,
        pile=brief(pile),
        first=first,
        last=last,
    )


def not_this_many(stones: int, max_take: int) -> str:
    """No move of this game has so many stones."""
    asked = brief(stones)
    if max_take == MOST:
        return tr("a move is 1, 2 or 3 stones, not {stones}", stones=asked)
    if stones < 1:
        return tr("a move is at least 1 stone, not {stones}", stones=asked)
    return tr("the largest move in this game is {most}, not {stones}", most=max_take, stones=asked)


def no_adding() -> str:
    """The rules have no add."""
    return tr("adding stones is not part of this game")


def not_this_add(has_added: bool, extra_turn: bool, allowance: int) -> str:
    """The mover may not add an amount that a move can have."""
    if has_added:
        return tr("you have already added stones in this game")
    if extra_turn:
        return tr("you may not add stones on an extra turn")
    if not allowance:
        return tr("you may add no more than you have taken so far, which is nothing")
    return tr("you may add no more than you have taken so far, which is {most}", most=allowance)


def repeated(stones: int) -> str:
    """The mover's ban forbids this amount."""
    return tr("you took {stones} last time, and may not repeat that amount", stones=stones)


def too_few_stones(size: int, pile: int | None) -> str:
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
