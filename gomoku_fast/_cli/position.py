"""The flags that describe a position."""

import functools
from collections.abc import Callable
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._game.position import charge_boards, diagram_position, position_from
from gomoku_fast._game.rules import READY_BOARDS, RULE_NAMES, Facts, board_facts, combine_facts
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.loading import read_record
from gomoku_fast._runtime.budget import new_control
from gomoku_fast._terminal.text import plural, printable

_FACTS = ("rows", "cols", "in_a_row", "gravity", "rule", "turn")
_SOURCES = ("position", "moves", "load", "game", "ply")
_OPTIONS = (
    click.option("--board", metavar="NAME", help=f"{', '.join(READY_BOARDS)}, or such as 6x7."),
    click.option("-m", "--rows", type=int, help="Rows of the board.  [default: 15]"),
    click.option("-n", "--cols", type=int, help="Columns of the board.  [default: 15]"),
    click.option("-k", "--in-a-row", type=int, help="Stones in a winning line.  [default: 5]"),
    click.option("--gravity", is_flag=True, default=None, help="Stones fall down their column."),
    click.option(
        "--rule",
        type=click.Choice(RULE_NAMES, case_sensitive=False),
        help="Which lines win.  [default: freestyle]",
    ),
    click.option("--position", metavar="TEXT", help='Start from a diagram, such as "x.o/.x./...".'),
    click.option(
        "--turn",
        type=click.Choice(Stone, case_sensitive=False),
        help="Who moves first from the start.  [default: as the stones tell]",
    ),
    click.option("--moves", metavar="TEXT", help='Moves already made, such as "h8 i9".'),
    click.option(
        "--load",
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
    click.option("--ply", type=click.IntRange(0), metavar="N", help="Use only the first N moves."),
)


def position_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the position flags, and pass it their result as `board`."""

    @functools.wraps(command)
    def with_board(**flags: Any) -> Any:
        facts = {name: flags.pop(name) for name in _FACTS}
        sources = {name: flags.pop(name) for name in _SOURCES}
        if (name := flags.pop("board")) is not None:
            facts = combine_facts(f"--board {name}", board_facts(name), facts)
        facts = {name: value for name, value in facts.items() if value is not None}
        if flags.get("memory") is not None:  # before a huge board breaks the budget
            charge_boards(new_control(memory=flags["memory"]), position_from(facts).rules, 1)
        board = _board_from(facts, **sources)
        return command(board=board, **flags)

    for option in reversed(_OPTIONS):
        option(with_board)
    return with_board


def _board_from(
    facts: Facts,
    position: str | None,
    moves: str | None,
    load: str | None,
    game: int | None,
    ply: int | None,
) -> Board:
    """The board that the flags describe."""
    if load is not None and (moves, position) != (None, None):
        other = "--position" if moves is None else "--moves"
        raise click.UsageError(f"Give {other} or --load, not both.")
    if load is None and game is not None:
        raise click.UsageError("--game chooses among the games of a file, so it needs --load.")
    if load is not None:
        return _first_moves(load_game(load, facts, game), ply)
    start = position_from(facts) if position is None else diagram_position(position, facts)
    played = Board.from_position(start)
    played.play_text(moves or "")
    return _first_moves(played, ply)


def _first_moves(board: Board, ply: int | None) -> Board:
    """The board as it was after `ply` moves."""
    if ply is not None and ply > board.move_count:
        raise ValueError(
            f"--ply is {ply}, but the game has only {plural(board.move_count, 'move')}"
        )
    while ply is not None and board.move_count > ply:
        board.undo()
    return board


def load_game(path: str, wanted: Facts, game: int | None) -> Board:
    """The board of --load. Whatever of the file goes unused is noted on standard error."""
    try:
        record = read_record(path, wanted, game or 1)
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
    set_up = board.stone_count - board.move_count
    start = f", from {plural(set_up, 'set-up stone')}" if set_up else ""
    stage = f", after {plural(board.move_count, 'move')}" if board.move_count else ""
    return f"{board.rules}{start}{stage}"
