"""A small position that resembles one too large to solve. The resemblance is not proved.

Winners tend to repeat with period 4 in each large pile, and two equal piles tend to cancel.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from nim._public_game import Game

_PERIOD = 4
_FLOORS = (1000, 96, 48, 32, 24, 16, 12, 8, 4)  # multiples of _PERIOD that no one move empties
_EQUAL_PILES = (8, 6, 4, 2)


def miniatures(game: Game) -> Iterator[tuple[Game, list[int]]]:
    """Ever smaller likenesses, each with the real pile for each of its piles.

    Each has only moves that are legal in `game`. The last has at most 16 piles of at most 7.
    """
    position = game.position
    steps = [(floor, _EQUAL_PILES[0]) for floor in _FLOORS]
    steps += [(_FLOORS[-1], equal) for equal in _EQUAL_PILES[1:]]
    for floor, equal in steps:
        sizes = [min(size, floor + size % _PERIOD) for size in position.piles]
        kept = _without_pairs(sizes, equal)
        yield Game(replace(position, piles=tuple(sizes[pile] for pile in kept))), kept


def _without_pairs(sizes: list[int], most_equal: int) -> list[int]:
    """The piles that stay when equal ones leave in pairs, down to `most_equal` of each size."""
    room = {size: min(piles, most_equal - piles % 2) for size, piles in Counter(sizes).items()}
    kept = []
    for pile, size in enumerate(sizes):
        if room[size]:
            room[size] -= 1
            kept.append(pile)
    return kept
