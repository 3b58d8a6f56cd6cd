"""The state of a game between two seats, without input or output. A front end shows it and asks."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from gomoku_fast._board import Board
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import Candidate, Evaluation, Limit, move_limit
from gomoku_fast._engine.swap2 import check_swap2, chosen_colour, even_stones
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import position_of, private_board
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast.players._names import COMPUTER_NAMES, PERFECT, make_player
from gomoku_fast.players._perfect import check_solvable

HUMAN = phrase("human")
PLAYER_NAMES = (HUMAN, *COMPUTER_NAMES)

_SWAP2_LIMIT = Limit(nodes=20_000)  # for each position that the computer judges
_FIRST_STONES, _ALL_STONES = 3, 5  # of a swap2 opening


class Phase(Enum):
    """What a game is waiting for."""

    OPENING = auto()  # a stone of a swap2 opening
    CHOICE = auto()  # of a colour, after such stones
    MOVE = auto()
    OVER = auto()


@dataclass(frozen=True)
class Seat:
    """A player by name; `computer` makes its move on a board, and is None for a human."""

    name: str
    computer: Callable[[Board], object] | None


@dataclass(frozen=True)
class Thinking:
    """The settings that all computer players of a game share, the one behind `hint` included."""

    seed: int | None = None
    move_time: float | None = None
    nodes: int | None = None
    threads: int | None = 1

    def stream(self, side: int, game: int) -> int | None:
        """A seed of its own for each player, and a new one in each game."""
        return None if self.seed is None else 2 * self.seed + side + (game << 64)

    def seat(self, name: str, seed: int | None) -> Seat:
        """One named player."""
        if name == HUMAN:
            return Seat(name, None)
        if name == "random":  # the exercise's computer
            rng = random.Random(native_seed(seed))
            return Seat(name, lambda board: board.play_random(rng))
        player = make_player(name, **vars(self) | {"seed": seed})
        return Seat(name, lambda board: board.play(*player.choose(board)))


def check_players(names: tuple[str, str], board: Board, swap2: bool = False) -> None:
    """Raise BudgetExceeded if one of these players cannot play this game."""
    if PERFECT in names:
        check_solvable(private_board(board), names[1] != PERFECT and not swap2)


class Game:
    """A board, the `first` and the `second` player, and all that has happened between them.

    A request that the game does not allow raises a ValueError, and changes nothing.
    """

    def __init__(
        self, board: Board, first: str, second: str, thinking: Thinking, swap2: bool = False
    ) -> None:
        self._limit = move_limit(thinking.move_time, thinking.nodes)
        self.thinking, self._names = thinking, (first, second)
        self.number = 0  # of the games that these players have begun
        self._engine = Engine(None, thinking.threads, thinking.seed)  # for hints and for swap2
        self.load(board, swap2)

    def load(self, board: Board, swap2: bool = False) -> None:
        """Let the same players go on with the game on another board."""
        if swap2:
            check_swap2(rules_of(board))
            if position_of(board).stones or board.turn is not Stone.BLACK:
                raise ValueError(
                    tr("a swap2 opening starts on the empty board, with Black to move")
                )
        check_players(self._names, board, swap2)
        self.board, self.is_swap2 = board, swap2
        self._begin()

    def rematch(self, swapped: bool = False) -> None:
        """Start again, with players who do not repeat their last game, and may change places."""
        if swapped:
            check_players(self._names[::-1], Board.from_position(self.board.start), self.is_swap2)
            self._names = self._names[::-1]
        while self.board.move_count:
            self.board.undo()
        self._begin()

    def _begin(self) -> None:
        """Seat the players."""
        seeds = [self.thinking.stream(side, self.number) for side in range(2)]
        self.number += 1
        self.first, self.second = map(self.thinking.seat, self._names, seeds)
        self.seats = {Stone.BLACK: self.first, Stone.WHITE: self.second}
        self.resigned: Stone | None = None
        self._rng = random.Random(native_seed(seeds[0]))
        self._opening = _FIRST_STONES if self.is_swap2 else 0  # its stones, which undo leaves
        self._has_colours = not self.is_swap2
        self._undone: tuple[Cell, ...] = ()  # the whole game, as it was before any undo
        self._stops: set[int] = set()  # its number of moves before each undo

    @property
    def phase(self) -> Phase:
        """What has to happen next."""
        if not self._has_colours:
            return Phase.OPENING if self.board.move_count < self._opening else Phase.CHOICE
        return Phase.OVER if self.board.is_over or self.resigned else Phase.MOVE

    @property
    def actor(self) -> Seat:
        """Who has to do that."""
        if self._has_colours:
            return self.seats[self.board.turn]
        is_first = (self.phase is Phase.OPENING) == (self._opening == _FIRST_STONES)
        return self.first if is_first else self.second

    @property
    def may_add_stones(self) -> bool:
        """Whether the actor may leave the choice of a colour to the other player."""
        return self.phase is Phase.CHOICE and self._opening == _FIRST_STONES

    def is_human(self, stone: Stone) -> bool:
        """Whether a human plays this colour."""
        return self.seats[stone].computer is None

    def play(self, move: Cell) -> None:
        """Make a move, or put down a stone of the opening."""
        if self.phase is Phase.CHOICE:
            raise IllegalMove(tr("that is not possible now"))
        self._check_unfinished()
        self.board.play(*move)

    def choose(self, colour: Stone | None) -> None:
        """Give the actor a colour, or for None two more stones to put down."""
        if self.phase is not Phase.CHOICE or not (colour or self.may_add_stones):
            raise ValueError(tr("that is not possible now"))
        if colour is None:
            self._opening = _ALL_STONES
            return
        if (self.actor is self.first) != (colour is Stone.BLACK):
            self.seats = {Stone.BLACK: self.second, Stone.WHITE: self.first}
        self._has_colours = True

    def let_computer_act(self) -> None:
        """Let the actor, which must be a computer, do what the phase asks."""
        board, computer = self.board, self.actor.computer
        self._check_unfinished()
        if computer is None:
            raise ValueError(tr("that is not possible now"))
        if self.phase is Phase.MOVE:
            computer(board)
        elif self.phase is Phase.CHOICE:
            self.choose(chosen_colour(self._judge(board), self.may_add_stones))
        else:
            stones = self._opening - board.move_count
            board._play_all(even_stones(board, stones, self._judge, self._rng))

    def _judge(self, board: LinkedBoard) -> Candidate:
        """The best move in a position of the opening."""
        return self._engine.analyse(board, _SWAP2_LIMIT, top=1, prove=False).candidates[0]

    def hint(self, top: int | None) -> Evaluation:
        """The best moves."""
        self._check_unfinished()
        return self._engine.analyse(self.board, self._limit, top)

    def resign(self) -> None:
        """Let the side to move give up."""
        if self.phase is not Phase.MOVE:
            raise ValueError(tr("that is not possible now"))
        self.resigned = self.board.turn

    def _check_unfinished(self) -> None:
        """Refuse to go on after the end."""
        if self.phase is Phase.OVER:
            raise IllegalMove(tr("the game is over"))

    @property
    def undoable(self) -> int:
        """How many moves can be taken back. A swap2 opening stays."""
        return self.board.move_count - self._opening if self._has_colours else 0

    @property
    def usual_undo(self) -> int:
        """How many moves lead back to before the asking human's last move; 0 if there is none."""
        board, depth = self.board, self.undoable
        if self.is_human(board.turn) and depth >= 2:
            return 2
        is_alone = depth > 0 and (board.is_over or depth == 1)  # it has no reply
        return int(is_alone and self.is_human(board.turn.opponent))

    def undo(self, moves: int | None = None) -> tuple[Cell, ...]:
        """Take back so many moves; for None a resignation, or a human's move and its reply."""
        if moves is None and self.resigned:
            self.resigned = None
            return ()
        if not 0 < (moves := self.usual_undo if moves is None else moves) <= self.undoable:
            raise ValueError(tr("there is no move of yours to undo"))
        if not self.redoable:
            self._undone, self._stops = self.board.moves, set()
        self.resigned = None
        self._stops.add(self.board.move_count)
        return tuple(reversed([self.board.undo() for _ in range(moves)]))

    @property
    def redoable(self) -> int:
        """How many moves can be made again. Another move than the one taken back ends that."""
        made = self.board.moves
        is_on_track = self._undone[: len(made)] == made and not self.resigned
        return len(self._undone) - len(made) if is_on_track else 0

    def redo(self, moves: int | None = None) -> tuple[Cell, ...]:
        """Make so many moves again, or for None those of the last undo."""
        made = self.board.move_count
        if moves is None:
            moves = min((stop - made for stop in self._stops if stop > made), default=0)
        if not 0 < moves <= self.redoable:
            raise ValueError(tr("there is nothing to redo"))
        self.board._play_all(again := self._undone[made : made + moves])
        return again
