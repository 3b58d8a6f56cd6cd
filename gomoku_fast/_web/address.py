"""A game and what a page shows of it, as the page's address holds them after its #."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Self, TypeAlias
from urllib.parse import parse_qsl, urlencode

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Cell, cell_names, read_moves
from gomoku_fast._game.position import Position
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.record import Record
from gomoku_fast._records.saving import RESULTS
from gomoku_fast._records.sgf import DETAILS
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr
from gomoku_fast.players._game import HUMAN, PLAYER_NAMES, Game, Phase, Thinking

Moves: TypeAlias = tuple[Cell, ...]

VIEWS = ("play", "analyse", "review", "setup")

_VERSION = "1"
_OPPONENT = "club"
_ABOUT = re.compile("|".join([*DETAILS, "PB", "PW", "DT", "C[0-9]{1,7}"]))
_LONGEST_ABOUT = 500_000  # characters, since a browser limits the length of an address
_USUAL = dict(
    parse_qsl(
        "rows=15&cols=15&k=5&gravity=0&rule=freestyle&black=&white=&turn=black&moves=&view=play"
        f"&first={HUMAN}&second={_OPPONENT}&swap2=0&chosen=0&resigned=0&engine=",
        keep_blank_values=True,
    )
)


@dataclass(frozen=True)
class Address:
    """The game is `moves`. The page follows `line`, which may leave it, and stands at `ply`."""

    start: Position
    moves: Moves = ()
    line: Moves = ()
    ply: int = 0
    view: str = "play"
    players: tuple[str, str] = (HUMAN, _OPPONENT)  # Black and White, or during swap2 the seats
    swap2: int = 0  # the stones of such an opening
    chosen: bool = False  # whether its colours have been chosen
    resigned: bool = False  # by the side that is to move after the last move
    engine: str = ""  # the colour that the engine plays in a line that is being tried
    about: Mapping[str, str] = field(default_factory=dict)  # SGF's PB and so on; C7 is a comment

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `str(address)`, or one that was typed. Whatever is wrong in it is a ValueError."""
        given = _USUAL | dict(parse_qsl(text))
        if given.get("v", _VERSION) != _VERSION:
            raise ValueError(
                tr("a later release of gomoku-fast wrote this game; upgrade to read it")
            )
        start = _start(given)
        moves = _replayed(start, given["moves"])
        line = _replayed(start, given["line"].strip("-")) if "line" in given else moves
        ply = min(number("ply", given["ply"]), len(line)) if "ply" in given else len(line)
        first, second = (one_of(name, given[name], PLAYER_NAMES) for name in ("first", "second"))
        return cls(
            *(start, moves, line, ply, one_of("view", given["view"], VIEWS), (first, second)),
            swap2=int(one_of("swap2", given["swap2"], ("0", "3", "5"))),
            chosen=given["chosen"] == "1",
            resigned=given["resigned"] == "1",
            engine=given["engine"] and one_of("engine", given["engine"], ("black", "white")),
            about={name: text for name, text in given.items() if _ABOUT.fullmatch(name)},
        )

    def __str__(self) -> str:
        """Such as "v=1&rows=9&moves=h8+i9". What is as usual is left out."""
        start, rules = self.start, self.start.rules
        fields = {"v": _VERSION, "rows": rules.rows, "cols": rules.cols, "k": rules.in_a_row}
        fields |= {"gravity": int(rules.gravity), "rule": rules.rule, "turn": start.turn.value}
        fields |= {
            "black": cell_names(sorted(start.black)),
            "white": cell_names(sorted(start.white)),
        }
        fields |= {"first": self.players[0], "second": self.players[1], "swap2": self.swap2}
        fields |= {"chosen": int(self.chosen), "resigned": int(self.resigned)}
        fields |= {"view": self.view, "engine": self.engine, "moves": cell_names(self.moves)}
        if self.line != self.moves:
            fields["line"] = cell_names(self.line) or "-"
        if self.ply < len(self.line):
            fields["ply"] = self.ply
        unusual = {key: value for key, value in fields.items() if str(value) != _USUAL.get(key)}
        return urlencode({**unusual, **self.about})

    @classmethod
    def of_record(cls, record: Record, is_file: bool) -> Self:
        """A game with a human to move. One from a file is there to be reviewed."""
        board = record.board
        result = {"RE": RESULTS.get(record.result or "")}
        said = dict(zip(("PB", "PW", "DT"), (*record.players, record.date), strict=True))
        comments = {f"C{ply}": "\n\n".join(texts) for ply, texts in record.comments.items()}
        about = {
            key: text for key, text in (result | said | record.details | comments).items() if text
        }
        if len(urlencode(about)) > _LONGEST_ABOUT:
            about = {key: text[:200] for key, text in about.items() if key not in comments}
            record.notes.append(tr("The file's comments are too long for this page to keep."))
        view = ("review" if board.moves else "analyse") if is_file else "play"
        players = (HUMAN, _OPPONENT) if board.turn is Stone.BLACK else (_OPPONENT, HUMAN)
        return cls(
            board.start, board.moves, board.moves, len(board.moves), view, players, about=about
        )

    def record(self) -> Record:
        """The game as a file would hold it. Without one, the moves that were tried are the game."""
        board, details = self.board(self.moves or self.line), dict(self.about)
        comments = {int(key[1:]): [details.pop(key)] for key in self.about if key[1:].isdigit()}
        if self.resigned and not board.is_over:
            details["RE"] = RESULTS[board.turn.opponent.value] + "R"
        players = (None, None) if self.about else self.players
        return Record(board, players=players, details=details, comments=comments)

    def board(self, moves: Moves | None = None) -> Board:
        """The board that the page shows, or that after some other moves."""
        board = Board.from_position(self.start)
        board._play_all(self.line[: self.ply] if moves is None else moves)
        return board

    @property
    def fork(self) -> int:
        """The number of moves that the line shares with the game."""
        pairs = zip(self.moves, self.line, strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    @property
    def seats(self) -> tuple[str, str]:
        """Who moves on the board in this view."""
        black, white = ("expert" if self.engine == side.value else HUMAN for side in Stone)
        return self.players if self.view == "play" else (black, white)

    def game(self) -> Game:
        """The game as far as it is shown. Its computers are stand-ins, which cost no time."""
        first, second = (HUMAN if name == HUMAN else "random" for name in self.seats)
        is_opening = self.view == "play" and self.swap2 > 0 and not self.chosen
        game = Game(self.board(()), first, second, Thinking(), is_opening)
        for move in self.line[: self.ply]:
            game.play(move)
            if game.may_add_stones and self.swap2 > game.board.move_count:
                game.choose(None)
        if self.resigned and self.line[: self.ply] == self.moves and self.view == "play":
            game.resign()
        return game

    def after(self, game: Game) -> Self:
        """The address once a move or a choice has been made in `self.game()`."""
        made = game.board.moves
        if self.view != "play":
            known = () if self.engine else (self.moves, self.line)
            line = next((each for each in known if each[: len(made)] == made), made)
            return replace(self, line=line, ply=len(made))
        is_adding = game.phase is Phase.OPENING and len(made) >= self.swap2
        is_swapped = game.seats[Stone.BLACK] is game.second
        return replace(
            self.with_game(made),
            players=(self.players[is_swapped], self.players[not is_swapped]),
            swap2=5 if is_adding else self.swap2,
            chosen=self.swap2 > 0 and game.phase in (Phase.MOVE, Phase.OVER),
        )

    def with_game(self, moves: Moves) -> Self:
        """The address of a game that has gone another way, of which a file's words are not true."""
        return replace(
            self, moves=moves, line=moves, ply=len(moves), resigned=False, engine="", about={}
        )


def number(name: str, text: str) -> int:
    """A whole number that is not negative."""
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ValueError(
            tr("{name} must be a whole number, not {typed}", name=name, typed=brief(text))
        )
    return int(text)


def one_of(name: str, text: str, choices: Iterable[str]) -> str:
    """One of some words."""
    if text not in choices:
        words = {"name": name, "choices": ", ".join(choices), "typed": brief(text)}
        raise ValueError(tr("{name} must be one of {choices}, not {typed}", **words))
    return text


def _start(given: Mapping[str, str]) -> Position:
    """The rules and the set-up stones of an address."""
    rows, cols, in_a_row = (number(name, given[name]) for name in ("rows", "cols", "k"))
    gravity = one_of("gravity", given["gravity"], ("0", "1")) == "1"
    rules = Rules(rows, cols, in_a_row, gravity, given["rule"])
    black, white = (
        [(row or 0, col) for row, col in read_moves(given[side.value], rules)] for side in Stone
    )
    return Position(rules, black, white, given["turn"])


def _replayed(start: Position, text: str) -> Moves:
    """Typed moves, if they are legal."""
    board = Board.from_position(start)
    board.play_text(text)
    return board.moves
