"""The Gomocup protocol, as replies to lines. A command that gets ERROR changes nothing."""

import time
from collections.abc import Callable
from threading import Event

from gomoku_fast import __version__
from gomoku_fast._engines.packed import LARGEST_SIDE
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._pbrain.lines import read_numbers, split_word
from gomoku_fast._pbrain.points import (
    OPPONENT,
    OWN,
    empty_position,
    point_of,
    with_stones,
    without_stone,
)
from gomoku_fast._pbrain.settings import Settings
from gomoku_fast._runtime.budget import native_seed, process_overhead
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast.players._search import table_budget
from gomoku_fast.players._thinker import Thinker, glance

_MOST_LISTED = LARGEST_SIDE**2 + 1  # so many lines after BOARD cannot all be right


class Session:
    """One conversation with a manager. A search is cut short once `hurry` is set."""

    def __init__(self, hurry: Event | None = None) -> None:
        self._hurry = hurry
        self._settings = Settings()
        self._position: Position | None = None
        self._listing: list[str] | None = None  # the lines between BOARD and DONE
        self._thinkers: dict[int | None, Thinker] = {}  # at most one, by its memory limit
        self._commands: dict[str, Callable[[str], str | None]] = {
            "START": self._start,
            "RECTSTART": self._rectstart,
            "RESTART": self._restart,
            "TAKEBACK": self._takeback,
            "BEGIN": self._begin,
            "TURN": self._turn,
            "BOARD": self._board,
            "DONE": self._done,
            "INFO": self._settings.note,
            "ABOUT": self._about,
        }

    def answer(self, line: str) -> list[str]:
        """The replies to one line that is not END."""
        word, rest = split_word(line)
        if self._listing is not None and word not in ("DONE", "INFO"):
            if word in self._commands:
                self._listing = None
                return [f"ERROR BOARD was not closed by DONE before {word}", *self.answer(line)]
            if len(self._listing) < _MOST_LISTED:
                self._listing.append(line)
            return []
        if word not in self._commands:
            return [f"UNKNOWN command {brief(line)}"]
        try:
            reply = self._commands[word](rest)
        except (ValueError, BudgetExceeded, MemoryError) as error:
            reply = f"ERROR {str(error) or 'the system has no more memory'}"
        return [] if reply is None else [reply]

    def _started(self) -> Position:
        """The board, which a START must have made."""
        if self._position is None:
            raise ValueError("there is no board yet: send START first")
        return self._position

    def _new_game(self, position: Position) -> str:
        """Begin on an empty board, and do now what would otherwise slow the first move."""
        glance(private_board(position), 0, 0, True)
        process_overhead()
        if self._position is not None and self._position.stones:
            self._settings.end_game()
        self._position = position
        return "OK"

    def _start(self, text: str) -> str:
        """START size"""
        (size,) = read_numbers(text, "a size")
        return self._new_game(empty_position(size, size))

    def _rectstart(self, text: str) -> str:
        """RECTSTART width,height"""
        width, height = read_numbers(text, "width,height")
        return self._new_game(empty_position(width, height))

    def _restart(self, text: str) -> str:
        """RESTART: a new game of the same size."""
        _expect_nothing(text)
        return self._new_game(Position(self._started().rules))

    def _takeback(self, text: str) -> str:
        """TAKEBACK x,y"""
        self._position = without_stone(self._started(), *read_numbers(text, "x,y"))
        return "OK"

    def _begin(self, text: str) -> str:
        """BEGIN: the engine makes the first move."""
        _expect_nothing(text)
        if self._started().stones:
            raise ValueError("BEGIN needs an empty board")
        return self._move(self._started())

    def _turn(self, text: str) -> str:
        """TURN x,y: the opponent's move, which asks for ours."""
        return self._move(with_stones(self._started(), [(*read_numbers(text, "x,y"), OPPONENT)]))

    def _board(self, text: str) -> None:
        """BOARD: a whole position follows. Its one reply comes after DONE."""
        self._listing = [f"BOARD {text}"] if text else []

    def _done(self, text: str) -> str:
        """DONE: the end of a position, which asks for our move."""
        listing, self._listing = self._listing, None
        if listing is None:
            raise ValueError("DONE without BOARD")
        _expect_nothing(text)
        stones = (read_numbers(line, "x,y,field") for line in listing)
        return self._move(with_stones(Position(self._started().rules), stones))

    def _about(self, text: str) -> str:
        """ABOUT"""
        return f'name="gomoku-fast", version="{__version__}"'

    def _thinker(self) -> Thinker:
        """The search, with a table that fits the manager's memory limit."""
        limit = self._settings.max_memory
        if limit not in self._thinkers:
            self._thinkers.clear()
            self._thinkers[limit] = Thinker(native_seed(None), table_budget(limit), self._hurry)
        return self._thinkers[limit]

    def _move(self, position: Position) -> str:
        """Choose and play a move in `position`, which then becomes the board."""
        started = time.monotonic()
        self._settings.check()
        thinker, board = self._thinker(), private_board(position)
        seconds = self._settings.move_time() - (time.monotonic() - started)
        x, y = point_of(position, thinker.for_seconds(board, max(0.0, seconds)).move)
        self._position = with_stones(position, [(x, y, OWN)])
        self._settings.spend(time.monotonic() - started)
        return f"{x},{y}"


def _expect_nothing(text: str) -> None:
    """Refuse text after a command that takes none."""
    if text:
        raise ValueError(f"unexpected {brief(text)} after the command")
