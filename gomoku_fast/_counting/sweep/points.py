"""Where the sweep evaluates its polynomial, and how the counts follow from the values.

P(x, y) has the coefficient F(a, b) at x^a y^b: the ways to add a stones of the mover and b of
the opponent without a line. Only a = b and a = b + 1 occur in a game. Put x = s z and y = s / z,
and let z run over the N roots of z^N = -1. Summing P then keeps only the terms with a = b, and
summing P / z those with a = b + 1, provided that N exceeds every |a - b| + 1. What is left are
two polynomials in s^2, which are interpolated modulo one prime after another.

The points of one s and one prime are a ring. The rings of all primes are numbered in one run.
One more ring, at a random s modulo a further prime, checks the counts that the others give.
"""

import os
import random
import time
from functools import lru_cache
from operator import mul
from typing import NamedTuple, TypeAlias

from gomoku_fast._counting.job import Setting, add_up, lines_of
from gomoku_fast._counting.sweep import planning, plans
from gomoku_fast._counting.sweep.planning import MOVER, OPPONENT, Problem
from gomoku_fast._counting.sweep.plans import PAIRS_IN_A_PASS, SLOT_BYTES, VECTOR_PATHS, Evaluator
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress, run_workers

_PRIMES_PER_ROUTE = 1 << 26  # the range of numbers from which one route takes its primes
_SHORT = 3  # cells; longer lines leave so few gaps that the exact number gains little
_PORTION = 200_000  # operations that a thread takes at once, and that are worth starting it
_TIMED = 2_000_000  # operations; a smaller plan is timed over several passes
_EVALUATOR_EXTRAS = 1 << 17  # bytes, beside the slots
_MANY_LINES = 30
_MOST_IN_HAND = 22  # cells
_CHECKED_FROM = 20  # cells
_FARTHEST_S = 1 << 16


class Modulus(NamedTuple):
    """One prime, and the coefficients that the earlier primes have not yet fixed."""

    prime: int
    root: int
    sought: range  # the b of F(b, b) and F(b + 1, b); there is a ring for each
    rings: range
    first_s: int = 1  # that of the first ring; each next one has one more


