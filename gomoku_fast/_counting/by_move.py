"""The games after each legal move. Moves that are each other's images are counted once."""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING

from gomoku_fast._counting.checkpoint import prepare_folder
from gomoku_fast._counting.count import count
from gomoku_fast._counting.job import Cost, Setting, begin_job
from gomoku_fast._counting.results import Endings, GameCount, game_count
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell, cell_name
from gomoku_fast._game.position import Position, position_of
from gomoku_fast._game.stone import Stone
from gomoku_fast._game.symmetry import symmetries_of
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.language import phrase
from gomoku_fast._runtime.workers import Progress, reporter

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BYTES_PER_MOVE = 500  # in Python, for its stand-in and its result
_SECONDS_PER_CELL = 1e-9  # at least, to copy the board for one of a move's eight images


def count_by_move(
    board: LinkedBoard | Position,
    *,
    method: str = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    route: int = 0,
) -> dict[Cell, GameCount]:
    """The `count` after each legal (row, col). The time limit is for all of them together."""
    board, setting = begin_job(board, threads, memory, time_limit, route)
    folder = None if checkpoint is None else prepare_folder(checkpoint)
    stand_ins, report, clock = stand_ins_of(board, setting), reporter(progress), setting.control
    moves, counts = sorted(set(stand_ins.values())), dict[Cell, GameCount]()
    for move in moves:
        clock.check()
        board.play(*move)
        counts[move] = count(
            board,
            method=method,
            threads=threads,
            memory=memory,
            time_limit=clock.seconds_left,
            progress=lambda share: report((len(counts) + share) / len(moves)),
            executor=executor,
            checkpoint=folder and folder / cell_name(*move),
            route=route,
        )
        board.undo()
    report(1.0)
    return {move: counts[stand_in] for move, stand_in in stand_ins.items()}


def stand_ins_of(board: LinkedBoard, setting: Setting) -> dict[Cell, Cell]:
    """For each legal move, the first of the moves that the position's symmetries make equal."""
    moves = 0 if board.is_over else board.cols if board.gravity else board.empty_count
    setting.control.charge(moves * _BYTES_PER_MOVE)
    setting.admit(Cost(moves * board.rows * board.cols * _SECONDS_PER_CELL), phrase("more than"))
    kept, stand_ins = symmetries_of(position_of(board)), {}
    for move in board.legal_moves():
        setting.control.check()
        stand_ins[move] = min(symmetry.image(move, board.rules) for symmetry in kept)
    return stand_ins


def total_of(counts: list[GameCount]) -> GameCount:
    """The count of a position, from those after all of its moves."""
    endings: Endings = Counter()
    for row in (row for each in counts for row in each.by_length):
        endings[row.length, Stone.BLACK] += row.black_wins
        endings[row.length, Stone.WHITE] += row.white_wins
        endings[row.length, None] += row.draws
    return game_count(endings, counts[0].method)
