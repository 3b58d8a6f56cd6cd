"""The counting methods by name, and which one suits a position."""

from gomoku_fast._counting.gravity.job import GravityJob
from gomoku_fast._counting.job import Job, Setting, empty_cells
from gomoku_fast._counting.lineless import LinelessJob
from gomoku_fast._counting.recursive import RecursiveJob
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._engines.board_lines import any_line_possible
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.checks import brief

_JOBS: dict[str, type[Job]] = {"recursive": RecursiveJob, "sweep": SweepJob, "gravity": GravityJob}
METHODS = ("auto", *_JOBS)

_RECURSE_UP_TO = 7  # empty cells


def choose_method(board: LinkedBoard, method: str) -> str:
    """The method that `auto` stands for, or `method` itself if it can count this board."""
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {brief(method)}")
    merging = "gravity" if board.gravity else "sweep"
    if method == "auto":
        is_short = empty_cells(board) <= _RECURSE_UP_TO or board.in_a_row == 1
        return "recursive" if is_short else merging
    if method not in ("recursive", merging):
        raise ValueError(
            f"the method {method} cannot count a board {'with' if board.gravity else 'without'} "
            f"gravity; use auto, {merging} or recursive"
        )
    return method


def plan_job(board: LinkedBoard, method: str, setting: Setting) -> Job:
    """Plan the count of an unfinished position, by a method that choose_method returned."""
    if method != "recursive" and not any_line_possible(board):
        return LinelessJob(board, setting)
    return _JOBS[method](board, setting)
