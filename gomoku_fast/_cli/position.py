"""The flags that describe a position."""

import functools
from collections.abc import Callable
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._terminal.text import plural

_OPTIONS = (
    click.option("-m", "--rows", type=int, help="Rows of the board.  [default: 15]"),
    click.option("-n", "--cols", type=int, help="Columns of the board.  [default: 15]"),
    click.option("-k", "--in-a-row", type=int, help="Stones in a winning line.  [default: 5]"),
    click.option("--gravity", is_flag=True, default=None, help="Stones fall down their column."),
    click.option("--moves", metavar="TEXT", help='Moves already made, such as "h8 i9".'),
)


def position_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the position flags, and pass it their result as `board`."""

    @functools.wraps(command)
    def with_board(moves: str | None, **flags: Any) -> Any:
        rules = {name: flags.pop(name) for name in ("rows", "cols", "in_a_row", "gravity")}
        board = Board(**{name: value for name, value in rules.items() if value is not None})
        board.play_text(moves or "")
        return command(board=board, **flags)

    for option in reversed(_OPTIONS):
        option(with_board)
    return with_board


def describe(board: Board) -> str:
    """The rules and the stage of a game, such as "6x7, 4 in a row, gravity, after 3 moves"."""
    rules = f"{board.rows}x{board.cols}, {board.in_a_row} in a row" + ", gravity" * board.gravity
    return rules + (f", after {plural(board.move_count, 'move')}" if board.move_count else "")
