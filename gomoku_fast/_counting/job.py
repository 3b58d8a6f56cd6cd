"""What all counting methods share: their shape, their refusal, and how a part is cut to fit."""

import math
import random
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeAlias, TypeVar

from gomoku_fast._common.lines import possible_lines
from gomoku_fast._common.needs import Need, suits
from gomoku_fast._counting.results import Endings
from gomoku_fast._game import position
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position, charge_boards, private_board
from gomoku_fast._runtime.budget import check_forecast, new_control, short_of_memory, thread_count
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.limits import limit_met
from gomoku_fast._runtime.workers import Progress, run_workers

T = TypeVar("T")

METHODS = ("auto", "sweep", "towers", "gravity", "positions", "recursive")
ROUTES = 16
INSTANT_UP_TO = 9  # empty cells: any method ends within milliseconds, and needs no thread

ANY_MACHINE = 1 << 46  # bytes of memory
_SAMPLED_GAMES = 64
_MOST_EMPTY_CELLS = 4096

Part: TypeAlias = tuple[int, ...]
"""Names a piece of a count. It means the same on any machine, with any threads and memory."""

LineCells: TypeAlias = tuple[int, ...]
"""The sorted numbers of the empty cells that a player still needs for one line."""


class Cost(NamedTuple):
    """What a forecast expects: the time on all threads, and the peak of native memory."""

    seconds: float = 0.0
    memory: float = 0.0


@dataclass(frozen=True)
class Setting:
    """What a job may use, and how it will be run."""

    control: Control
    threads: int = 1
    route: int = 0
    patience: float = math.inf  # seconds for a step of planning, if only a forecast is wanted
    needs_parts: bool = False  # for a checkpoint or an executor, even if that is slower
    runs_here: bool = True  # False on an executor, whose speed we cannot predict
    saved_part: Part = ()  # one from a checkpoint: a job with a choice cuts itself as before

    @property
    def seconds_left(self) -> float:
        """The longest that a job may predict for itself."""
        return self.control.seconds_left if self.runs_here else math.inf

    def admit(self, least: Cost, bound: str = phrase("about"), doubt: float = 1.0) -> None:
        """Refuse a count by what its smallest parts cost. That may be `doubt` times too high.

        Memory comes first, because more time is of no use to a count that does not fit.
        """
        needed, left = least.memory, self.control.memory_limit
        if needed > ANY_MACHINE:
            raise BudgetExceeded(limit_met("any machine"))
        if needed > doubt * left:
            raise short_of_memory("parts", needed, left)
        if least.seconds > doubt * self.seconds_left:
            check_forecast(self.control, least.seconds, bound)

    def watch(self, work: Callable[[Progress], T], report: Progress) -> T:
        """Run `work(advance)` on a worker, while this thread hears Ctrl-C and reports its sum."""
        shares = [0.0]
        return run_workers(
            self.control, lambda _: work(shares.append), tick=lambda: report(min(1.0, sum(shares)))
        )[0]

    def check_route(self, routes: int) -> None:
        """Warn if the route only repeats one of the first `routes`, which are all that differ."""
        if self.route >= routes:
            sentence = phrase("route {route} checks nothing new: this count has none above {last}")
            warnings.warn(tr(sentence, route=self.route, last=routes - 1), stacklevel=4)


