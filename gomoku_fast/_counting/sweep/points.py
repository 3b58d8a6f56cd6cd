"""Where the sweep evaluates its polynomial, and how the counts follow from the values.

P(x, y) has the coefficient F(a, b) at x^a y^b: the ways to add a stones of the mover and b of
the opponent without a line. Only a = b and a = b + 1 occur in a game. Put x = s z and y = s / z,
and let z run over the N roots of z^N = -1. Summing P then keeps only the terms with a = b, and
summing P / z those with a = b + 1, provided that N exceeds every |a - b| + 1. What is left are
two polynomials in s^2, which are interpolated modulo one prime after another.

The points of one s and one prime are a ring. The rings of all primes are numbered in one run.
"""

from dataclasses import dataclass

from gomoku_fast._counting.sweep.evaluator import PAIRS_IN_A_PASS
from gomoku_fast._counting.sweep.modular import (
    free_weight_vanishes,
    interpolate,
    prime_below,
    root_of_unity,
)
from gomoku_fast._runtime.control import Control

_PRIMES_PER_ROUTE = 1 << 26  # the range of numbers from which one route takes its primes


@dataclass(frozen=True)
class Modulus:
    """One prime, and the coefficients that the earlier primes have not yet fixed."""

    prime: int
    root: int
    sought: range  # the b of F(b, b) and F(b + 1, b); s runs from 1 to len(sought)
    rings: range  # one for each s


class Points:
    """The points for `cells` empty cells, of which a colour can take `most_stones` at most."""

    def __init__(self, cells: int, most_stones: int, route: int) -> None:
        self.turns = (most_stones + 3) // 2  # N / 2: the pairs (z, 1 / z) for each s
        self._terms = min(cells // 2, most_stones) + 1
        self.moduli = self._choose_moduli(cells, route)
        self.rings = self.moduli[-1].rings.stop
        self.passes = self.rings * self.turns / PAIRS_IN_A_PASS

    def _choose_moduli(self, cells: int, route: int) -> list[Modulus]:
        """Primes until their product exceeds the number of all colourings, lines or not."""
        bounds, ways = [], 1
        for stones in range(self._terms):
            left = cells - 2 * stones
            bounds.append(max(ways, ways * left // (stones + 1)))
            ways = ways * left * (left - 1) // (stones + 1) ** 2
        moduli, product, rings, prime = [], 1, range(0), (1 << 31) - route * _PRIMES_PER_ROUTE
        while unknown := [stones for stones, bound in enumerate(bounds) if bound >= product]:
            prime = prime_below(prime, 4 * self.turns)
            root = root_of_unity(prime, 4 * self.turns)
            if not free_weight_vanishes(prime, root, self.turns, self._terms):
                sought = range(unknown[0], unknown[-1] + 1)
                rings = range(rings.stop, rings.stop + len(sought))
                moduli.append(Modulus(prime, root, sought, rings))
                product *= prime
        return moduli

    def colourings(self, sums: list[int], control: Control) -> list[int]:
        """F(0, 0), F(1, 0), F(1, 1), F(2, 1), ... from the sums of P and P / z over each ring."""
        counts, product = [0] * 2 * self._terms, 1
        for modulus in self.moduli:
            control.check()
            values = sums[2 * modulus.rings.start : 2 * modulus.rings.stop]
            for extra in (0, 1):
                counts[extra::2] = self._refine(
                    counts[extra::2], product, modulus, values[extra::2], extra, control
                )
            product *= modulus.prime
        return counts

    def _refine(
        self,
        counts: list[int],
        product: int,
        modulus: Modulus,
        sums: list[int],
        extra: int,
        control: Control,
    ) -> list[int]:
        """F(b + extra, b) modulo one more prime, given them modulo `product` (Garner's step)."""
        prime, sought = modulus.prime, modulus.sought
        values = [
            total * pow(2 * self.turns * s**extra, -1, prime) % prime
            for s, total in enumerate(sums, 1)
        ]
        known = [0 if b in sought else count % prime for b, count in enumerate(counts)]
        residues = interpolate(control, prime, values, known, sought.start)
        reciprocal = pow(product, -1, prime)
        for b, residue in zip(sought, residues, strict=True):
            counts[b] += product * ((residue - counts[b]) * reciprocal % prime)
        return counts
