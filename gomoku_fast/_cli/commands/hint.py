"""`gomoku hint`: the best moves of a position."""

from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.each import Fields, many_positions
from gomoku_fast._cli.explanations import hint_text, names_of
from gomoku_fast._cli.player_options import move_time_option, nodes_option, search_threads
from gomoku_fast._cli.position import describe
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import Evaluation, move_limit
from gomoku_fast._game.notation import cell_name
from gomoku_fast._records.record import Record
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.options import (
    examples,
    memory_option,
    print_json,
    seed_option,
)


def _read_top(text: str) -> int | None:
    """A number of moves, or None for all."""
    if text.lower() == "all":
        return None
    if not text.isdecimal() or not int(text):
        raise ValueError(tr("give a number from 1 on, or all, and not {typed}", typed=brief(text)))
    return int(text)


def _think(
    board: Board, top: int | None, move_time: float | None, nodes: int | None, **options: Any
) -> Evaluation:
    """Ask a new engine, whose answer so depends on no other position."""
    options["threads"] = search_threads(options["threads"], nodes)
    return Engine(**options).analyse(board, move_limit(move_time, nodes), top)


def _fields(found: Evaluation) -> Fields:
    """The JSON."""
    candidates = [
        vars(each) | {"move": cell_name(*each.move), "line": names_of(each.line)}
        for each in found.candidates
    ]
    return vars(found) | {"candidates": candidates}


def _answer(record: Record, **options: Any) -> Fields:
    """The JSON for one of many positions, which begins with the best move."""
    fields = _fields(_think(record.board, **options))
    best = next(iter(fields["candidates"]), dict[str, Any]())
    return {"best_move": best.get("move"), "score": best.get("score"), **fields}


@click.command(
    "hint",
    epilog=examples(
        'gomoku hint --moves "h8 i9 h9"', "gomoku hint --board connect-four --moves d --top all"
    ),
)
@many_positions(_answer, lambda _: "best_move score proved depth nodes candidates")
@click.option(
    "--top",
    type=_read_top,
    default="3",
    metavar="N",
    help="How many moves to show, or all.  [default: 3]",
)
@move_time_option
@nodes_option
@memory_option
@seed_option
def command(board: Board, as_json: bool, **options: Any) -> None:
    """Show the best moves, each with a proof or a score.

    With --nodes it uses one thread by default, so that the answer repeats.
    """
    found = _think(board, **options)
    if as_json:
        print_json(_fields(found))
    else:
        click.echo(f"{describe(board)}\n{hint_text(found, board)}")