class Job(ABC):
    """One count of an unfinished position. Making it does the planning."""

    needs: tuple[Need, ...] = ()  # of the rules
    runs_alone = False  # a part takes all threads and all memory, and reports its progress

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        self.board, self.setting = board, setting
        self.parts: list[Part] = [()]
        self.threads = 1  # how many parts may run at once
        self.routes = 1  # how many differ on this board; a higher one repeats one of them
        self.running_share = 0.0  # how far the part is that runs alone
        self._turn = threading.Lock() if self.runs_alone else nullcontext()

    @classmethod
    def suits(cls, board: LinkedBoard) -> bool:
        """Whether it can count a board."""
        return suits(board.rules, cls.needs) and cls.lacks(board) is None

    @staticmethod
    def lacks(board: LinkedBoard) -> str | None:
        """What it needs of the stones and does not find, worded to follow "needs"."""
        return None

    @staticmethod
    def is_first_choice(board: LinkedBoard) -> bool:
        """Whether it beats the later methods on a board that suits it."""
        return True

    def weight(self, part: Part) -> float:
        """How long a part takes, in any unit."""
        return 1.0

    def run(self, part: Part) -> list[int]:
        """Compute one part. Any thread may call this."""
        with self._turn:
            try:
                return self._cut_and_retry(part, part, 1.0)
            finally:
                self.running_share = 0.0

    def _cut_and_retry(self, part: Part, piece: Part, share: float) -> list[int]:
        """Count a `share` of a part: in one go if it fits the memory, or else in finer pieces."""
        if not (self.must_cut(part, piece) and self.finer(part, piece)):
            try:
                return self.attempt(part, piece, partial(self._advance, share))
            except MemoryBudgetExceeded:
                if not self.finer(part, piece):
                    raise
        pieces = self.finer(part, piece)
        return add_up(self._cut_and_retry(part, each, share / len(pieces)) for each in pieces)

    def _advance(self, share: float, done: float) -> None:
        """Note that some more is `done` of a piece that is `share` of the running part."""
        self.running_share = min(1.0, self.running_share + share * done)

    def must_cut(self, part: Part, piece: Part) -> bool:
        """Whether a piece should be cut without being tried."""
        return False

    def finer(self, part: Part, piece: Part) -> list[Part]:
        """Smaller pieces whose results add up to that of `piece`; none if it cannot be cut."""
        return []

    @abstractmethod
    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """What a piece adds to the result of its part. `advance` gets each share that is done."""

    @abstractmethod
    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """The count, from the results of all parts."""

    @abstractmethod
    def forecast(self, rough: bool = False) -> Cost:
        """The cost of all parts. Unless `rough`, it may take measurements. It changes nothing."""


def begin_job(
    source: LinkedBoard | Position,
    threads: int | None,
    memory: int | str | None,
    time_limit: float | None,
    route: int = 0,
    patience: float = math.inf,
) -> tuple[LinkedBoard, Setting]:
    """A private board, and the checked budgets, which pay for the caller's board too.

    Asking the system for its defaults would outlast an instant count.
    """
    route = whole_number("route", route, 0, ROUTES - 1)
    rules = rules_of(position.checked_source(source))
    is_instant = rules.rows * rules.cols - position.stones_on(source) <= INSTANT_UP_TO
    control = new_control(time_limit, memory, instant=is_instant)
    charge_boards(control, rules, 1 + isinstance(source, LinkedBoard))
    threads = thread_count(1 if is_instant and threads is None else threads)
    return private_board(source), Setting(control, 1 if is_instant else threads, route, patience)


def lines_of(board: LinkedBoard) -> tuple[list[Cell], list[LineCells], list[LineCells]]:
    """The empty cells column by column, and the lines left to the mover and to the opponent."""
    check_size(board)
    return possible_lines(board)


def check_size(board: LinkedBoard) -> None:
    """Refuse more empty cells than the methods that keep states can take."""
    if board.empty_count > _MOST_EMPTY_CELLS:
        raise BudgetExceeded(limit_met("empty cells", _MOST_EMPTY_CELLS))


def sampled_games(board: LinkedBoard, most_moves: int) -> Iterator[list[int]]:
    """Some random games, each as the number of legal moves before each of its first moves."""
    twin, rng, choices = private_board(board), random.Random(0), list[int]()

    def draw_below(count: int) -> int:
        choices.append(count)
        return rng.randrange(count)

    for _ in range(_SAMPLED_GAMES):
        while not twin.is_over and len(choices) < most_moves:
            twin._random_move(draw_below, play=True)
        yield choices.copy()
        while choices:
            twin.undo()
            choices.pop()


def add_up(results: Iterable[Iterable[int]]) -> list[int]:
    """Some results of one length, added place by place."""
    return list(map(sum, zip(*results, strict=True)))


def ways_to_spread(rooms: list[int], most: int) -> list[int]:
    """For 0 to `most` further stones: the ways to spread them over columns with this room."""
    ways = [1]
    for room in rooms:
        totals = [0] * (room + 1) + list(accumulate(ways + [0] * room))
        pairs = zip(totals[: most + 1], totals[room + 1 :], strict=False)
        ways = [later - earlier for earlier, later in pairs]
    return ways


def moved(line: LineCells, symmetry: list[int]) -> LineCells:
    """The image of some cells, under a symmetry that lists the image of each."""
    return tuple(sorted([symmetry[cell] for cell in line]))
