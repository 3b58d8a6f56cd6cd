"""Tells a game as it is played."""

import shutil
import sys

from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.dialogue import Dialogue
from nim._cli.console.wording import announcement
from nim._game.drawing import draw_low
from nim._game.moves import Move
from nim._public_game import Game

_TALL_SCREEN = 50  # lines that hold the greeting and two drawings of the usual height


def is_short_screen() -> bool:
    """Whether the output goes to a terminal on which lines are scarce."""
    return sys.stdout.isatty() and shutil.get_terminal_size().lines < _TALL_SCREEN


class Narrator:
    """Shows the piles of `game`, and announces its moves. The first of the `names` starts."""

    def __init__(self, dialogue: Dialogue, game: Game, names: tuple[str, str]) -> None:
        self._say, self._game, self._names = dialogue.say, game, names
        self._start = game.piles

    def show_piles(self) -> None:
        """Draw the piles, as high as the screen allows."""
        if is_short_screen():
            self._say(f"\n{draw_low(self._game.piles, self._start)}")
        else:
            self._say(f"\n{self._game}\n")

    def play(self, move: Move) -> None:
        """Play a move, and announce it with the extra turn and the skips that follow."""
        game, say = self._game, self._say
        mover, name = game.turn, self._names[game.turn]
        game.play(move)
        say(announcement(name, move, len(game.piles) > 1))
        if game.position.extra_turn or game.skipped[:1] == (mover,):  # skipped on that very turn
            say(tr("{name} emptied a pile and gets an extra turn.", name=name))
        for skipped in (self._names[player] for player in game.skipped):
            news = phrase("{name} cannot take and is skipped. Next turn, all amounts are allowed.")
            say(tr(news, name=skipped))
