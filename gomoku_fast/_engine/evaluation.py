"""What the engine is asked, and what it answers."""

from dataclasses import dataclass

from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import seconds, whole_number
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.pickles import Versioned
from gomoku_fast._solving.solver import Result

DEFAULT_MOVE_TIME = 1.0
WIN_SCORE, PROVED_SCORE = 30_000, 29_500  # a proved win has the first, less the moves to go
CLEAR_LEAD = 200  # a score that stands for a factor e in the odds of winning


@dataclass(frozen=True)
class Limit(Versioned):
    """The `seconds` to think, or the `nodes` to search, whichever end first.

    With neither it is one second. `math.inf` seconds last until `Engine.stop`.
    """

    seconds: float | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.nodes is not None:
            vars(self)["nodes"] = whole_number("nodes", self.nodes, 1)
        if self.seconds is not None:
            vars(self)["seconds"] = seconds("seconds", self.seconds)
        elif self.nodes is None:
            vars(self)["seconds"] = DEFAULT_MOVE_TIME


def move_limit(move_time: float | None, nodes: int | None) -> Limit:
    """The limit of the options `move_time` and `nodes`, of which the second replaces the first."""
    move_time = None if move_time is None else seconds("move_time", move_time)
    return Limit(move_time) if nodes is None else Limit(nodes=nodes)


def proved_score(result: Result | None, side: Stone, moves: int | None = None) -> int:
    """The score of a proved result for one side, if it may take so many more moves."""
    size = PROVED_SCORE if moves is None else max(PROVED_SCORE, WIN_SCORE - moves)
    return size if result == side.value else -size if result == side.opponent.value else 0


def moves_to_go(score: int | None) -> int | None:
    """The winner's own moves in the win or loss that a score stands for, if they are proved."""
    return (WIN_SCORE - abs(score) + 1) // 2 if score and abs(score) > PROVED_SCORE else None


@dataclass(frozen=True)
class Candidate(Tabular, Versioned):
    """A move, its `score` for the mover, and the `line` of play that is expected from it on.

    `proved` is the result under perfect play after the move, if that is certain. `length` is then
    the number of stones at the end, if that is known: exactly under gravity, and otherwise at most.
    """

    move: tuple[int, int]
    score: int
    proved: Result | None
    length: int | None
    line: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Evaluation(Tabular, Versioned):
    """The best moves in order, and the result of the position itself if that is `proved`.

    The search has looked `depth` moves ahead, and at `nodes` positions.
    """

    candidates: tuple[Candidate, ...]
    depth: int
    nodes: int
    proved: Result | None
