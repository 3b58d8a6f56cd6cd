"""The counting methods by name, and which one suits a position."""

from functools import lru_cache
from pkgutil import resolve_name

from gomoku_fast._counting.job import Job, Setting
from gomoku_fast._counting.lineless import LinelessJob
from gomoku_fast._counting.recursive import ends_at_once
from gomoku_fast._engines.lines import any_line_possible
from gomoku_fast._engines.needs import LASTING_LINES, require, suits
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr

# `auto` takes the first that suits the board. Each loads when it is first asked for.
_JOBS = {
    "sweep": "sweep.job:SweepJob",
    "towers": "towers.job:TowersJob",
    "gravity": "gravity.job:GravityJob",
    "positions": "positions.job:PositionsJob",
    "recursive": "recursive:RecursiveJob",
}
METHODS = ("auto", *_JOBS)

_RECURSE_UP_TO = 7  # empty cells


def _load_job(method: str) -> type[Job]:
    """The class of a method."""
    job: type[Job] = resolve_name(f"{__package__}.{_JOBS[method]}")
    return job


_job = lru_cache(_load_job)


def choose_method(board: LinkedBoard, method: str) -> str:
    """The method that `auto` stands for, or `method` itself if it can count this board."""
    if method not in METHODS:
        raise ValueError(
            tr(
                "method must be one of {names}, not {method}",
                names=", ".join(METHODS),
                method=brief(method),
            )
        )
    if method != "auto":
        _require(board, method)
        return method
    if board.empty_count <= _RECURSE_UP_TO or ends_at_once(board):
        return "recursive"
    return next(name for name in _JOBS if _suits(board, _job(name)))


def _require(board: LinkedBoard, method: str) -> None:
    """Refuse a board that a method cannot count."""
    name = tr("the method {method}", method=method)
    require(name, board.rules, _job(method).needs, ValueError)
    if _job(method).needs_empty_board and board.stone_count:
        raise ValueError(tr("{engine} needs {need}", engine=name, need=tr("an empty board")))


def _suits(board: LinkedBoard, job: type[Job]) -> bool:
    """Whether a method can count a board, and no later one is faster."""
    has_right_stones = not (job.needs_empty_board and board.stone_count)
    return has_right_stones and suits(board.rules, job.needs) and job.is_first_choice(board)


def plan_job(board: LinkedBoard, method: str, setting: Setting) -> Job:
    """Plan the count of an unfinished position, by a method that choose_method returned."""
    lines_tell = suits(board.rules, [LASTING_LINES]) or board.in_a_row > max(board.rows, board.cols)
    if method != "recursive" and lines_tell and not any_line_possible(board):
        return LinelessJob(board, setting)
    return _job(method)(board, setting)
