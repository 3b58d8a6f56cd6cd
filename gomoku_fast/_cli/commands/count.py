"""`gomoku count`."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.count_options import CountCommand, counting, print_table, route_option
from gomoku_fast._cli.each import Fields, many_positions
from gomoku_fast._cli.position import describe
from gomoku_fast._cli.ranges import read_sizes
from gomoku_fast._cli.reports import GAMES_ARE
from gomoku_fast._counting.job import METHODS, begin_job
from gomoku_fast._counting.results import Forecast, GameCount, LengthCount
from gomoku_fast._game.notation import Cell, cell_name
from gomoku_fast._records.record import Record
from gomoku_fast._runtime.budget import format_duration, format_memory
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import phrase, tr, tr_plural
from gomoku_fast._terminal import options, text

_PLANNING_SECONDS = 2.0
_OUTCOMES = {
    "black_wins": phrase("Black wins"),
    "white_wins": phrase("White wins"),
    "draws": phrase("Draws"),
}


def _answer(record: Record, by_move: bool, dry_run: bool, **settings: Any) -> Fields:
    """The JSON for one of many positions."""
    if dry_run:
        return asdict(_forecast(record.board, by_move, settings))
    return _json_fields(*_count(record.board, by_move, settings), by_move)


def _columns(flags: Fields) -> str:
    """The fields that go in CSV."""
    if flags["dry_run"]:
        return "method seconds memory parts parts_done"
    return "games black_wins white_wins draws method" + " by_move" * bool(flags["by_move"])


@click.command(
    "count",
    cls=CountCommand,
    epilog=options.examples(
        "gomoku count -m 3 -n 3 -k 3",
        'gomoku count -m 6 -n 6 -k 4 --moves "c3 d4" --json',
        "gomoku count -m 7 -n 7 -k 5 --memory 4G --checkpoint parts",
        "gomoku count -m 3 -n 3-8 -k 3 --csv",
    ),
)
@many_positions(_answer, _columns, ranges=True)
@click.option(
    "--sizes",
    type=read_sizes,
    metavar="LIST",
    help="Count each of these boards, such as 3-6,4x7. -m, -n and -k take lists too.",
)
@click.option("--method", type=click.Choice(METHODS), default="auto", help="[default: auto]")
@click.option("--by-move", is_flag=True, help="Count the games after each legal move.")
@options.memory_option
@options.time_limit_option
@click.option("--dry-run", is_flag=True, help="Only plan, and print the time and memory needed.")
@click.option("--checkpoint", metavar="DIR", help="Save finished parts here, and resume from them.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the parts on this Dask cluster.")
@route_option
def command(
    board: Board,
    by_move: bool,
    dry_run: bool,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Count exactly how many games continue a position."""
    with _counting(scheduler, phrase("Planning") if dry_run else phrase("Counting"), settings):
        if dry_run:
            plan = _forecast(board, by_move, settings)
        else:
            result, moves = _count(board, by_move, settings)
    if dry_run and as_json:
        options.print_json(asdict(plan))
    elif dry_run:
        _print_forecast(board, plan, on_cluster=scheduler is not None)
    elif as_json:
        options.print_json(_json_fields(result, moves, by_move))
    else:
        _print_count(board, result, moves)


@contextmanager
def _counting(scheduler: str | None, label: str, settings: dict[str, Any]) -> Iterator[None]:
    """Add the executor and the progress bar to `settings`, and add advice to a refusal."""
    try:
        with ExitStack() as stack:
            settings["progress"] = stack.enter_context(counting(label))
            if scheduler is not None:
                from gomoku_fast._cli.cluster import DaskExecutor

                executor = stack.enter_context(DaskExecutor(scheduler))
                settings.update(executor=executor, progress=executor.watching(settings["progress"]))
            yield
    except BudgetExceeded as error:
        advice = tr("Try `gomoku estimate`, a smaller board or a later position.")
        if settings["method"] != "auto":
            advice = tr("Try --method auto, or `gomoku estimate`.")
        raise type(error)(f"{error}\n{advice}") from None


