"""The count over bags of towers. In each slice, all bags grow a stone at a time.

A slice fixes the lowest stones of every tower, which are its *base*. A tower that is shorter than
the base, and agrees with it so far, is in several slices. It is credited to the one whose base goes
on in one chosen colour.
"""

import math
import threading
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, pairwise, permutations
from typing import NamedTuple, TypeAlias, TypeVar

from gomoku_fast._common.needs import GRAVITY, LASTING_LINES, Need
from gomoku_fast._counting.job import ANY_MACHINE, Cost, Job, Part, Setting, add_up
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._counting.towers import bags
from gomoku_fast._counting.towers.bags import MOST_COLUMNS, MOST_ROWS, SIGNAL_BYTES, Block, Kind
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.rules import Rules
from gomoku_fast._runtime.budget import MEGABYTE
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress

StoneCounts: TypeAlias = tuple[int, int]
"""How many there are of each colour."""

FIGURES = 3  # in a result, for each number of stones

_FITS_A_BAG = Need(
    lambda rules: 2 <= rules.cols <= MOST_COLUMNS and rules.rows <= MOST_ROWS,
    phrase("a board of 2 to 8 columns and at most 15 rows"),
)
_PAIRS_IN_A_LINE = Need(lambda rules: rules.in_a_row > 1, phrase("a line length of at least 2"))
_LEAST_FOR_A_THREAD = 8 * MEGABYTE

Bases: TypeAlias = tuple[int, ...]
"""Some bases in sorted order, written like towers. With one for each column, they name a slice."""

_NO_STONES = 1
_MOST_PARTS = 300
_SIDE_BY_SIDE = 4  # threads, which wait for the largest part
_SIZE_OF_A_START = 5e5  # a slice of this size takes as long to set up as to count
_GIVE_UP = 1.05  # times the lowest cost so far

# Seconds on an AMD Zen 3, for a whole bag, a gate, a half bag and a pair of kinds.
_PER_BAG, _PER_GATE, _PER_HALF, _PER_KINDS = 16e-9, 0.6e-9, 0.55e-6, 0.5e-6
_GATES_IN_CACHE = 60_000  # a larger circuit takes twice as long for each
_BYTES_PER_BAG, _BYTES_PER_HALF = 2.0, 120
_BITS_IN_A_DIGIT = 60

T = TypeVar("T")

INPUT_BYTES = array("I").itemsize