class Points:
    """The points for `cells` empty cells, of which a colour can take `most_stones` at most."""

    def __init__(self, cells: int, most_stones: int, route: int) -> None:
        self.turns = (most_stones + 3) // 2  # N / 2: the pairs (z, 1 / z) for each s
        self.terms = min(cells // 2, most_stones) + 1
        self.moduli = self._choose_moduli(cells, route)
        self.rings = self.moduli[-1].rings.stop
        self.passes = self.rings * self.turns / PAIRS_IN_A_PASS
        if cells >= _CHECKED_FROM:  # the seed lets all parts agree on it, wherever they run
            s = random.Random(cells + route).randrange(self.terms + 1, _FARTHEST_S)
            prime, root = prime_below(self.moduli[-1].prime, self.turns, s)
            self.moduli.append(Modulus(prime, root, range(0), range(self.rings, self.rings + 1), s))

    def with_check(self, first: int, stop: int) -> range:
        """Some rings, and the one that checks them all if it comes next."""
        return range(first, self.moduli[-1].rings.stop if stop == self.rings else stop)

    def _choose_moduli(self, cells: int, route: int) -> list[Modulus]:
        """Primes until their product exceeds the number of all colourings, lines or not."""
        bounds, ways = [], 1
        for stones in range(self.terms):
            left = cells - 2 * stones
            bounds.append(max(ways, ways * left // (stones + 1)))
            ways = ways * left * (left - 1) // (stones + 1) ** 2
        moduli, product, rings, prime = [], 1, range(0), (1 << 31) - route * _PRIMES_PER_ROUTE
        while unknown := [stones for stones, bound in enumerate(bounds) if bound >= product]:
            prime, root = prime_below(prime, self.turns, self.terms)
            sought = range(unknown[0], unknown[-1] + 1)
            rings = range(rings.stop, rings.stop + len(sought))
            moduli.append(Modulus(prime, root, sought, rings))
            product *= prime
        return moduli

    def colourings(self, sums: list[int], control: Control) -> list[int]:
        """F(0, 0), F(1, 0), F(1, 1), F(2, 1), ... from the sums of P and P / z over each ring."""
        counts, product = [0] * 2 * self.terms, 1
        for modulus in (each for each in self.moduli if each.sought):
            control.check()
            prime, sought, rings = modulus.prime, modulus.sought, modulus.rings
            reciprocal = pow(product, -1, prime)
            for extra in (0, 1):  # F(b + extra, b) modulo one more prime, by Garner's step
                values = [n % prime for n in sums[2 * rings.start + extra : 2 * rings.stop : 2]]
                known = [0 if b in sought else n % prime for b, n in enumerate(counts[extra::2])]
                residues = plans.interpolate(
                    control, prime, values, known, sought.start, 2 * self.turns, extra
                )
                for b, residue in zip(sought, residues, strict=True):
                    step = (residue - counts[2 * b + extra]) * reciprocal % prime
                    counts[2 * b + extra] += product * step
            product *= prime
        if found := [n % self.moduli[-1].prime for n in sums[2 * self.rings :]]:
            check = self.moduli[-1].rings
            if found != self.sums_from([counts[::2], counts[1::2]], check):
                raise ArithmeticError("the parts of this count fail its check")
        return counts

    def sums_from(self, diagonals: list[list[int]], rings: range) -> list[int]:
        """For each ring the sums of P, P / z and P z, from F(b, b), F(b + 1, b) and F(b, b + 1)."""
        sums = []
        for prime, _, _, own, first_s in self.moduli:
            residues = [[n % prime for n in diagonal] for diagonal in diagonals]
            for s in (ring - own.start + first_s for ring in own if ring in rings):
                powers = [2 * self.turns]
                for _ in range(self.terms - 1):
                    powers.append(powers[-1] * s * s % prime)
                for factor, each in zip((1, s, s), residues, strict=False):
                    sums.append(factor * sum(map(mul, powers, each)) % prime)
        return sums


def prime_below(limit: int, turns: int, most_s: int) -> tuple[int, int]:
    """The next prime that suits the points, and its root of order 4 * turns."""
    order = 4 * turns
    divisors = [each for each in range(1, order) if order % each == 0]
    for prime in filter(is_prime, range((limit - 2) // order * order + 1, order, -order)):
        roots = (pow(base, (prime - 1) // order, prime) for base in range(2, prime))
        root = next(z for z in roots if all(pow(z, each, prime) > 1 for each in divisors[::-1]))
        if not plans.free_weight_vanishes(prime, root, turns, most_s):
            return prime, root
    raise ValueError("there is no such prime")


def is_prime(number: int) -> bool:
    """Miller and Rabin's test. These bases decide every odd number below 2**32 (Jaeschke, 1993)."""
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    powers = [(number - 1) >> n for n in range(twos, 0, -1)]
    chains = ([pow(base, power, number) for power in powers] for base in (2, 7, 61))
    return all(chain[0] <= 1 or number - 1 in chain for chain in chains)


Sweep: TypeAlias = tuple[Problem, Points]
_known_points = lru_cache(256)(Points)


def sweep_of(board: LinkedBoard, setting: Setting, more_stones: int = 0) -> Sweep:
    """The problem of a board, and points that suffice if a colour has so many more stones."""
    problem = Problem.of(*lines_of(board))
    stones = most_stones(problem, setting.control) + more_stones
    return problem, _known_points(board.empty_count, stones, setting.route)


def most_stones(problem: Problem, control: Control) -> int:
    """No colouring without a line has more stones of a colour. The fewer, the fewer points."""
    colours = [MOVER] if problem.is_even else [MOVER, OPPONENT]
    return len(problem.cells) - min(_gaps(problem, colour, control) for colour in colours)


def _gaps(problem: Problem, colour: int, control: Control) -> int:
    """The cells that a colour must leave: exactly if that is cheap, and otherwise at least."""
    lines = problem.lines_for(colour)
    if len(lines) > _MANY_LINES and max(map(len, lines)) <= _SHORT:
        orders = sorted(lines), planning.by_cells(lines, problem.cells)
        widest, order = min((max(planning.frontier_sizes(order)), order) for order in orders)
        if widest + _SHORT <= _MOST_IN_HAND:
            return plans.fewest_gaps(control, order, widest + _SHORT)
    used, disjoint = set[int](), 0  # each of some lines without a common cell needs a gap
    for line in sorted(lines, key=lambda line: (len(line), line[-1])):
        if used.isdisjoint(line):
            used.update(line)
            disjoint += 1
    return disjoint


class Passes:
    """Making it builds the plan. Each thread that the memory allows gets slots of its own."""

    def __init__(
        self, problem: Problem, stages: list[plans.Stage], points: Points, setting: Setting
    ):
        control, self._points = setting.control, points
        self.plan = plans.Plan(control, stages, problem.longest)
        self.work = self.plan.operations + planning.PASS_OVERHEAD  # of one pass
        fitting = control.memory_left // (self.plan.slots * SLOT_BYTES + _EVALUATOR_EXTRAS)
        useful = int(min(points.passes, self.work * points.passes / _PORTION))
        self.threads = max(1, min(setting.threads, fitting, useful))
        cells = len(problem.cells) - sum(problem.fixed), *problem.fixed[MOVER : OPPONENT + 1]
        self._control, path = control, vector_path()
        self._evaluators = [Evaluator(control, self.plan, cells, path) for _ in range(self.threads)]

    def sums(self, rings: range, advance: Progress) -> list[int]:
        """For each ring the sums of P, P / z and P z. `advance` gets each share that is done."""
        turns, step = self._points.turns, PAIRS_IN_A_PASS * (1 + _PORTION // self.work)
        queues = []
        for modulus in self._points.moduli:
            first, stop = max(rings.start, modulus.rings.start), min(rings.stop, modulus.rings.stop)
            origin = modulus.rings.start + 1 - modulus.first_s  # the ring that s = 1 would have
            start, stop = ((ring - origin) * turns for ring in (first, stop))
            queues.append((modulus, origin, iter(range(start, stop, step)), stop))

        def work(thread: int) -> list[int]:
            sums, evaluator = [0] * 3 * len(rings), self._evaluators[thread]
            for modulus, origin, starts, end in queues:
                for start in starts:
                    stop = min(start + step, end)
                    values = evaluator.sums(modulus.prime, modulus.root, turns, start, stop)
                    ring = origin + start // turns - rings.start
                    for place, value in enumerate(values, 3 * ring):
                        sums[place] += value
                    advance((stop - start) / (turns * len(rings)))
            return sums

        if self.threads == 1:
            return work(0)
        return add_up(run_workers(self._control, work, self.threads))

    def seconds(self, rough: bool) -> float:
        """For all passes, shared out among the threads. Unless `rough`, one is timed."""
        share = self._points.passes / self.threads
        if rough:
            return self.work * planning.OPERATION_SECONDS * share
        modulus, passes = self._points.moduli[0], 1 + _TIMED // self.work
        arguments = modulus.prime, modulus.root, self._points.turns, 0, passes * PAIRS_IN_A_PASS
        times = []
        for _ in range(2):  # the first pays for fresh memory
            began = time.perf_counter()
            run_workers(self._control, lambda n: self._evaluators[n].sums(*arguments), self.threads)
            times.append(time.perf_counter() - began)
        return min(times) / passes * share


def vector_path() -> str:
    """The widest vector instructions at hand, or those that the environment asks for."""
    path = os.environ.get("GOMOKU_FAST_VECTORS") or VECTOR_PATHS[-1]
    if path not in VECTOR_PATHS:
        sentence = phrase("GOMOKU_FAST_VECTORS must be one of {names} on this processor")
        raise ValueError(tr(sentence, names=", ".join(VECTOR_PATHS)))
    return path
