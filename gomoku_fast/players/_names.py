"""Players by name, as the commands and the menu offer them."""

from gomoku_fast._core.checks import brief
from gomoku_fast.players._player import Player
from gomoku_fast.players._random import RandomPlayer
from gomoku_fast.players._search import SearchPlayer
from gomoku_fast.players._tactical import TacticalPlayer

STRENGTHS = ("beginner", "casual", "club", "expert")
"""The named strengths, weakest first."""


def make_player(
    name: str, *, seed: int | None = None, move_time: float | None = None, nodes: int | None = None
) -> Player:
    """The player called "random", "tactical", "search" or one of STRENGTHS."""
    if name == "random":
        return RandomPlayer(seed)
    if name == "tactical":
        return TacticalPlayer(seed)
    if name == "search" or name in STRENGTHS:
        return SearchPlayer(move_time=move_time or 1.0, nodes=nodes, seed=seed)
    names = ", ".join(("random", "tactical", "search", *STRENGTHS))
    raise ValueError(f"there is no player {brief(name)}; choose from {names}")
