"""The exercise's own algorithm, split over threads by the first moves."""

import random
from collections import Counter

from gomoku_fast._counting.job import Job, Part, Setting, begin_job, replay
from gomoku_fast._counting.results import Endings, endings_by_winner
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import charge_boards
from gomoku_fast._game.recursion import count_plainly, tally_games
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.language import phrase
from gomoku_fast._runtime.workers import Progress, reporter, run_workers

_GAMES_PER_SECOND = 1e8  # on one core; only used to forecast
_SAMPLES = 64
_HOPELESS_GAMES = 1e30
_SPLIT_FROM_GAMES = 1e6
_OPENINGS = 100


class RecursiveJob(Job):
    """Follows every game on the linked cells."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        charge_boards(setting.control, board.rules, 1)
        is_small = board.empty_count <= 9 or ends_at_once(board)
        self._games = 0.0 if is_small else _guess_games(board)
        if self._games >= _HOPELESS_GAMES / _SAMPLES:
            setting.check_time(
                self._games / _GAMES_PER_SECOND / setting.threads, phrase("more than")
            )
        splits = self._games > _SPLIT_FROM_GAMES
        self.parts = _openings(board) if splits else [()]
        self.threads = min(setting.threads, len(self.parts))
        charge_boards(setting.control, board.rules, self.threads - 1)

    def run(self, part: Part) -> list[int]:
        """The games that start with one opening, as endings_by_winner reads them."""
        branch = replay(self.board, part)
        if branch.winner is not None:
            return [0] * (2 * len(part) - 1) + [int(branch.winner is side) for side in Stone]
        draws, *wins = tally_games(branch, self.setting.control, self.setting.route % 2 == 0)
        return [draws, *[0] * 2 * len(part), *wins]

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """Add the openings up."""
        return sum((endings_by_winner(self.board, each) for each in results.values()), Counter())

    def seconds(self, rough: bool = False) -> float:
        """The sampled number of games at a typical speed."""
        return self._games / _GAMES_PER_SECOND / self.threads


def count_as_the_exercise(board: LinkedBoard, progress: Progress | None) -> int:
    """The number of games, by the exercise's plain recursion on one thread."""
    board, setting = begin_job(board, 1, None, DEFAULT_TIME_LIMIT)
    job, control, games = RecursiveJob(board, setting), setting.control, list[int]()
    setting.check_time(job.seconds(), phrase("more than"))
    run_workers(
        control,
        lambda _: games.extend(count_plainly(replay(board, part), control) for part in job.parts),
        tick=lambda: reporter(progress)(len(games) / len(job.parts)),
    )
    return sum(games)


def _openings(board: LinkedBoard) -> list[Part]:
    """Enough move sequences for all threads, such that every game starts with exactly one."""
    found: list[Part] = [()]
    while len(found) < _OPENINGS:
        longer: list[Part] = []
        for opening in found:
            moves = replay(board, opening).legal_moves()
            longer += [(*opening, row * board.cols + col) for row, col in moves] or [opening]
        if len(longer) == len(found):
            break
        found = longer
    return found


def ends_at_once(board: LinkedBoard) -> bool:
    """Whether every move wins."""
    return board.in_a_row == 1 and (board.rule == "freestyle" or board.stone_count == 0)


def _guess_games(board: LinkedBoard) -> float:
    """Knuth's estimate of the number of games. It is usually low, and stops when hopeless."""
    twin, rng, total = replay(board), random.Random(0), 0.0
    for _ in range(_SAMPLES):
        games = 1.0
        while not twin.is_over and games < _HOPELESS_GAMES:
            games *= len(twin.legal_moves()) if twin.gravity else twin.empty_count
            twin._random_move(rng.randrange, play=True)
        total += games
        while twin.move_count > board.move_count:
            twin.undo()
    return total / _SAMPLES
