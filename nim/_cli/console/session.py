# Uitbreidingen:
# - Flexibel NIM
# - Geen herhaling
# - Toevoegen
# - Leegmaker speelt door
# - Dr. NIM
"""The console program, from the greeting to "play again?"."""

import random

import click

from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.progress import progress_bar
from nim._cli.console.move_prompt import MovePrompt
from nim._cli.console.set_up import DOCTOR, SetUp, ask_set_up
from nim._cli.console.wording import EXTENSIONS, GREETING, describe
from nim._doctor.advice import DrNim
from nim._doctor.levels import choose
from nim._game.moves import Move
from nim._game.notation import rule_names
from nim._public_game import Game


def run_session(dialogue: Dialogue, rng: random.Random, fixed: SetUp | None = None) -> None:
    """Play games until the players stop. A `fixed` set-up replaces the questions."""
    dialogue.say(GREETING)
    set_up, doctor = fixed or SetUp(), DrNim()
    for name in rule_names(set_up.rules):
        dialogue.say(f"\n{EXTENSIONS[name]}")
    while True:
        set_up = fixed or ask_set_up(dialogue, set_up)
        _Match(dialogue, set_up, doctor, rng).play()
        if not dialogue.ask_yes_no("Play again?", default=False):
            dialogue.say("Thanks for playing!")
            return


class _Match:
    """One game between the two players of a set-up, with a starter drawn at random."""

    def __init__(
        self, dialogue: Dialogue, set_up: SetUp, doctor: DrNim, rng: random.Random
    ) -> None:
        self._dialogue, self._doctor, self._rng = dialogue, doctor, rng
        self._game = Game(set_up.piles, set_up.rules)
        starter = rng.randrange(2)
        self._names = set_up.names[starter], set_up.names[1 - starter]
        self._levels = (None, set_up.level) if starter == 0 else (set_up.level, None)

    def play(self) -> None:
        """Play to the end, and announce the winner."""
        game, say = self._game, self._dialogue.say
        say(f"\nThe draw is made: {self._names[0]} starts. At your turn, help lists the commands.")
        while game.winner is None:
            say(f"\n{game}\n")
            name, level = self._names[game.turn], self._levels[game.turn]
            if level is not None:
                self._make(self._doctors_move(level))
            elif move := MovePrompt(self._dialogue, game, name, self._doctor).ask():
                self._make(move)
            else:
                say(f"Back to before the last move of {name}.")
        say(click.style(f"\n{self._names[game.winner]} took the last stone and wins!", bold=True))

    def _doctors_move(self, level: str) -> Move:
        """His move, with a remark if it is not proved."""
        with progress_bar(f"{DOCTOR} is thinking") as progress:
            move, unproved = choose(level, self._doctor, self._game, self._rng, progress)
        if unproved:
            self._dialogue.say(f"This is beyond {DOCTOR}'s exact range: his move is not proved.")
        return move

    def _make(self, move: Move) -> None:
        """Play a move, and announce it with the extra turn and the skips that follow."""
        game, say = self._game, self._dialogue.say
        mover, name = game.turn, self._names[game.turn]
        game.play(move)
        say(f"{name} {describe(move, len(game.piles) > 1, 's')}.")
        if game.position.extra_turn or game.skipped[:1] == (mover,):  # skipped on that very turn
            say(f"{name} emptied a pile and gets an extra turn.")
        for player in game.skipped:
            say(f"{self._names[player]} cannot take and is skipped, and chooses freely next time.")