class TowersJob(Job):
    """Its parts are slices. Each thread takes its own, and has its share of the memory."""

    needs = (GRAVITY, LASTING_LINES, _FITS_A_BAG, _PAIRS_IN_A_LINE)

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._towers = Towers(board.rules, setting.route % 2)
        self.parts = self._towers.parts()
        self.routes = 3  # 1 and 2 cut every part once more, and 1 credits the other colour
        if setting.route:
            self.parts = [new for part in self.parts for new in self._towers.finer(part) or [part]]
        circuit_bytes = INPUT_BYTES * count_gates(board.rules)
        memory = min(setting.control.memory_left, ANY_MACHINE) - circuit_bytes
        self.threads = max(1, min(setting.threads, len(self.parts), memory // _LEAST_FOR_A_THREAD))
        self._expected = BagForecast(self._towers, memory / self.threads, self.parts)
        setting.admit(Cost(memory=self._expected.least_memory + circuit_bytes))
        setting.control.charge(circuit_bytes)
        self._one_builder = threading.Lock()
        self._circuit = cache(partial(Circuit, setting.control, board.rules))

    @staticmethod
    def lacks(board: LinkedBoard) -> str | None:
        """Its towers stand on the floor."""
        return tr("an empty board") if board.stone_count else None

    @staticmethod
    def is_first_choice(board: LinkedBoard) -> bool:
        """Narrow or low boards, and long lines, leave the method `gravity` fewer states."""
        is_wide = board.cols >= max(6, board.rows - 2)
        return is_wide and board.rows >= 4 and board.in_a_row <= min(5, board.rows)

    def weight(self, part: Part) -> float:
        """Slices differ much in size."""
        return self._expected.seconds(part)

    def must_cut(self, part: Part, piece: Part) -> bool:
        """If it would take more than a thread's share of the memory."""
        return self._expected.memory(piece) > self._expected.allowed

    def finer(self, part: Part, piece: Part) -> list[Part]:
        """One more stone on some bases."""
        return self._towers.finer(piece)

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """For each number of stones from 0: the positions without a line that can arise, the
        sequences of moves that lead to them, and the moves that can follow those sequences."""
        control, towers = self.setting.control, self._towers
        with self._one_builder:
            counter = bags.LayoutCounter(control, self._circuit())
        left, right = (
            bags.kinds_of(control, [towers.column(base) for base in half], self.board.rows)
            for half in towers.halves(piece)
        )
        result: list[int] = []
        blocks: dict[StoneCounts, Block] = {}
        for stones in range(self.board.empty_count + 1):
            blocks = dict(_following(blocks, left, right, stones, control))
            result += add_up([[0] * FIGURES, *map(counter.weigh, blocks.values())])
        return [_without_repeats(figure, piece) for figure in result]

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """A move wins if it leads to no position without a line."""
        total = add_up(results.values())
        sequences, moves = total[1::FIGURES], total[2::FIGURES]
        wins = [made - running for made, running in zip(moves, sequences[1:], strict=False)]
        if min(wins) < 0:
            raise ArithmeticError("the slices of this count contradict each other")
        return tally_endings(self.board, [sequences[-1], *wins])

    def forecast(self, rough: bool = False) -> Cost:
        """From the numbers of bags, with the largest slices side by side."""
        largest = sum(sorted(map(self._expected.memory, self.parts))[-self.threads :])
        seconds = sum(map(self.weight, self.parts)) / self.threads
        return Cost(seconds, self.setting.control.memory_used + largest)


def _following(
    blocks: dict[StoneCounts, Block],
    left: dict[StoneCounts, Kind],
    right: dict[StoneCounts, Kind],
    stones: int,
    control: Control,
) -> Iterator[tuple[StoneCounts, Block]]:
    """The blocks of so many stones, by those of their left half. `blocks` is used up for them."""
    colour = (stones + 1) % 2
    for first, second in sorted(left, reverse=True):
        kind = right.get(((stones + 1) // 2 - first, stones // 2 - second))
        left_source = blocks.get((first - 1 + colour, second - colour))
        sources = left_source, blocks.pop((first, second), None)
        if kind is not None and (any(sources) or stones == 0):
            yield (first, second), Block(control, left[first, second], kind, colour, *sources)


def _without_repeats(figure: int, name: Bases) -> int:
    """The counter tries half of all layouts, and takes towers on equal bases for different ones."""
    share, rest = divmod(2 * figure, math.prod(map(math.factorial, Counter(name).values())))
    if rest:
        raise ArithmeticError("a slice of this count contradicts itself")
    return share


class Towers:
    """The towers that the rules allow, which are those without a line, and their slices."""

    def __init__(self, rules: Rules, credited_colour: int = 0) -> None:
        self.rules, self._credited_colour = rules, credited_colour
        self.whole: Bases = (_NO_STONES,) * rules.cols
        self.column = cache(self._column)
        self.bags = cache(self._count_bags)
        self.halves = cache(self._halves)

    def _column(self, base: int) -> list[tuple[int, bool]]:
        """The towers that agree with a base, each with whether it is credited to that base."""
        towers = []
        for missing in range(1, base.bit_length()):
            rest = base ^ (base >> missing << missing)
            towers.append((base >> missing, rest == self._credited_colour * (2**missing - 1)))
        for more in range(self.rules.rows + 2 - base.bit_length()):
            towers += [(tower, True) for tower in range(base << more, (base + 1) << more)]
        lines = [colour * self.rules.in_a_row for colour in "01"]
        return [each for each in towers if not any(line in f"{each[0]:b}"[1:] for line in lines)]

    def _count_bags(self, bases: Bases, only_credited: bool = False) -> int:
        """The bags on these bases, with any numbers of stones."""
        if len(bases) == 1:
            return sum(is_credited or not only_credited for _, is_credited in self.column(*bases))
        return math.prod(
            math.comb(self.bags((base,), only_credited) + times - 1, times)
            for base, times in Counter(bases).items()
        )

    def _halves(self, name: Bases) -> tuple[Bases, Bases]:
        """A left and a right half. Equal bases should stay together, and the right be large."""
        lefts = set(combinations(name, max(1, len(name) - MOST_COLUMNS // 2)))
        pairs = ((left, tuple((Counter(name) - Counter(left)).elements())) for left in lefts)
        return min(pairs, key=lambda two: (math.prod(map(self.bags, two)), self.bags(two[0]), two))

    def size(self, name: Bases) -> int:
        """A measure of the work on a slice: the pairs of a left and a right bag."""
        return math.prod(map(self.bags, self.halves(name)))

    def finer(self, name: Bases) -> list[Bases]:
        """The slices with one more stone on each of some equal bases, or none if all are full.

        A slice to which no bag is credited is left out.
        """
        base = min(name, key=lambda base: (base.bit_length(), -name.count(base)))
        if base.bit_length() > self.rules.rows:
            return []
        others, times = [other for other in name if other != base], name.count(base)
        choices = ([2 * base] * some + [2 * base + 1] * (times - some) for some in range(times + 1))
        names = (tuple(sorted(others + choice)) for choice in choices)
        return [each for each in names if all(self.bags((base,), True) for base in each)]

    def parts(self) -> list[Bases]:
        """The slices that take the least work in all, while none of them takes much.

        The first cuts save work, as fewer equal bases lie in both halves. Later ones repeat more
        and more short towers.
        """
        names, best, least = [self.whole], [self.whole], math.inf
        while len(names) <= _MOST_PARTS:
            names.sort(key=self.size)
            sizes = list(map(self.size, names))
            cost = sum(sizes) + _SIDE_BY_SIDE * sizes[-1] + _SIZE_OF_A_START * len(sizes)
            if cost < least:
                best, least = names[::-1], cost
            if cost > _GIVE_UP * least or not (finer := self.finer(names.pop())):
                break
            names += finer
        return best


class BagForecast:
    """The time and the memory of slices, from their bags, on a thread that has `memory` bytes."""

    def __init__(self, towers: Towers, memory: float, parts: list[Bases]) -> None:
        self._towers, self.allowed, rules = towers, max(1.0, memory), towers.rules
        self._gates = count_gates(rules)
        self._signal_bytes = SIGNAL_BYTES * math.factorial(rules.cols)  # for layouts and windows
        self._digits = math.ceil(rules.rows * rules.cols * math.log2(rules.cols) / _BITS_IN_A_DIGIT)
        # Only bags with as many stones of one colour as of the other, or one more, are counted.
        column = [tower for tower, _ in towers.column(towers.whole[0])]
        squares = sum((tower.bit_length() + 1 - 2 * tower.bit_count()) ** 2 for tower in column)
        self._balanced = min(1.0, 2 / math.sqrt(math.tau * rules.cols * squares / len(column)))
        self._power, self.least_memory = self._follow(max(parts, key=self.memory))

    def memory(self, name: Bases) -> float:
        """The bytes for a slice in one piece: its widest layer, half bags and signals."""
        left, right = map(self._towers.bags, self._towers.halves(name))
        layer = self._balanced * left * right * self._digits / len(name)
        return _BYTES_PER_BAG * layer + _BYTES_PER_HALF * (left + right) + self._signal_bytes

    def _follow(self, name: Bases) -> tuple[float, float]:
        """Cut a slice until it fits: the power of its excess by which time grows, and its bytes."""
        excess, growth = self.memory(name) / self.allowed, 1.0
        while self.memory(name) > self.allowed and (pieces := self._towers.finer(name)):
            growth *= sum(map(self._uncut_seconds, pieces)) / self._uncut_seconds(name)
            name = max(pieces, key=self._uncut_seconds)
        return math.log(growth, excess) if excess > 1 else 0.0, self.memory(name)

    def seconds(self, name: Bases) -> float:
        """The time for a slice, in as many pieces as it takes."""
        growth = math.pow(max(1.0, self.memory(name) / self.allowed), self._power)
        return growth * self._uncut_seconds(name)

    def _uncut_seconds(self, name: Bases) -> float:
        """The time to list the half bags, to count the orders, and to run the circuit."""
        rows, halves = self._towers.rules.rows, self._towers.halves(name)
        left, right = (self._towers.bags(half, True) for half in halves)
        partners, blocks = self._balanced * right, 0.6 * len(halves[1]) * rows  # of one left bag
        runs = left * min(partners, partners / (8 * SIGNAL_BYTES) + blocks)
        return (
            _PER_HALF * sum(map(self._towers.bags, halves))
            + _PER_KINDS * len(name) * rows * (len(halves[0]) * rows) ** 2
            + _PER_BAG * self._balanced * self._towers.size(name)
            + _PER_GATE * self._gates * (1 + (self._gates > _GATES_IN_CACHE)) * runs
        )


class CircuitStage(NamedTuple):
    """Each result is an "or" of terms, and each term an "and" of results of the stage before."""

    size: int
    terms: int
    factors: int
    inputs: "array[int]"  # for every factor, where it lies, in bytes


class Circuit:
    """It finds the pairs of equal stones, then the windows with a line, then such layouts.

    A window is `in_a_row` towers side by side. Of two mirror images, one window or layout is tried.
    """

    def __init__(self, control: Control, rules: Rules) -> None:
        self._control = control
        self.rows, self.cols, self._length = rules.rows, rules.cols, rules.in_a_row
        layouts = [each for each in permutations(range(self.cols)) if each < each[::-1]]
        by_layout, windows = _stage(map(self._windows, layouts))
        by_window, pairs = _stage(map(self._lines, windows))
        stones = [2 * cell + colour for pair in pairs for colour in (0, 1) for cell in pair]
        inputs = array("I", [SIGNAL_BYTES * stone for stone in stones])
        self.stages = (CircuitStage(len(pairs), 2, 2, inputs), by_window, by_layout)

    def _windows(self, layout: tuple[int, ...]) -> list[list[tuple[int, ...]]]:
        """The windows of a layout, each as a term of its own."""
        starts = range(self.cols - self._length + 1)
        windows = (layout[start : start + self._length] for start in starts)
        return [[min(window, window[::-1])] for window in windows]

    def _lines(self, window: tuple[int, ...]) -> list[list[frozenset[int]]]:
        """The lines across a window, each as its pairs of neighbouring cells."""
        self._control.check()
        lines = [
            [tower * self.rows + row + slope * step for step, tower in enumerate(window)]
            for row in range(self.rows)
            for slope in (-1, 0, 1)
            if 0 <= row + slope * (self._length - 1) < self.rows
        ]
        return [list(map(frozenset, pairwise(line))) for line in lines]


def count_gates(rules: Rules) -> int:
    """About how many inputs and results the circuit has, without building it."""
    windows = math.perm(rules.cols, rules.in_a_row) // 2
    lines = rules.rows + 2 * max(0, rules.rows - rules.in_a_row + 1)
    by_layout = math.factorial(rules.cols) // 2 * max(1, rules.cols - rules.in_a_row + 2)
    return by_layout + windows * lines * (rules.in_a_row - 1) + 7 * rules.rows * rules.cols**2


def _stage(results: Iterable[Sequence[Sequence[T]]]) -> tuple[CircuitStage, list[T]]:
    """The stage with these terms for each result, and the factors that it needs, in order."""
    numbers: dict[T, int] = {}
    inputs, size, terms = array("I"), 0, 0
    for result in results:
        size, terms = size + 1, len(result)
        inputs.extend(
            SIGNAL_BYTES * numbers.setdefault(factor, len(numbers))
            for term in result
            for factor in term
        )
    return CircuitStage(size, terms, len(inputs) // max(1, size * terms), inputs), list(numbers)