def _count(
    board: Board, by_move: bool, settings: Fields
) -> tuple[GameCount, dict[Cell, GameCount]]:
    """The count, and if that is wanted the count after each move."""
    from gomoku_fast._counting.by_move import count_by_move, total_of
    from gomoku_fast._counting.count import count  # neither is needed for --help

    moves = count_by_move(board, **settings) if by_move else {}
    return total_of(list(moves.values())) if moves else count(board, **settings), moves


def _forecast(board: Board, by_move: bool, settings: dict[str, Any]) -> Forecast:
    """The forecast of the count. By move, those that are planned in time stand for the others."""
    from gomoku_fast._counting.by_move import stand_ins_of
    from gomoku_fast._counting.count import forecast

    if not by_move or board.is_over:
        return forecast(board, **settings)
    own, setting = begin_job(board, None, settings["memory"], settings["time_limit"])
    moves, plans = sorted(set(stand_ins_of(own, setting).values())), list[Forecast]()
    deadline, folder = time.monotonic() + _PLANNING_SECONDS, settings["checkpoint"]
    for move in takewhile(lambda _: not plans or time.monotonic() < deadline, moves):
        own.play(*move)
        settings["checkpoint"] = folder and Path(folder, cell_name(*move))
        plans.append(forecast(own, **settings))
        own.undo()
    sums = zip(*((plan.seconds, plan.parts, plan.parts_done) for plan in plans), strict=True)
    seconds, parts, done = (sum(each) * len(moves) / len(plans) for each in sums)
    largest = max(plans, key=lambda plan: plan.memory)
    return Forecast(largest.method, seconds, largest.memory, round(parts), round(done))


def _json_fields(result: GameCount, moves: dict[Cell, GameCount], by_move: bool) -> Fields:
    """The result, with every count as a decimal string."""
    totals = {name: text.digits(getattr(result, name)) for name in ("games", *_OUTCOMES)}
    by_length = [
        {"length": row.length, **{name: text.digits(getattr(row, name)) for name in _OUTCOMES}}
        for row in result.by_length
    ]
    fields = {**totals, "method": result.method, "by_length": by_length}
    after = [{"move": cell_name(*move), "games": text.digits(moves[move].games)} for move in moves]
    return fields | {"by_move": after} if by_move else fields


def _print_count(board: Board, result: GameCount, moves: dict[Cell, GameCount]) -> None:
    """A table by move if there is one, or else by length, and then the exact totals."""
    click.echo(tr("{game} (method: {method})", game=describe(board), method=result.method))
    click.echo(f"{tr(GAMES_ARE)}\n")
    labels = [tr(label) for label in _OUTCOMES.values()]
    if moves:
        rows = [(cell_name(*move), [each.games, *_outcomes(each)]) for move, each in moves.items()]
        print_table([tr("Move"), tr("Games"), *labels], rows)
    else:
        print_table([tr("Length"), *labels], [(r.length, _outcomes(r)) for r in result.by_length])
    click.echo()
    for label, games in zip(labels, _outcomes(result), strict=True):
        share = tr("{share} of all", share=text.percent(games, result.games))
        click.echo(f"{label:<10}  {text.grouped(games)} ({share})")
    click.echo(f"{tr('Games'):<10}  {text.full_count(result.games)}")


def _outcomes(counted: GameCount | LengthCount) -> list[int]:
    """Black's wins, White's wins and the draws."""
    return [getattr(counted, name) for name in _OUTCOMES]


def _print_forecast(board: Board, plan: Forecast, on_cluster: bool) -> None:
    """What a dry run found."""
    parts = tr_plural("{number:,} part", "{number:,} parts", plan.parts)
    if plan.parts_done:
        parts = tr("{parts}, {done:,} done", parts=parts, done=plan.parts_done)
    click.echo(
        tr("{game} (method: {method})", game=describe(board), method=f"{plan.method}, {parts}")
    )
    click.echo(tr("Time    about {time}", time=format_duration(plan.seconds)))
    click.echo(tr("Memory  about {memory}", memory=format_memory(plan.memory)))
    if on_cluster:
        click.echo(tr("That is the time of this machine alone, and the memory of each worker."))
