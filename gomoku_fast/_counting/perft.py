"""The move sequences to a given depth, which game programmers call perft."""

import math
from collections import Counter
from dataclasses import dataclass

from gomoku_fast._counting.count import count
from gomoku_fast._counting.job import LineCells, Setting, begin_job, lines_of
from gomoku_fast._counting.positions.merging import Merging
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.frames import Columns, Framed
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import Progress, reporter

DEEPEST = 10**6
_STEPS_A_SECOND = 5e6  # comparisons of two sets of cells
_QUICK_STEPS = 5e6
_BYTES_PER_SET, _BYTES_PER_DEPTH = 200, 16


@dataclass(frozen=True)
class Perft(Framed):
    """`by_depth[d]` is the number of sequences of d further moves; the last may end the game."""

    by_depth: tuple[int, ...]

    def _columns(self) -> Columns:
        """A row for each depth."""
        return {"depth": range(len(self.by_depth)), "sequences": self.by_depth}


def perft(
    board: LinkedBoard | Position,
    depth: int,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Perft:
    """The exact numbers of legal sequences of 0 to `depth` further moves."""
    board, setting = begin_job(board, threads, memory, time_limit)
    report = reporter(progress)
    depth = whole_number("depth", depth, 0, DEEPEST)
    setting.control.charge(_BYTES_PER_DEPTH * depth)
    moves = 0 if board.is_over else min(depth, board.empty_count)
    if moves == 0:
        sequences = []
    elif SweepJob.suits(board):
        running = _running(board, moves - 1, setting, memory, report)
        sequences = [each * (board.empty_count - made) for made, each in enumerate(running)]
    else:
        plies = Merging(board, setting, moves).run_on_a_worker(report)
        sequences = [ply.black_wins + ply.white_wins + ply.running for ply in plies]
    report(1.0)
    return Perft((1, *sequences) + (0,) * (depth - len(sequences)))


def _running(
    board: LinkedBoard, moves: int, setting: Setting, memory: int | str | None, report: Progress
) -> list[int]:
    """The sequences of 0 to `moves` moves without a winner, by whichever way is in reach."""
    try:
        return _running_by_few_lines(board, moves, setting, _QUICK_STEPS)
    except BudgetExceeded:
        setting.control.check()
    try:
        threads, seconds = setting.threads, setting.seconds_left
        games = count(board, threads=threads, memory=memory, time_limit=seconds, progress=report)
    except BudgetExceeded:
        return _running_by_few_lines(board, moves, setting, setting.seconds_left * _STEPS_A_SECOND)
    won = {row.length - board.stone_count: row.games - row.draws for row in games.by_length}
    running = [1]
    for made in range(1, moves + 1):
        running.append(running[-1] * (board.empty_count - made + 1) - won.get(made, 0))
    return running


def _running_by_few_lines(
    board: LinkedBoard, moves: int, setting: Setting, most_steps: float
) -> list[int]:
    """By inclusion and exclusion over the sets of lines that so few stones can make."""
    (_, mover, opponent), cells = lines_of(board), board.empty_count
    theirs = _signed_unions(opponent, moves // 2, setting, most_steps, 1)
    mine = _signed_unions(mover, (moves + 1) // 2, setting, most_steps, len(theirs))
    terms = Counter[tuple[int, int]]()  # by how many cells they force on each player
    for own, sign in mine.items():
        setting.control.check()
        size = own.bit_count()
        for other, other_sign in theirs.items():
            if not own & other:
                terms[size, other.bit_count()] += sign * other_sign

    def orders(a: int, b: int, i: int, j: int) -> int:
        """Of a and b moves, which fill i and j given cells."""
        return math.perm(a, i) * math.perm(b, j) * math.perm(cells - i - j, max(0, a + b - i - j))

    return [
        sum(sign * orders((made + 1) // 2, made // 2, *sizes) for sizes, sign in terms.items())
        for made in range(moves + 1)
    ]


def _signed_unions(
    lines: list[LineCells], stones: int, setting: Setting, most_steps: float, partners: int
) -> dict[int, int]:
    """Each union of lines with at most `stones` cells, as bits, with the sum of (-1) ** lines.

    It is refused once finding them, and pairing each with `partners` sets, takes too many steps.
    """
    unions, fitting = {0: 1}, [line for line in lines if len(line) <= stones]
    for line in fitting:
        bits = sum(1 << cell for cell in line)
        for union, sign in [
            item for item in unions.items() if (item[0] | bits).bit_count() <= stones
        ]:
            if total := unions.pop(union | bits, 0) - sign:
                unions[union | bits] = total
        setting.control.check()
        is_too_large = len(unions) * _BYTES_PER_SET > setting.control.memory_left
        if is_too_large or len(unions) * (len(fitting) + partners) > most_steps:
            raise BudgetExceeded(
                tr("too many winning lines can be made in that many moves; choose a smaller depth")
            )
    return unions
