"""`gomoku show`."""

import textwrap
from dataclasses import asdict

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.display import board_text, moves_text, state_text
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.options import examples, json_option, print_json


@click.command(
    "show",
    epilog=examples("gomoku show --load game.sgf", 'gomoku show --moves "h8 i9 j10" --json'),
)
@position_options
@json_option
def command(board: Board, as_json: bool) -> None:
    """Show a game: its board, moves and result.

    The result is found by replaying the moves, whatever a file claims.
    """
    if as_json:
        game = {"moves": moves_text(board).split(), "result": _result(board)}
        now = {"turn": board.turn.value, "position": str(board.position)}
        print_json(asdict(board.rules) | game | now)
        return
    lines = [describe(board), board_text(board)]
    if board.move_count:
        lines.append(textwrap.fill(f"Moves: {moves_text(board)}", 79, subsequent_indent=" " * 7))
    lines.append(state_text(board) if board.is_over else f"Unfinished: {state_text(board)}")
    Dialogue().say("\n".join(lines))


def _result(board: Board) -> str:
    """The `result` field of the JSON."""
    if board.winner is not None:
        return board.winner.value
    return "draw" if board.is_over else "unfinished"
