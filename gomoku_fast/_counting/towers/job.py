"""The count over bags of towers. In each slice, all bags grow a stone at a time."""

import math
import threading
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import TypeAlias

from gomoku_fast._common.needs import GRAVITY, LASTING_LINES, Need
from gomoku_fast._counting.job import ANY_MACHINE, Cost, Job, Part, Setting, add_up
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._counting.sweep.points import vector_path
from gomoku_fast._counting.towers import bags
from gomoku_fast._counting.towers.bags import MOST_COLUMNS, MOST_ROWS, SIGNAL_BYTES, Block, Kind
from gomoku_fast._counting.towers.circuit import Circuit, count_gates, is_mirrored
from gomoku_fast._counting.towers.slices import Bases, Towers
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import column_rooms
from gomoku_fast._runtime.budget import MEGABYTE
from gomoku_fast._runtime.control import Buffer
from gomoku_fast._runtime.language import phrase
from gomoku_fast._runtime.workers import Progress, run_workers

StoneCounts: TypeAlias = tuple[int, int]
"""How many there are of each colour."""

FIGURES = 3  # in a result, for each number of stones

_FITS_A_BAG = Need(
    lambda rules: 2 <= rules.cols <= MOST_COLUMNS and rules.rows <= MOST_ROWS,
    phrase("a board of 2 to 8 columns and at most 15 rows"),
)
_PAIRS_IN_A_LINE = Need(lambda rules: rules.in_a_row > 1, phrase("a line length of at least 2"))
_LEAST_FOR_A_THREAD = 8 * MEGABYTE

_TOWERS_PAY = [(12, 22), (6, 30)]  # from so many layouts of a bag, and so many empty cells
_HARDER_WITH_FIVE = 4  # times those layouts, if a line has five stones
_CHEAPER, _DEARER = 0.95, 1.3  # a piece is cut if that takes at most so many times as long,
_ROOMY_PIECE = 800 * MEGABYTE  # the latter if it is larger than this
_WORTH_A_LOOK = 0.3  # seconds of a piece

# Seconds on an AMD Zen 5, for a whole bag, a gate, a half bag and a pair of kinds.
_PER_BAG, _PER_GATE, _PER_HALF, _PER_KINDS = 5e-9, 0.25e-9, 0.2e-6, 0.3e-6
_TO_BUILD_A_GATE = 1e-6
_GATES_IN_CACHE = 60_000  # a larger circuit takes longer for each
_BYTES_PER_BAG, _BYTES_PER_HALF, _BYTES_PER_GATE = 4.2, 120, 4
_BITS_IN_A_DIGIT = 61


