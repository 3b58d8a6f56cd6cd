"""The exercise's own algorithm, split over threads by the first moves."""

import math
from collections import Counter

from gomoku_fast._counting.job import Cost, Job, Part, Setting, begin_job, sampled_games
from gomoku_fast._counting.results import Endings, endings_by_winner
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import charge_boards, private_board
from gomoku_fast._game.recursion import count_plainly, tally_games
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.language import phrase
from gomoku_fast._runtime.workers import Progress, reporter

_GAMES_PER_SECOND = 1e8  # on one core; only used to forecast
_HOPELESS_GAMES = 10**30
_SAMPLED_MOVES = 100  # enough to tell that the games are hopelessly many
_SPLIT_FROM_GAMES = 1e6
_OPENINGS = 100


class RecursiveJob(Job):
    """Follows every game on the linked cells. A part is some first moves, as row * cols + col."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        charge_boards(setting.control, board.rules, 1)
        is_small = board.empty_count <= 9 or ends_at_once(board)
        games = [] if is_small and not setting.route else list(sampled_games(board, _SAMPLED_MOVES))
        # Knuth's estimate of the number of games, which is usually low.
        guesses = [min(math.prod(game), _HOPELESS_GAMES) for game in games]
        self._games = sum(guesses) / max(1, len(guesses))
        if _HOPELESS_GAMES in guesses:
            setting.admit(Cost(self.forecast().seconds / setting.threads), phrase("more than"))
        if board.rule == "freestyle" and board.empty_count >= 5:  # route 1 plays the last five
            self.routes += any(game[board.empty_count - 5 :][:1] == [5] for game in games)
        if self._games > _SPLIT_FROM_GAMES:
            self.parts = _openings(board)
        self.threads = min(setting.threads, len(self.parts))
        charge_boards(setting.control, board.rules, self.threads - 1)

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """The games that start with one opening, as endings_by_winner reads them."""
        branch = _after(self.board, part)
        if branch.winner is not None:
            return [0] * (2 * len(part) - 1) + [int(branch.winner is side) for side in Stone]
        draws, *wins = tally_games(branch, self.setting.control, self.setting.route % 2 == 0)
        return [draws, *[0] * 2 * len(part), *wins]

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """Add the openings up."""
        return sum((endings_by_winner(self.board, each) for each in results.values()), Counter())

    def forecast(self, rough: bool = False) -> Cost:
        """The sampled number of games at a typical speed."""
        return Cost(self._games / _GAMES_PER_SECOND / self.threads)


def count_as_the_exercise(board: LinkedBoard, progress: Progress | None) -> int:
    """The number of games, by the exercise's plain recursion on one thread."""
    board, setting = begin_job(board, 1, None, DEFAULT_TIME_LIMIT)
    job = RecursiveJob(board, setting)
    setting.admit(job.forecast(), phrase("more than"))

    def work(advance: Progress) -> int:
        games = 0
        for part in job.parts:
            games += count_plainly(_after(board, part), setting.control)
            advance(1 / len(job.parts))
        return games

    return setting.watch(work, reporter(progress))


def _openings(board: LinkedBoard) -> list[Part]:
    """Enough move sequences for all threads, such that every game starts with exactly one."""
    found: list[Part] = [()]
    while len(found) < _OPENINGS:
        longer: list[Part] = []
        for opening in found:
            moves = _after(board, opening).legal_moves()
            longer += [(*opening, row * board.cols + col) for row, col in moves] or [opening]
        if len(longer) == len(found):
            break
        found = longer
    return found


def ends_at_once(board: LinkedBoard) -> bool:
    """Whether every move wins."""
    return board.in_a_row == 1 and (board.rule == "freestyle" or board.stone_count == 0)


def _after(board: LinkedBoard, opening: Part) -> LinkedBoard:
    """A private copy of `board`, after some further moves."""
    twin = private_board(board)
    for cell in opening:
        twin.play(*divmod(cell, twin.cols))
    return twin
