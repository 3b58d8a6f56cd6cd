"""The sweep in one pass, with whole polynomials over the integers for values.

The plan computes Q(u, w), where u = x / f and w = y / f, and f = 1 + x + y weighs a free cell. Its
coefficients are far shorter than those of P(x, y), which is Q times f for every free cell.
"""

import random
from itertools import count

from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.sweep.planning import MOVER, OPPONENT, Problem
from gomoku_fast._counting.sweep.plans import Expansion, Stage
from gomoku_fast._counting.sweep.points import Points, is_prime, vector_path
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.workers import Progress

Rows = list[list[int]]
"""A polynomial: the coefficient of u^(d - j) w^j stands in place j of row d."""


class Polynomials:
    """Works out a slice when its sums are first asked for, which is forecast to take `seconds`."""

    def __init__(
        self,
        problem: Problem,
        stages: list[Stage],
        points: Points,
        setting: Setting,
        seconds: float,
    ) -> None:
        self._problem, self._stages, self._points = problem, stages, points
        self._control, self._seconds = setting.control, seconds
        self._diagonals: list[list[int]] = []

    def sums(self, rings: range, advance: Progress) -> list[int]:
        """What the passes would give for these rings."""
        if not self._diagonals:
            rows = expand(self._problem, self._stages, self._control, advance)
            self._diagonals = diagonals(rows, self._problem, self._points.terms, self._control)
        return self._points.sums_from(self._diagonals, rings)

    def seconds(self, rough: bool) -> float:
        """For all rings."""
        return self._seconds


def expand(problem: Problem, stages: list[Stage], control: Control, advance: Progress) -> Rows:
    """Q, checked against the same program's value at a random point modulo a random prime."""
    rng = random.Random()
    prime = next(filter(is_prime, count(rng.randrange(1 << 29, 1 << 30) | 1, 2)))
    u, w = rng.randrange(prime), rng.randrange(prime)
    weights = [-pow(base, n, prime) % prime for n in range(problem.longest + 1) for base in (u, w)]
    takes = sum(stage.takes for stage in stages) or 1
    expansion = Expansion(control, len(problem.cells), weights, prime, vector_path())
    rows, residue = expansion.run(stages, lambda done: advance(done / takes))
    us, ws = ([pow(base, n, prime) for n in range(len(rows))] for base in (u, w))
    value = sum(c * us[d - j] * ws[j] for d, row in enumerate(rows) for j, c in enumerate(row))
    if value % prime != residue:
        raise ArithmeticError("a polynomial of this count fails its check")
    return rows


def diagonals(rows: Rows, problem: Problem, terms: int, control: Control) -> list[list[int]]:
    """F(b, b), F(b + 1, b) and F(b, b + 1) for b below `terms`, from Q by Horner's rule in f.

    Number a of `packed` holds F(a, 0), F(a, 1), ... side by side. They all end below 3 ** cells.
    """
    width = (3 ** len(problem.cells)).bit_length()
    mask, packed = (1 << width * (terms + 1)) - 1, [0] * (terms + 1)
    for degree in range(len(problem.cells) - sum(problem.fixed) + 1):
        control.check()
        pairs = zip(packed, [0, *packed], strict=False)
        packed = [(own + (own << width) + fewer) & mask for own, fewer in pairs]
        for j, coefficient in enumerate(rows[degree] if degree < len(rows) else ()):
            a, b = degree - j + problem.fixed[MOVER], j + problem.fixed[OPPONENT]
            if coefficient and max(a, b) <= terms:
                packed[a] += coefficient << width * b
    return [
        [packed[b + mover] >> width * (b + opponent) & (1 << width) - 1 for b in range(terms)]
        for mover, opponent in ((0, 0), (1, 0), (0, 1))
    ]
