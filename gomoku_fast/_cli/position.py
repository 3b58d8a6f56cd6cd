"""The flags that describe a position. --help needs no board, so that is loaded only for use."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from gomoku_fast._game.rules import (
    READY_BOARDS,
    RULE_NAMES,
    Facts,
    board_facts,
    combine_facts,
    rules_in_words,
)
from gomoku_fast._game.stone import Stone
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._records import FORMATS
from gomoku_fast._runtime.language import phrase, tr, tr_plural
from gomoku_fast._terminal.options import together
from gomoku_fast._terminal.text import printable

if TYPE_CHECKING:
    from gomoku_fast._board import Board
    from gomoku_fast._records.record import Record

_FACTS = ("rows", "cols", "in_a_row", "gravity", "rule", "turn")
_SIZE_OPTIONS = {
    ("-m", "--rows"): "Rows of the board.  [default: 15]",
    ("-n", "--cols"): "Columns of the board.  [default: 15]",
    ("-k", "--in-a-row"): "Stones in a winning line.  [default: 5]",
}
_BOARD_OPTION = click.option(
    "--board", metavar="NAME", help=f"{', '.join(READY_BOARDS)}, or such as 6x7."
)
_OPTIONS = (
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
        help="Start from a game file, such as SGF, .psq or a move list.",
    ),
    click.option(
        "--game",
        type=click.IntRange(1),
        metavar="N",
        help="Which game of the file to load.  [default: the first]",
    ),
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        metavar="NAME",
        help="The file's format, such as openings.  [default: as its content tells]",
    ),
    click.option("--ply", type=click.IntRange(0), metavar="N", help="Use only the first N moves."),
)


file_argument = click.argument("file", type=click.Path(readable=False), required=False)
"""Lets a command with the position flags take FILE for --load FILE."""


def position_options(command: Callable[..., Any], read_size: Any = int) -> Callable[..., Any]:
    """Give a command the position flags, and pass it their result as `board`.

    A command that has a parameter `record` also gets what a file says about its game.
    """

    @functools.wraps(command)
    def with_board(**flags: Any) -> Any:
        record = Start.taken_from(flags).record()
        for note in record.notes:
            click.echo(note, err=True)
        if "record" in inspect.signature(command).parameters:
            flags["record"] = record
        return command(board=record.board, **flags)

    size = functools.partial(click.option, type=read_size, metavar="INTEGER")
    sizes = [size(*names, help=text) for names, text in _SIZE_OPTIONS.items()]
    return together(_BOARD_OPTION, *sizes, *_OPTIONS)(with_board)


class Start(NamedTuple):
    """What the position flags say."""

    facts: Facts
    memory: str | None
    position: str | None
    moves: str | None
    load: str | None
    game: int | None
    format: str | None
    ply: int | None

    @staticmethod
    def taken_from(flags: dict[str, Any]) -> Start:
        """Remove those flags from a command's own."""
        facts = {name: flags.pop(name) for name in _FACTS}
        if (file := flags.pop("file", None)) is not None:
            if flags["load"] is not None:
                raise click.UsageError(tr("Give {other} or --load, not both.", other="FILE"))
            flags["load"] = file
        if (name := flags.pop("board")) is not None:
            facts = combine_facts(f"--board {name}", board_facts(name), facts)
        facts = {name: value for name, value in facts.items() if value is not None}
        return Start(facts, flags.get("memory"), *map(flags.pop, Start._fields[2:]))

    def record(self) -> Record:
        """The game that the flags describe."""
        facts, memory, position, moves, load, game, kind, _ = self
        if load is not None and (moves, position) != (None, None):
            other = "--position" if moves is None else "--moves"
            raise click.UsageError(tr("Give {other} or --load, not both.", other=other))
        if load is None and (game, kind) != (None, None):
            problem = phrase("{flag} says how to read a file, so it needs --load.")
            raise click.UsageError(tr(problem, flag="--format" if game is None else "--game"))
        if load is None:
            return self._cut(_typed(facts, memory, position, moves or ""))
        return self._cut(load_game(load, facts, game, kind, memory))

    def line_reader(self) -> Callable[[str], Record]:
        """Reads a line of a file as a game. --format and --ply are then about that line."""
        from gomoku_fast._records.lines import line_reader
        from gomoku_fast._records.record import Request

        start = self._replace(format=self.load and self.format, ply=None).record().board
        read = line_reader(start, Request(self.facts, memory=self.memory), self.format)
        return lambda line: self._cut(read(line))

    def _cut(self, record: Record) -> Record:
        """The game without the moves after --ply."""
        if self.ply is not None and self.ply > (made := record.board.move_count):
            reason = tr_plural(
                "--ply is {ply}, but the game has only {number:,} move",
                "--ply is {ply}, but the game has only {number:,} moves",
                made,
                ply=self.ply,
            )
            raise ValueError(reason)
        while self.ply is not None and record.board.move_count > self.ply:
            record.board.undo()
        return record


def _typed(facts: Facts, memory: str | None, position: str | None, moves: str) -> Record:
    """The game of --position and --moves."""
    with exit_on_ctrl_c():
        from gomoku_fast._game.diagram import read_diagram
        from gomoku_fast._game.notation import may_be_two_columns, two_columns_note
        from gomoku_fast._records.record import Request

    request = Request(facts, memory=memory)
    record = request.start({}) if position is None else request.start_at(read_diagram(position))
    record.board.play_text(moves)
    if record.board.move_count == 1 and may_be_two_columns(moves, record.board.rules):
        record.notes.append(tr("Note: {note}.", note=two_columns_note(moves)))
    return record


def load_game(
    path: str,
    wanted: Facts,
    game: int | None = None,
    kind: str | None = None,
    memory: str | None = None,
) -> Record:
    """The game in a file, with its notes as lines to print. Any failure is a ValueError."""
    from gomoku_fast._records.loading import read_record

    try:
        record = read_record(path, wanted, game or 1, kind, memory)
    except OSError as error:
        cause, path = tr(str(error.strerror)), printable(path)
        raise ValueError(tr("cannot read {path}: {cause}", path=path, cause=cause)) from None
    if game is None and record.games_in_file > 1:
        note = phrase("using the first of its {games:,} games; --game N chooses another")
        record.notes.insert(0, tr(note, games=record.games_in_file))
    record.notes = [
        printable(tr("Note: {path}: {note}.", path=path, note=note)) for note in record.notes
    ]
    return record


def describe(board: Board) -> str:
    """The rules and the stage of a game, such as "6x7, 4 in a row, gravity, after 3 moves"."""
    from gomoku_fast._cli.display import after_moves

    set_up = board.stone_count - board.move_count
    start = tr_plural("from {number:,} set-up stone", "from {number:,} set-up stones", set_up)
    parts = [rules_in_words(board.rules), set_up and start, board.move_count and after_moves(board)]
    return ", ".join(str(part) for part in parts if part)
