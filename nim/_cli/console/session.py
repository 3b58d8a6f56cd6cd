# Uitbreidingen:
# - Flexibel NIM
# - Geen herhaling
# - Toevoegen
# - Leegmaker speelt door
# - Dr. NIM
"""The console program, from the greeting to "play again?"."""

import random
from collections.abc import Callable
from functools import partial

import click

from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import printable
from nim._cli.console.move_prompt import MovePrompt
from nim._cli.console.narrator import Narrator, is_short_screen
from nim._cli.console.set_up import SetUp, ask_set_up
from nim._cli.console.wording import greeting
from nim._competition.process import Forfeit
from nim._competition.referee import Entrant
from nim._doctor.advice import DrNim
from nim._doctor.levels import choose
from nim._game.moves import Move
from nim._public_game import Game


def run_session(
    dialogue: Dialogue, rng: random.Random, fixed: SetUp | None = None, bot: Entrant | None = None
) -> None:
    """Play games until the players stop.

    A `fixed` set-up replaces the questions, and a `bot` takes the second of its seats.
    """
    set_up, doctor = fixed or SetUp(), DrNim()
    dialogue.say("\n".join(greeting(set_up.rules)))
    while True:
        set_up = fixed or ask_set_up(dialogue, set_up)
        _ConsoleGame(dialogue, set_up, doctor, rng, bot).play()
        if not dialogue.ask_yes_no(tr("Play again?"), default=False):
            dialogue.say(tr("Thanks for playing!"))
            return


class _ConsoleGame:
    """One game between the two players of a set-up, with a starter drawn at random."""

    def __init__(
        self,
        dialogue: Dialogue,
        set_up: SetUp,
        doctor: DrNim,
        rng: random.Random,
        bot: Entrant | None,
    ) -> None:
        self._dialogue, self._doctor, self._rng = dialogue, doctor, rng
        self._game = Game(set_up.piles, set_up.rules)
        starter = rng.randrange(2)
        self._names = set_up.names[starter], set_up.names[1 - starter]
        self._narrator = Narrator(dialogue, self._game, self._names)
        self._computers: dict[int, Callable[[], Move]] = {}  # by player
        if bot is not None:
            self._computers[1 - starter] = partial(self._bots_move, bot)
        elif set_up.level is not None:
            self._computers[1 - starter] = partial(self._doctors_move, set_up.level)

    def play(self) -> None:
        """Play to the end, and announce the winner."""
        game, names, say = self._game, self._names, self._dialogue.say
        start = tr("{name} starts, chosen at random. Type help to see the commands.", name=names[0])
        say(f"\n{start}")
        try:
            while game.winner is None:
                self._play_turn()
        except Forfeit as fault:
            reason = printable(str(fault))
            say(tr("{name} forfeits: {reason}", name=names[game.turn], reason=reason))
            ending = tr("{name} wins by forfeit.", name=names[1 - game.turn])
        else:
            winner, loser = names[game.winner], names[1 - game.winner]
            ending = tr("{winner} took the last stone and wins!", winner=winner)
            if game.rules.misere:
                ending = tr(
                    "{loser} took the last stone, so {winner} wins!", loser=loser, winner=winner
                )
        say(click.style(f"\n{ending}", bold=True))

    def _play_turn(self) -> None:
        """One move, or an undo. A short screen shows the piles only when a person is to move."""
        name, computer = self._names[self._game.turn], self._computers.get(self._game.turn)
        if computer is None or not is_short_screen():
            self._narrator.show_piles()
        ask = computer or MovePrompt(self._dialogue, self._game, name, self._doctor).ask
        if move := ask():
            self._narrator.play(move)
        else:
            self._dialogue.say(
                tr("The game is back to just before the last move of {name}.", name=name)
            )

    def _doctors_move(self, level: str) -> Move:
        """His move, with a remark if it is not proved."""
        with progress_bar(tr("Dr. NIM is thinking")) as progress:
            move, unproved = choose(level, self._doctor, self._game, self._rng, progress)
        if unproved:
            self._dialogue.say(
                tr("Dr. NIM cannot solve a position this large, so his move may not be the best.")
            )
        return move

    def _bots_move(self, bot: Entrant) -> Move:
        """Its move. After a forfeit in an earlier game it is started afresh."""
        bot.prepare()
        return bot.move(self._game)