class TowersJob(Job):
    """Its parts are slices. Each thread takes its own, and has its share of the memory.

    With `won`, it counts the positions of up to `depth` further moves, and not the games.
    """

    needs = (GRAVITY, LASTING_LINES, _FITS_A_BAG, _PAIRS_IN_A_LINE)

    def __init__(
        self, board: LinkedBoard, setting: Setting, depth: int | None = None, won: bool = False
    ) -> None:
        super().__init__(board, setting)
        self._depth = board.empty_count if depth is None else min(depth, board.empty_count)
        self._towers, path = Towers(board, setting.route % 2, won), vector_path()
        self.parts = self._towers.parts()
        self.routes = 3  # 1 and 2 cut every part once more, and 1 credits the other colour
        if setting.route:
            self.parts = [new for part in self.parts for new in self._towers.finer(part) or [part]]
        circuit_bytes = _BYTES_PER_GATE * count_gates(self._towers)
        memory = min(setting.control.memory_left, ANY_MACHINE) - circuit_bytes
        self.threads = max(1, min(setting.threads, len(self.parts), memory // _LEAST_FOR_A_THREAD))
        self._expected = BagForecast(
            self._towers, memory / self.threads, self.parts, path, self._depth
        )
        setting.admit(Cost(memory=self._expected.least_memory + circuit_bytes))
        setting.control.charge(circuit_bytes)
        self._one_builder, self._spare = threading.Lock(), list[Buffer]()
        self._circuit = cache(partial(Circuit, setting.control, self._towers, path))

    @staticmethod
    def is_first_choice(board: LinkedBoard) -> bool:
        """Narrow or low boards, and long lines, leave the method `gravity` fewer states. So do
        stones, unless many columns have equal room: then a bag stands for many layouts."""
        is_wide = board.cols >= max(6, board.rows - 2)
        if not (is_wide and board.rows >= 4 and board.in_a_row <= min(5, board.rows)):
            return False
        layouts = math.prod(map(math.factorial, Counter(column_rooms(board)).values()))
        layouts //= _HARDER_WITH_FIVE if board.in_a_row == 5 else 1
        return not board.stone_count or any(
            layouts >= least and board.empty_count >= empty for least, empty in _TOWERS_PAY
        )

    def weight(self, part: Part) -> float:
        """Slices differ much in size."""
        return self._expected.seconds(part)

    def must_cut(self, part: Part, piece: Part) -> bool:
        """If it would take more than a thread's share of the memory, or needlessly much."""
        memory, expected = self._expected.memory(piece), self._expected
        if memory > expected.allowed:
            return True
        return expected.gains_by_a_cut(piece, _DEARER if memory > _ROOMY_PIECE else _CHEAPER)

    def finer(self, part: Part, piece: Part) -> list[Part]:
        """One more stone on some bases."""
        return self._towers.finer(piece)

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """For each number of stones from 0: the positions without a line that can arise, the
        sequences of moves that lead to them, and the moves that can follow those sequences."""
        control, towers = self.setting.control, self._towers
        halves = towers.halves(piece)
        with self._one_builder:
            circuit = self._circuit()
        left, right = (
            bags.kinds_of(control, list(map(towers.column, half)), list(map(towers.room, half)))
            for half in halves
        )
        counter = bags.LayoutCounter(
            control, circuit, *_slots(piece, halves[0]), right.values(), self._spare
        )
        result: list[int] = []
        blocks: dict[StoneCounts, Block] = {}
        for stones in range(self._depth + 1):
            blocks = dict(_following(blocks, left, right, stones, counter))
            result += counter.take_figures()
        spare = counter.spare()
        del counter, blocks
        self._spare += spare if control.memory_used < control.memory_left else []
        return [_without_repeats(figure << is_mirrored(towers), piece) for figure in result]

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """A move wins if it leads to no position without a line."""
        total = add_up(results.values())
        sequences, moves = total[1::FIGURES], total[2::FIGURES]
        wins = [made - running for made, running in zip(moves, sequences[1:], strict=False)]
        if min(wins) < 0:
            raise ArithmeticError("the slices of this count contradict each other")
        return tally_endings(self.board, [sequences[-1], *wins])

    def positions(self, report: Progress) -> list[int]:
        """Run all parts, for the different positions after each further move that has any."""
        to_do, results = iter(self.parts), dict[Part, list[int]]()
        weights = {part: self.weight(part) for part in self.parts}
        self.setting.admit(Cost(self.forecast().seconds))

        def work(_: int) -> None:
            for part in to_do:
                results[part] = self.run(part)

        def tick() -> None:
            report(sum(map(weights.__getitem__, list(results))) / sum(weights.values()))

        run_workers(self.setting.control, work, self.threads, tick)
        return list(filter(None, add_up(results.values())[FIGURES::FIGURES]))

    def forecast(self, rough: bool = False) -> Cost:
        """From the numbers of bags, with the largest slices side by side."""
        parts = sorted(self.parts, key=self._expected.memory)[-self.threads :]
        largest = sum(map(self._largest_piece, parts))
        in_python = sum(map(self._expected.python_seconds, self.parts))  # which threads do in turn
        shared = (sum(map(self.weight, self.parts)) - in_python) / self.threads
        seconds = shared + in_python + self._expected.circuit_seconds
        return Cost(seconds, self.setting.control.memory_used + largest)

    def _largest_piece(self, piece: Part) -> float:
        """About the bytes that a part takes, once it has been cut."""
        while self.must_cut(piece, piece) and (pieces := self._towers.finer(piece)):
            piece = max(pieces, key=self._expected.memory)
        return self._expected.memory(piece)


def _following(
    blocks: dict[StoneCounts, Block],
    left: dict[StoneCounts, Kind],
    right: dict[StoneCounts, Kind],
    stones: int,
    counter: bags.LayoutCounter,
) -> Iterator[tuple[StoneCounts, Block]]:
    """The blocks of so many stones, by those of their left half. `blocks` is used up for them."""
    colour = (stones + 1) % 2
    for first, second in sorted(left, reverse=True):
        kind = right.get(((stones + 1) // 2 - first, stones // 2 - second))
        left_source = blocks.get((first - 1 + colour, second - colour))
        sources = left_source, blocks.pop((first, second), None)
        if kind is not None and (any(sources) or stones == 0):
            yield (first, second), counter.block(left[first, second], kind, colour, *sources)


def _slots(name: Bases, left: Bases) -> tuple[list[int], list[int]]:
    """Where the bases of each half stand in the name of their slice."""
    slots = [name.index(base) + left[:place].count(base) for place, base in enumerate(left)]
    return slots, [slot for slot in range(len(name)) if slot not in slots]


def _without_repeats(figure: int, name: Bases) -> int:
    """The counter takes towers on equal bases for different ones."""
    share, rest = divmod(figure, math.prod(map(math.factorial, Counter(name).values())))
    if rest:
        raise ArithmeticError("a slice of this count contradicts itself")
    return share


class BagForecast:
    """The time and the memory of slices, from their bags, on a thread that has `memory` bytes."""

    def __init__(
        self, towers: Towers, memory: float, parts: list[Bases], path: str, depth: int
    ) -> None:
        self._towers, self.allowed = towers, max(1.0, memory)
        self._gates, self._lanes = count_gates(towers), 8 * SIGNAL_BYTES[path]
        self.circuit_seconds = _TO_BUILD_A_GATE * self._gates
        self._share = towers.share_within(depth)
        self._signal_bytes = SIGNAL_BYTES[path] * self._gates // 16
        bits = sum(map(towers.room, towers.whole)) * math.log2(towers.rules.cols)
        self._digits, self._lead = math.ceil(bits / _BITS_IN_A_DIGIT), cache(self._find_lead)
        self._power, self.least_memory = self._follow(max(parts, key=self.memory))

    def _find_lead(self, base: int) -> tuple[float, float]:
        """The mean and the variance of the mover's lead in stones, over a base's towers."""
        towers = [tower for tower, _ in self._towers.column(base)]
        leads = [tower.bit_length() + 1 - 2 * tower.bit_count() for tower in towers]
        mean = sum(leads) / len(leads)
        return mean, sum((lead - mean) ** 2 for lead in leads) / len(leads)

    def _balanced(self, name: Bases) -> float:
        """The share of a slice's bags in which the mover leads by 0 or 1. No others are counted."""
        mean, variance = map(sum, zip(*map(self._lead, name), strict=True))
        scale = math.sqrt(2 * max(0.1, variance))
        return (math.erf((1.5 - mean) / scale) + math.erf((0.5 + mean) / scale)) / 2

    def memory(self, name: Bases) -> float:
        """The bytes for a slice in one piece: its widest layer, half bags and signals."""
        left, right = map(self._towers.bags, self._towers.halves(name))
        layer = self._balanced(name) * left * right * self._digits / len(name)
        return _BYTES_PER_BAG * layer + _BYTES_PER_HALF * (left + right) + self._signal_bytes

    def _follow(self, name: Bases) -> tuple[float, float]:
        """Cut a slice until it fits: the power of its excess by which time grows, and its bytes."""
        excess, growth = self.memory(name) / self.allowed, 1.0
        while self.memory(name) > self.allowed and (pieces := self._towers.finer(name)):
            growth *= sum(map(self._uncut_seconds, pieces)) / self._uncut_seconds(name)
            name = max(pieces, key=self._uncut_seconds)
        return math.log(growth, excess) if excess > 1 else 0.0, self.memory(name)

    def gains_by_a_cut(self, name: Bases, factor: float) -> bool:
        """Whether one or two cuts leave at most `factor` times the time. They can part equal bases
        that lie in both halves, whose bags are otherwise counted several times over."""
        whole, seconds, finer = self._uncut_seconds(name), self._uncut_seconds, self._towers.finer
        if whole < _WORTH_A_LOOK or not finer(name):
            return False
        cut = (min(seconds(each), sum(map(seconds, finer(each))) or whole) for each in finer(name))
        return sum(cut) < factor * whole

    def seconds(self, name: Bases) -> float:
        """The time for a slice, in as many pieces as it takes."""
        growth = math.pow(max(1.0, self.memory(name) / self.allowed), self._power)
        return growth * self._uncut_seconds(name)

    def python_seconds(self, name: Bases) -> float:
        """The time of a slice that goes into pairing its kinds, for which it holds the GIL."""
        rows, left = self._towers.rules.rows, self._towers.halves(name)[0]
        return _PER_KINDS * len(name) * rows * (len(left) * rows) ** 2

    def _uncut_seconds(self, name: Bases) -> float:
        """The time to list the half bags, to count the orders, and to run the circuit."""
        halves = self._towers.halves(name)
        runs = math.prod(self._towers.bags(half, True) for half in halves) / self._lanes
        per_run = _PER_GATE * self._gates * (1.3 if self._gates > _GATES_IN_CACHE else 1)
        return (
            _PER_HALF * sum(map(self._towers.bags, halves))
            + self.python_seconds(name)
            + self._share
            * self._balanced(name)
            * (_PER_BAG * self._towers.size(name) + per_run * runs)
        )
