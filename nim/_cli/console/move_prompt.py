"""A person's turn: the questions for a move, and the commands that work at them."""

import re
from collections.abc import Callable

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import UnreadableMove
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import full_count
from nim._cli.console.wording import amount_list, describe, help_text, number_ranges, one_of
from nim._doctor.advice import DrNim
from nim._game.moves import Move, Take
from nim._game.notation import move_name, read_move
from nim._public_game import Game

_PILE = re.compile("[0-9]{1,100}")
_PILE_AND_AMOUNT = re.compile(r"([0-9]+)\s*(?:([-+])\s*|\s)([0-9]+)")


class MovePrompt:
    """Asks the player to move in `game`, until they give a legal move or undo one."""

    def __init__(self, dialogue: Dialogue, game: Game, name: str, doctor: DrNim) -> None:
        self._dialogue, self._game, self._name, self._doctor = dialogue, game, name, doctor
        self._open_piles = [pile for pile in range(len(game.piles)) if any(game._amounts_on(pile))]
        self._several = len(game.piles) > 1
        self._pile = None if self._several else 0

    def ask(self) -> Move | None:
        """The move, not yet played; or None if the player went back to an earlier turn."""
        commands: dict[str, Callable[[], None]] = {
            "hint": self._hint,
            "count": self._count,
            "help": self._help,
            "?": self._help,
            "back": self._back,
        }
        while True:
            answer = self._dialogue.read(self._question())
            try:
                if answer.lower() == "undo":
                    self._undo()
                    return None
                if answer.lower() in commands:
                    with self._dialogue.back_to_prompt():
                        commands[answer.lower()]()
                elif move := self._read(answer):
                    return move
            except ValueError as error:
                self._dialogue.complain(error)

    def _question(self) -> str:
        """It offers only what is allowed now."""
        if self._pile is None:
            return f"{self._name}, which pile ({self._offer()})? "
        place = f" from pile {self._pile + 1}" if self._several else ""
        return f"{self._name}, how many stones{place} ({self._offer()})? "

    def _offer(self) -> str:
        """The piles that allow a move, or the amounts that the chosen pile allows."""
        if self._pile is None:
            return number_ranges([pile + 1 for pile in self._open_piles])
        takes, adds = self._game._amounts_on(self._pile)
        offers = [f"take {amount_list(takes)}"] if takes else []
        offers += [f"add with {one_of(f'+{stones}' for stones in adds)}"] if adds else []
        return "; ".join(offers)

    def _read(self, answer: str) -> Move | None:
        """A legal move, or None if the answer picked a pile."""
        if self._pile is None and _PILE.fullmatch(answer):
            self._pick_pile(int(answer) - 1)
            return None
        if self._several and (both := _PILE_AND_AMOUNT.fullmatch(answer)):
            answer = f"{both[1]}{both[2] or '-'}{both[3]}"
        try:
            move = read_move(answer, self._pile)
        except UnreadableMove:
            wanted = "a pile" if self._pile is None else "an amount"
            problem = f"{brief(answer)} is not {wanted}" if answer else f"I need {wanted}"
            raise ValueError(f"{problem}; type one of those offered, or help") from None
        self._check(move)
        return move

    def _pick_pile(self, pile: int) -> None:
        """Choose a pile, unless it allows no move."""
        if pile not in self._open_piles:
            self._check(Take(pile, 1))
        self._pile = pile

    def _check(self, move: Move) -> None:
        """Let the game say what is wrong with a move."""
        self._game.copy().play_text(move_name(move))

    def _back(self) -> None:
        """Forget the chosen pile."""
        if not self._several:
            raise ValueError("there is only one pile to pick; undo takes back a move")
        self._pile = None

    def _undo(self) -> None:
        """Go back to before this player's last move."""
        trial, steps = self._game.copy(), len(self._game.moves)
        for undone in range(1, steps + 1):
            trial.undo()
            if trial.turn == self._game.turn:
                for _ in range(undone):
                    self._game.undo()
                return
        raise ValueError("you have no move to undo")

    def _help(self) -> None:
        """Say the rules in force and the commands."""
        self._dialogue.say(help_text(self._several, self._game.rules))

    def _hint(self) -> None:
        """Say Dr. NIM's move, and who wins if that is proved."""
        with progress_bar("Thinking") as progress:
            advice = self._doctor.advise(self._game, progress=progress)
        if not advice.proved:
            outlook = "It is not proved: this position is beyond Dr. NIM's exact range."
        elif advice.winner == self._game.turn:
            outlook = "With perfect play you win."
        else:
            outlook = "Against perfect play you lose, but this resists best."
        self._dialogue.say(f"Hint: {describe(advice.move, self._several)}.\n{outlook}")

    def _count(self) -> None:
        """Say in how many ways the game can go on."""
        with progress_bar("Counting (Ctrl-C stops)") as progress:
            games = self._game.count_games(progress=progress)
        self._dialogue.say(f"Possible games from here: {full_count(games)}")
