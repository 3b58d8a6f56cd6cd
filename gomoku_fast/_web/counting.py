"""The jobs that count games: exactly if that is quick or asked for, and otherwise by estimate."""

import math
import re
from collections.abc import Mapping
from statistics import median
from typing import Any

from gomoku_fast._board import Board
from gomoku_fast._cli.commands.estimate import estimate_text, estimated_games
from gomoku_fast._counting.by_move import count_by_move, stand_ins_of, total_of
from gomoku_fast._counting.count import count
from gomoku_fast._counting.job import begin_job
from gomoku_fast._counting.results import GameCount
from gomoku_fast._game.notation import Cell, cell_name
from gomoku_fast._game.picture import Picture, in_colours_of
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded, TimeLimitExceeded
from gomoku_fast._runtime.language import local_digits, tr
from gomoku_fast._statistics.estimation import Estimate, estimate
from gomoku_fast._terminal.text import grouped, percent, short_count
from gomoku_fast._web.address import Address
from gomoku_fast._web.jobs import Job

_EXACT_SECONDS, _ESTIMATE_SECONDS = 1.0, 0.4
_SECONDS_PER_CELL = 1e-5  # more for an estimate, which a huge board needs
_ROUND_SECONDS = (4.0, 30.0)  # for the estimates of all moves together
_DIGITS_ON_A_TILE = 6  # a larger number becomes a share
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def games(address: Address, job: Job, *, by_move: bool, patient: bool) -> None:
    """Tell the games that can follow, and `by_move` those after each move."""
    board, threads = address.board(), None if patient else 1
    options: dict[str, Any] = {"memory": job.memory, "threads": threads, "progress": job.progress}
    try:
        if not (patient and by_move):
            seconds = DEFAULT_TIME_LIMIT if patient else _EXACT_SECONDS
            _tell_exact(job, board, count(board, time_limit=seconds, **options))
    except BudgetExceeded as error:
        if patient:
            raise
        seconds = _ESTIMATE_SECONDS + board.empty_count * _SECONDS_PER_CELL
        _tell_estimate(job, estimate(board, seconds=seconds, threads=1))
        is_in_reach = isinstance(error, TimeLimitExceeded | MemoryBudgetExceeded)
        job.tell(isInReach=is_in_reach, isOutOfReach=not is_in_reach)
        return _estimate_moves(job, board) if by_move else None
    if by_move and (counts := count_by_move(board, **options)):
        _tell_exact(job, board, total_of(list(counts.values())))
        _tell_shades(job, board, counts)


def _tell_exact(job: Job, board: Board, result: GameCount) -> None:
    """The number of games, and how they end."""
    endings = {
        "black": (tr("Black wins"), result.black_wins),
        "white": (tr("White wins"), result.white_wins),
        "": (tr("Draws"), result.draws),
    }
    outcomes = [
        {
            "winner": winner,
            "outcome": in_colours_of(board, label),
            "share": games / result.games,
            "percentage": percent(games, result.games),
        }
        for winner, (label, games) in endings.items()
    ]
    short, full = short_count(result.games), grouped(result.games)
    job.tell(games=_readable(short), accuracy=tr("Counted exactly"), outcomes=outcomes)
    job.tell(digits=full if full != short else "", interval="", isInReach=False)


def _tell_estimate(job: Job, result: Estimate) -> None:
    """About so many games, with the interval."""
    job.tell(
        games=_readable(f"~{estimated_games(result)}"),
        accuracy=tr("An estimate, not an exact count"),
        interval=_readable(". ".join(estimate_text(result).splitlines()[1:])),
    )


def _estimate_moves(job: Job, board: Board) -> None:
    """Estimate the games after each move, first roughly and then better."""
    stand_ins = stand_ins_of(*begin_job(board, 1, job.memory, None, 0))
    moves, found = set(stand_ins.values()), dict[Cell, Estimate]()
    for seconds in _ROUND_SECONDS:
        for done, move in enumerate(moves):
            job.progress(done / len(moves))
            board.play(*move)
            found[move] = estimate(board, seconds=seconds / len(moves), threads=1)
            board.undo()
        _tell_shades(job, board, {move: found[same] for move, same in stand_ins.items()})


def _tell_shades(job: Job, board: Board, results: Mapping[Cell, GameCount | Estimate]) -> None:
    """Shade each move by its games, from the fewest to the most."""
    logs, texts, doubts = {}, {}, []
    for move, result in results.items():
        if isinstance(result, Estimate):
            logs[move] = result.log10_games
            texts[move] = _readable("~" * bool(result.runs) + estimated_games(result))
            doubts.append(10 ** min(result.log10_high - result.log10_games, 1) - 1)
        else:
            logs[move], texts[move] = math.log10(result.games), _readable(short_count(result.games))
    ranked, picture, tiles = sorted(logs, key=logs.__getitem__), Picture(board), []
    sizes = {move: 10 ** (log - logs[ranked[-1]]) for move, log in logs.items()}
    least, total = sizes[ranked[0]], sum(sizes.values())
    for move, size in sizes.items():
        share = "≈" * bool(doubts) + local_digits(f"{size / total:.2%}")
        label = texts[move] if logs[move] < _DIGITS_ON_A_TILE else share
        tiles.append(picture.shade(move, (size - least) / (1 - least or 1), label))
    job.tell(
        shades="".join(tiles),
        tips={cell_name(*move): tr("games: {games}", games=text) for move, text in texts.items()},
        fewest=texts[ranked[0]],
        most=texts[ranked[-1]],
        margin=_margin(median(doubts)) if doubts else "",
    )


def _margin(doubt: float) -> str:
    """How far such estimates may be off."""
    if doubt > 1:
        return tr("The runs disagree widely, so the estimate may be far too low.")
    return tr("These are estimates, typically within {margin:.1%}.", margin=doubt)


def _readable(text: str) -> str:
    """A text in which ~3.9e423 is written as in print, on one line."""
    times, about = "\xa0\N{MULTIPLICATION SIGN}\xa010", text.replace("~", "≈\xa0")
    return re.sub(r"(?<=[0-9])e([0-9]+)", lambda power: times + power[1].translate(_RAISED), about)
