"""Players by name, as the commands and the menu offer them."""

from collections.abc import Callable

from gomoku_fast._engine.evaluation import DEFAULT_MOVE_TIME
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr
from gomoku_fast.players._perfect import PerfectPlayer
from gomoku_fast.players._player import Player
from gomoku_fast.players._random import RandomPlayer
from gomoku_fast.players._search import Club, Level, SearchPlayer
from gomoku_fast.players._tactical import Beginner, TacticalPlayer

STRENGTHS = ("beginner", "casual", "club", "expert")
"""The named strengths that play on any board, weakest first."""

PERFECT = "perfect"

_WITHOUT_OPTIONS: dict[str, Callable[[int | None], Player]] = {
    "random": RandomPlayer,
    "tactical": TacticalPlayer,
    "beginner": Beginner,
    "casual": lambda seed: Level(nodes=30, seed=seed),
    "club": lambda seed: Club(seed=seed),
    PERFECT: PerfectPlayer,
}
COMPUTER_NAMES = ("random", "tactical", "search", *STRENGTHS, PERFECT)


def make_player(
    name: str,
    *,
    seed: int | None = None,
    move_time: float | None = None,
    nodes: int | None = None,
    threads: int | None = 1,
) -> Player:
    """The player called "random", "tactical", "search", "perfect" or one of STRENGTHS.

    `move_time`, `nodes` and `threads` are for "search" and "expert", which also varies its opening.
    """
    if name not in COMPUTER_NAMES:
        raise ValueError(
            tr(
                "there is no player {name}; choose from {names}",
                name=brief(name),
                names=", ".join(COMPUTER_NAMES),
            )
        )
    if name in _WITHOUT_OPTIONS:
        return _WITHOUT_OPTIONS[name](seed)
    move_time = DEFAULT_MOVE_TIME if move_time is None else move_time
    if name == "expert" and nodes and seed is None:  # they make it repeat, as they do the search
        seed = 0
    kind = Level if name == "expert" else SearchPlayer
    return kind(move_time=move_time, nodes=nodes, seed=seed, threads=threads)
