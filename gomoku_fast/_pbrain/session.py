"""The Gomocup protocol, as replies to lines. A command that gets ERROR changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle

from gomoku_fast import __version__
from gomoku_fast._common.packed import LARGEST_SIDE
from gomoku_fast._game.position import Position, loses_at_once
from gomoku_fast._game.stone import Stone
from gomoku_fast._pbrain.brain import Brain
from gomoku_fast._pbrain.commentary import Commentary
from gomoku_fast._pbrain.lines import read_numbers, split_word
from gomoku_fast._pbrain.points import (
    OPPONENT,
    OWN,
    board_for,
    empty_position,
    point_of,
    sides_exchanged,
    with_stones,
    without_stone,
)
from gomoku_fast._pbrain.settings import Settings, UnplayableRule
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import BudgetExceeded

_MOST_LISTED = LARGEST_SIDE**2 + 1  # so many lines after BOARD cannot all be right
_SILENT = ("YXSTOP", "YXSHOWINFO", "YXHASHCLEAR", "YXBLOCKRESET", "YXBLOCKPATHRESET")
_QUERIES = ("YXQUERYDATABASEALL", "YXQUERYDATABASEONE")  # of a database that we do not have
_UNSUPPORTED = (  # which points and DONE follow too
    *("YXBLOCK", "YXBLOCKUNDO", "YXBLOCKPATH", "YXBLOCKPATHUNDO", "YXEDITTVDDATABASE"),
    *("YXSETBESTMOVEDATABASE", "YXCLEARBESTMOVEDATABASE", "YXEDITLABELDATABASE"),
    *("YXDELETEDATABASEONE", "YXDELETEDATABASEALL", *(f"YXSOOSORVSTEP{n}" for n in range(2, 7))),
)


class Session:
    """One conversation with a manager. During a search it may `say` how that is going.

    `hurry()` says whether a stop is waiting behind the line that is being answered.
    """

    def __init__(
        self, hurry: Callable[[], bool] = bool, say: Callable[[str], object] = bool
    ) -> None:
        self.has_given_up = False  # on a rule that it does not play
        self._settings, self._say = Settings(), say
        self.brain = Brain(self._settings, hurry)
        self._position: Position | None = None
        self._listing: list[str] | None = None  # a word of `_listed`, and the lines until DONE
        self._listed: dict[str, Callable[[list[str]], str | None]] = {
            **{"BOARD": self._board, "YXBOARD": self._yxboard, "SWAP2BOARD": self._swap2},
            **dict.fromkeys(_QUERIES, lambda _: None),
            **{word: partial(_unknown, word.lower()) for word in _UNSUPPORTED},
        }
        self._commands: dict[str, Callable[[str], str | None]] = {
            "START": self._start,
            "RECTSTART": self._rectstart,
            "RESTART": self._restart,
            "TAKEBACK": self._takeback,
            "BEGIN": self._begin,
            "TURN": self._turn,
            "DONE": self._done,
            "INFO": self._info,
            "YXNBEST": self._best_moves,
            "ABOUT": lambda _: f'name="gomoku-fast", version="{__version__}"',
            "YXSHOWFORBID": self._show_forbidden,
            **{f"YXSWAP2STEP{step}": partial(self._yixin_swap2, step) for step in (1, 2, 3)},
            **{word: partial(self._begin_listing, word) for word in self._listed},
            **dict.fromkeys(_SILENT, lambda _: None),
        }

    def answer(self, line: str) -> list[str]:
        """The replies to one line that is not END."""
        word, rest = split_word(line)
        if self._listing is not None and word not in ("DONE", "INFO"):
            if word in self._commands:
                unclosed, self._listing = self._listing[0], None
                return [
                    f"ERROR {unclosed} was not closed by DONE before {word}",
                    *self.answer(line),
                ]
            if len(self._listing) <= _MOST_LISTED:
                self._listing.append(line)
            return []
        if word not in self._commands:
            return [_unknown(line)]
        self._settings.is_yixin |= word.startswith("YX")
        try:
            reply = self._commands[word](rest)
        except (ValueError, BudgetExceeded, MemoryError) as error:
            self.has_given_up = isinstance(error, UnplayableRule)
            reply = f"ERROR {str(error) or 'the system has no more memory'}"
        return [] if reply is None else reply.split("\n")

    def _info(self, text: str) -> None:
        """INFO key value. The rule may come after START."""
        self._settings.note(text)
        if self._position is not None and split_word(text)[0] == "RULE":
            self.brain.warm_up(self._position)

    def _started(self) -> Position:
        """The position, which a START must have made."""
        if self._position is None:
            raise ValueError("there is no board yet: send START first")
        return self._position

    def _new_game(self, position: Position) -> str:
        """Begin on an empty board."""
        self.brain.warm_up(position)
        self._settings.end_game()
        self._position = position
        return "OK"

    def _start(self, text: str) -> str:
        """START size. Yixin-Board sends a width and a height, and gives points as row,column."""
        if len(sides := text.split()) == 2:
            width, height = read_numbers(",".join(sides), "width,height")
            self._settings.is_yixin = True
        else:
            width = height = read_numbers(text, "a size")[0]
        return self._new_game(empty_position(height, width))

    def _rectstart(self, text: str) -> str:
        """RECTSTART width,height"""
        return self._new_game(empty_position(*read_numbers(text, "width,height")))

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

    def _begin_listing(self, word: str, text: str) -> None:
        """BOARD and its like: a whole position follows. Any reply comes after DONE."""
        self._listing = [word, f"{word} {text}"] if text else [word]

    def _done(self, text: str) -> str | None:
        """DONE: the end of a position."""
        listing, self._listing = self._listing, None
        if listing is None:
            raise ValueError("DONE without BOARD")
        _expect_nothing(text)
        return self._listed[listing[0]](listing[1:])

    def _listed_position(self, lines: list[str]) -> Position:
        """The position in lines of x,y,field."""
        stones = (read_numbers(line, "x,y,field") for line in lines)
        return with_stones(Position(self._started().rules), stones)

    def _board(self, lines: list[str]) -> str:
        """BOARD asks for our move."""
        return self._move(self._listed_position(lines))

    def _yxboard(self, lines: list[str]) -> None:
        """yxboard only shows a position. Field 1 is the side to move, whose TURN may follow."""
        self._position = sides_exchanged(self._listed_position(lines))

    def _swap2(self, lines: list[str]) -> str:
        """SWAP2BOARD lists no, three or five stones. SWAP takes Black; or we add stones."""
        owners = cycle((OWN, OPPONENT))
        stones = ((*read_numbers(line, "x,y"), next(owners)) for line in lines)
        position = with_stones(Position(self._started().rules), stones)
        position = replace(position, turn=Stone.WHITE if lines else Stone.BLACK)
        added = [point_of(position, cell) for cell in self.brain.swap2(position)]
        opened = with_stones(position, ((*point, next(owners)) for point in added))
        self._position = sides_exchanged(opened) if len(added) == 1 else opened
        return " ".join(f"{x},{y}" for x, y in added) or "SWAP"

    def _yixin_swap2(self, step: int, text: str) -> str:
        """The same three decisions, on the position of the last yxboard."""
        position = self._started() if step > 1 else Position(self._started().rules)
        added = [point_of(position, cell) for cell in self.brain.swap2(position)]
        if len(added) < 2:
            return f"MESSAGE SWAP2 SWAP{step - 1} {'NO' if added else 'YES'}"
        numbered = enumerate(added, len(position.stones) + 1)
        return "\n".join(f"MESSAGE SWAP2 MOVE{number} {x} {y}" for number, (x, y) in numbered)

    def _show_forbidden(self, text: str) -> str:
        """yxshowforbid: the points that Black, if it is to move under renju, may not take."""
        position = self._started()
        board = board_for(position, self._settings.checked_rule())
        cells = (cell for cell in board.legal_moves() if loses_at_once(board, cell))
        return f"FORBID {''.join('{:02}{:02}'.format(*point_of(position, c)) for c in cells)}."

    def _best_moves(self, text: str) -> str:
        """yxnbest N: report so many candidates for the side to move, and play the best."""
        (top,), position = read_numbers(text, "a number of moves"), self._started()
        if top < 1:
            raise ValueError("yxnbest needs a number from 1 on")
        own = position if position.turn is Stone.BLACK else sides_exchanged(position)
        return self._move(own, top, must_report=True)

    def _move(self, position: Position, top: int = 1, must_report: bool = False) -> str:
        """Choose and play our move in `position`, which then becomes the board."""
        commentary = Commentary(position, self._settings.is_yixin, self._say)
        found = self.brain.evaluate(replace(position, turn=Stone.BLACK), top, commentary.follow)
        commentary.finish(found, must_report or bool(self._settings.limit("show_detail")))
        x, y = point_of(position, found.candidates[0].move)
        self._position = replace(with_stones(position, [(x, y, OWN)]), turn=Stone.WHITE)
        return f"{x},{y}"


def _unknown(command: str, _lines: object = None) -> str:
    """The one reply to a command that we do not have."""
    return f"UNKNOWN command {brief(command)}"


def _expect_nothing(text: str) -> None:
    """Refuse text after a command that takes none."""
    if text:
        raise ValueError(f"unexpected {brief(text)} after the command")
