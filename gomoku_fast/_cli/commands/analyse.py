"""`gomoku analyse`: the mistakes in a game."""

from pathlib import Path
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.explanations import analysis_text, names_of, sgf_comments
from gomoku_fast._cli.pictures import check_overwrite, output_option, overwrite_option
from gomoku_fast._cli.player_options import move_time_option, nodes_option, search_threads
from gomoku_fast._cli.position import describe, file_argument, position_options
from gomoku_fast._game.notation import cell_name
from gomoku_fast._records.record import Record
from gomoku_fast._records.saving import check_fits, save_annotated
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.options import (
    examples,
    json_option,
    memory_option,
    print_json,
    threads_option,
    time_limit_option,
)
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import printable
from gomoku_fast.players._analysis import AnalysedMove, analyse


@click.command(
    "analyse",
    epilog=examples(
        "gomoku analyse game.sgf --output notes.sgf",
        'gomoku analyse --board tic-tac-toe --moves "b2 b1 a1 c3 a3 a2 c1"',
    ),
)
@file_argument
@position_options
@move_time_option
@nodes_option
@threads_option
@time_limit_option
@memory_option
@json_option
@output_option(["sgf"], "Also write the game with its comments to an .sgf file.")
@overwrite_option
def command(
    board: Board, record: Record, as_json: bool, output: Path | None, overwrite: bool, **limits: Any
) -> None:
    """Find the mistakes in a game, and give better moves.

    A mistake is proved to change the result. A move that only looks bad is called doubtful.
    """
    if output is not None:
        check_fits(board.rules)
    check_overwrite(output, overwrite)
    given = {name: value for name, value in limits.items() if value is not None}
    given["threads"] = search_threads(given.get("threads"), given.get("nodes"))
    with progress_bar(phrase("Analysing")) as progress:
        analysis = analyse(board, progress=progress, **given)
    if as_json:
        print_json({"moves": [_fields(move) for move in analysis.moves]})
    else:
        click.echo(f"{describe(board)}\n{analysis_text(analysis, board)}")
    if output is not None:
        save_annotated(record, output, sgf_comments(analysis, board), overwrite=overwrite)
        click.echo(tr("Wrote {name}", name=printable(str(output))), err=as_json)


def _fields(move: AnalysedMove) -> dict[str, Any]:
    """One move under --json."""
    names = {"move": cell_name(*move.move), "best_move": cell_name(*move.best_move)}
    lines = {"refutation": names_of(move.refutation), "best_line": names_of(move.best_line)}
    return vars(move) | names | lines
