"""Perfect play at any size, once no extension can matter.

A pile's value is its size modulo (max_take + 1), and the mover loses when the XOR of the values
is 0: the theorem of Sprague (1935) and Grundy (1939). In misère play the same holds until no value
is above 1, and from then on the mover loses when the XOR is 1.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from nim._game.moves import Move, Take
from nim._game.state import GameState

_LOSING_TAKES = 100  # that a loser compares, the smallest first


def by_formula(game: GameState) -> tuple[int, Move | None]:
    """The winner, and a winning take that takes most or a losing one that resists best."""
    if game.is_over:
        return game.winner or 0, None
    piles = _Piles(game)
    if winning := dict(piles.winning_takes(piles.counts)):
        size = max(winning, key=winning.__getitem__)
        return game.turn, Take(piles.sizes.index(size), winning[size])
    size, stones = min(islice(piles.takes(), _LOSING_TAKES), key=piles.resistance)
    return 1 - game.turn, Take(piles.sizes.index(size), stones)


class _Piles:
    """Piles by size. Large ones shrink, since two moves ahead only their value counts."""

    def __init__(self, game: GameState) -> None:
        piles, rules = game.piles, game.rules
        self._misere, self._most = rules.misere, rules.max_take or max(piles)
        period = self._period = self._most + 1
        self.sizes = [min(size, 2 * period + size % period) for size in piles]
        self.counts = Counter(self.sizes)

    def takes(self) -> Iterator[tuple[int, int]]:
        """Each size with each amount that it allows, the small amounts first."""
        for stones in range(1, min(self._most, max(self.counts)) + 1):
            yield from ((size, stones) for size in self.counts if stones <= size)

    def winning_takes(self, counts: dict[int, int]) -> Iterator[tuple[int, int]]:
        """Each size from which a take wins, with the one amount that does."""
        period, total, above_one = self._period, 0, 0
        for size, piles in counts.items():
            total ^= size % period * (piles % 2)
            above_one += piles * (size % period > 1)
        for size, piles in counts.items():
            value = size % period
            wanted = total ^ value ^ (self._misere and above_one == (value > 1))
            stones = (value - wanted) % period
            if piles and wanted < period and 0 < stones <= size:
                yield size, stones

    def resistance(self, take: tuple[int, int]) -> tuple[int, int]:
        """The right answers to a losing take, and the answers that it removes: lower is better."""
        size, stones = take
        counts, left = dict(self.counts), size - stones
        counts[size] -= 1
        counts[left] = counts.get(left, 0) + 1
        right = sum(counts[winning] for winning, _ in self.winning_takes(counts))
        return right, min(size, self._most) - min(left, self._most)
