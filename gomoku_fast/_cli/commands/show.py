"""`gomoku show`."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gomoku_fast._cli.each import Fields, many_positions
from gomoku_fast._cli.pictures import output_option, write_picture
from gomoku_fast._cli.position import describe, file_argument
from gomoku_fast._game.notation import cell_names
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.options import examples, print_json
from gomoku_fast._terminal.text import printable

if TYPE_CHECKING:
    from gomoku_fast._board import Board
    from gomoku_fast._records.record import Record


def _fields(record: Record, threads: int | None = None) -> Fields:
    """The JSON."""
    from gomoku_fast._records.record import replayed_result

    board = record.board
    game = {"moves": cell_names(board.moves).split(), "result": replayed_result(board)}
    now = {"turn": board.turn.value, "position": str(board.position)}
    return vars(board.rules) | game | now | {"recorded_result": record.result}


@click.command(
    "show",
    epilog=examples("gomoku show game.sgf", 'gomoku show --moves "h8 i9 j10" --json'),
)
@file_argument
@many_positions(_fields, lambda _: "moves result turn position")
@output_option(["svg"], "Also draw the board in an .svg file.")
@click.option("--numbers", is_flag=True, help="Number the moves in the picture.")
@click.option(
    "--candidates",
    type=click.IntRange(1),
    metavar="N",
    help="Think for a second, and mark the N best moves in the picture.",
)
def command(
    board: Board,
    record: Record,
    as_json: bool,
    output: Path | None,
    numbers: bool,
    candidates: int | None,
    **_: object,
) -> None:
    """Show a game: its board, moves and result.

    The result is found by replaying the moves. What a file records is shown beside it.
    """
    from gomoku_fast._terminal.dialogue import Dialogue

    if (numbers or candidates) and output is None:
        flag = "--numbers" if numbers else "--candidates"
        raise click.UsageError(tr("{flag} is for a picture, so it needs --output.", flag=flag))
    if as_json:
        print_json(_fields(record))
    else:
        Dialogue().say(_game_text(board, record))
    if output is not None:
        from gomoku_fast._engine.engine import Engine

        best = Engine().analyse(board, top=candidates).candidates if candidates else ()
        picture = board.to_svg(numbers=numbers, candidates=best)
        write_picture(output, picture.encode(), aside=as_json)


def _game_text(board: Board, record: Record) -> str:
    """The board, the moves and the result."""
    from gomoku_fast._cli.display import board_text, state_text
    from gomoku_fast._records.record import RESULT_WORDS

    lines = [describe(board), *_details(record), board_text(board)]
    if board.move_count:
        label = tr("Moves:") + " "
        lines.append(
            textwrap.fill(label + cell_names(board.moves), 79, subsequent_indent=" " * len(label))
        )
    state = state_text(board)
    lines.append(state if board.is_over else tr("Unfinished: {state}", state=state))
    if record.result is not None:
        lines.append(tr("The file records {result}.", result=tr(RESULT_WORDS[record.result])))
    return "\n".join(lines)


def _details(record: Record) -> list[str]:
    """A line with the players and the date, if the file has any."""
    known = zip((tr("Black"), tr("White"), tr("Date")), (*record.players, record.date), strict=True)
    line = ". ".join(f"{label}: {printable(text)}" for label, text in known if text)
    return [f"{line}."] if line else []
