"""The shape that every counting method has: a plan, and independent parts."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeAlias

from gomoku_fast._counting.results import Endings
from gomoku_fast._engines.needs import Need
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.position import (
    Position,
    charge_boards,
    checked_source,
    private_board,
    stones_on,
)
from gomoku_fast._runtime.budget import check_forecast, format_memory, new_control, thread_count
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase, tr

ROUTES = 16
INSTANT_UP_TO = 9  # empty cells: any method ends within milliseconds, and needs no thread

Part: TypeAlias = tuple[int, ...]
"""Names a piece of a count. It means the same on any machine, with any threads and memory."""


@dataclass(frozen=True)
class Setting:
    """What a job may use, and how it will be run."""

    control: Control
    threads: int = 1
    route: int = 0
    needs_parts: bool = False  # for a checkpoint or an executor, even if that is slower
    runs_here: bool = True  # False on an executor, whose speed we cannot predict
    is_hurried: bool = False  # a player is waiting, and a rougher forecast will do
    saved_part: Part = ()  # one from a checkpoint: a job with a choice cuts itself as before

    @property
    def seconds_left(self) -> float:
        """The longest that a job may predict for itself."""
        return self.control.seconds_left if self.runs_here else math.inf

    def check_time(self, seconds: float, bound: str = phrase("about")) -> None:
        """Refuse a job that would run past the time limit."""
        if self.runs_here:
            check_forecast(self.control, seconds, bound)


class Job(ABC):
    """One count of an unfinished position. Making it does the planning."""

    needs: tuple[Need, ...] = ()  # of the rules
    needs_empty_board = False
    parts: list[Part]
    threads: int = 1  # how many parts may run at once
    running_share = 0.0  # how far the running part is, if a job runs equal parts one at a time

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        self.board = board
        self.setting = setting

    @staticmethod
    def is_first_choice(board: LinkedBoard) -> bool:
        """Whether it beats the later methods on a board that meets its needs."""
        return True

    def weight(self, part: Part) -> float:
        """How long a part takes, in any unit."""
        return 1.0

    @abstractmethod
    def run(self, part: Part) -> list[int]:
        """Compute one part. Any thread may call this."""

    @abstractmethod
    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """The count, from the results of all parts."""

    @abstractmethod
    def seconds(self, rough: bool = False) -> float:
        """The predicted time for all parts. Unless `rough`, the job may measure to find out."""

    def memory(self) -> int:
        """The predicted peak of native memory."""
        return self.setting.control.memory_peak


def no_part_fits(control: Control) -> MemoryBudgetExceeded:
    """The refusal of a count that cannot be cut any further."""
    return MemoryBudgetExceeded(
        tr(
            "even the smallest parts of this count need more memory than the "
            "{memory_limit} that the budget leaves",
            memory_limit=format_memory(control.memory_limit),
        )
    )


def begin_job(
    source: LinkedBoard | Position,
    threads: int | None,
    memory: int | str | None,
    time_limit: float | None,
    route: int = 0,
) -> tuple[LinkedBoard, Setting]:
    """A private board, and the checked budgets, which pay for the caller's board too.

    Asking the system for its defaults would outlast an instant count.
    """
    route = whole_number("route", route, 0, ROUTES - 1)
    rules = rules_of(checked_source(source))
    is_instant = rules.rows * rules.cols - stones_on(source) <= INSTANT_UP_TO
    control = new_control(time_limit, memory, instant=is_instant)
    charge_boards(control, rules, 1 + isinstance(source, LinkedBoard))
    threads = thread_count(1 if is_instant and threads is None else threads)
    return private_board(source), Setting(control, 1 if is_instant else threads, route)


def replay(board: LinkedBoard, cells: Part = ()) -> LinkedBoard:
    """A private copy of `board`, after further moves on cells numbered row * cols + col."""
    twin = private_board(board)
    for cell in cells:
        twin.play(*divmod(cell, twin.cols))
    return twin
