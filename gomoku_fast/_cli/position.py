"""The flags that describe a position."""

import functools
from collections.abc import Callable
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._game.drawing import rules_text
from gomoku_fast._records.loading import read_record
from gomoku_fast._records.record import Rules
from gomoku_fast._terminal.text import plural, printable

_OPTIONS = (
    click.option("-m", "--rows", type=int, help="Rows of the board.  [default: 15]"),
    click.option("-n", "--cols", type=int, help="Columns of the board.  [default: 15]"),
    click.option("-k", "--in-a-row", type=int, help="Stones in a winning line.  [default: 5]"),
    click.option("--gravity", is_flag=True, default=None, help="Stones fall down their column."),
    click.option("--moves", metavar="TEXT", help='Moves already made, such as "h8 i9".'),
    click.option(
        "--load",
        "path",
        type=click.Path(readable=False),
        metavar="FILE",
        help="Start from a game file: SGF, Piskvork .psq or a move list.",
    ),
    click.option(
        "--game",
        type=click.IntRange(1),
        metavar="N",
        help="Which game of the file to load.  [default: the first]",
    ),
)


def position_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the position flags, and pass it their result as `board`."""

    @functools.wraps(command)
    def with_board(moves: str | None, path: str | None, game: int | None, **flags: Any) -> Any:
        rules = {name: flags.pop(name) for name in Rules._fields}
        if path is not None and moves is not None:
            raise click.UsageError("Give --moves or --load, not both.")
        if path is None and game is not None:
            raise click.UsageError("--game chooses among the games of a file, so it needs --load.")
        if path is not None:
            return command(board=_load(path, Rules(**rules), game), **flags)
        board = Board(**{name: value for name, value in rules.items() if value is not None})
        board.play_text(moves or "")
        return command(board=board, **flags)

    for option in reversed(_OPTIONS):
        option(with_board)
    return with_board


def _load(path: str, rules: Rules, game: int | None) -> Board:
    """The board of --load. Whatever of the file goes unused is noted on standard error."""
    try:
        record = read_record(path, rules, game or 1)
    except OSError as error:
        raise ValueError(f"cannot read {printable(path)}: {error.strerror}") from None
    notes = record.notes
    if game is None and record.games_in_file > 1:
        held = plural(record.games_in_file, "game")
        notes = [f"using the first of its {held}; --game N chooses another", *notes]
    for note in notes:
        click.echo(printable(f"Note: {path}: {note}."), err=True)
    return record.board


def describe(board: Board) -> str:
    """The rules and the stage of a game, such as "6x7, 4 in a row, gravity, after 3 moves"."""
    stage = f", after {plural(board.move_count, 'move')}" if board.move_count else ""
    return rules_text(board) + stage
