"""A person's turn: the questions for a move, and the commands that work at them."""

import re
from collections.abc import Callable

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import UnreadableMove
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import either, full_count
from nim._cli.console.wording import amount_list, describe, help_text, number_ranges
from nim._doctor.advice import DrNim
from nim._game.moves import Move, Take
from nim._game.notation import move_name, read_move
from nim._public_game import Game

_PILE = re.compile("[0-9]{1,100}")
_PILE_AND_AMOUNT = re.compile(r"([0-9]+)\s*(?:([-+])\s*|\s)([0-9]+)")
_TAKE = re.compile(r"(?:take|neem|pak)\s+([0-9]+)", re.IGNORECASE)
_ADD = re.compile(r"(?:add|toevoegen|voeg)\s+\+?([0-9]+)(?:\s+toe)?", re.IGNORECASE)
_DUTCH = {"terug": "undo", "stapel": "back", "tip": "hint", "tel": "count", "hulp": "help"}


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
            word = _DUTCH.get(answer.lower(), answer.lower())
            try:
                if word == "undo":
                    self._undo()
                    return None
                if word in commands:
                    with self._dialogue.back_to_prompt():
                        commands[word]()
                elif move := self._read(answer):
                    return move
            except ValueError as error:
                self._dialogue.complain(error)

    def _question(self) -> str:
        """It offers only what is allowed now."""
        fields = {"name": self._name, "offer": self._offer()}
        if self._pile is None:
            return tr("{name}, which pile ({offer})? ", **fields)
        if not self._several:
            return tr("{name}, how many stones ({offer})? ", **fields)
        return tr(
            "{name}, how many stones from pile {pile} ({offer})? ", pile=self._pile + 1, **fields
        )

    def _offer(self) -> str:
        """The piles that allow a move, or the amounts that the chosen pile allows."""
        if self._pile is None:
            return number_ranges([pile + 1 for pile in self._open_piles])
        takes, adds = self._game._amounts_on(self._pile)
        offers = [tr("take {amounts}", amounts=amount_list(takes))] if takes else []
        if adds:
            offers.append(tr("add with {amounts}", amounts=either([f"+{each}" for each in adds])))
        return "; ".join(offers)

    def _read(self, answer: str) -> Move | None:
        """A legal move, or None if the answer picked a pile."""
        if self._pile is None and _PILE.fullmatch(answer):
            self._pick_pile(int(answer) - 1)
            return None
        if self._several and (both := _PILE_AND_AMOUNT.fullmatch(answer)):
            answer = f"{both[1]}{both[2] or '-'}{both[3]}"
        try:
            move = read_move(_without_verb(answer), self._pile)
        except UnreadableMove:
            raise ValueError(self._why_unreadable(answer)) from None
        self._check(move)
        return move

    def _why_unreadable(self, answer: str) -> str:
        """What the question wanted in place of this answer."""
        text = brief(answer)
        if self._pile is None:
            if not answer:
                return tr("I need a pile; type one of the piles shown, or type help")
            return tr("{text} is not a pile; type one of the piles shown, or type help", text=text)
        if not answer:
            return tr("I need an amount; type one of the amounts shown, or type help")
        return tr("{text} is not an amount; type one of the amounts shown, or type help", text=text)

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
            raise ValueError(tr("there is only one pile to pick; type undo to take back a move"))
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
        raise ValueError(tr("you have no move to undo"))

    def _help(self) -> None:
        """Say the rules in force and the commands."""
        self._dialogue.say(help_text(self._several, self._game.rules))

    def _hint(self) -> None:
        """Say Dr. NIM's move, and who wins if that is proved."""
        with progress_bar(tr("Thinking")) as progress:
            advice = self._doctor.advise(self._game, progress=progress)
        if not advice.proved:
            outlook = tr(
                "Dr. NIM cannot solve a position this large, so there may be a better move."
            )
        elif advice.winner == self._game.turn:
            outlook = tr("With perfect play you win.")
        else:
            outlook = tr("Against perfect play you lose, but this move is the hardest to answer.")
        self._dialogue.say(tr("Hint: {move}.", move=describe(advice.move, self._several)))
        self._dialogue.say(outlook)

    def _count(self) -> None:
        """Say in how many ways the game can go on."""
        with progress_bar(tr("Counting (press Ctrl-C to stop)")) as progress:
            games = self._game.count_games(progress=progress)
        self._dialogue.say(tr("Possible games from here: {games}", games=full_count(games)))


def _without_verb(answer: str) -> str:
    """The bare amount for "take 2" or "add 2", in English or Dutch; any other answer as it is."""
    if taken := _TAKE.fullmatch(answer):
        return taken[1]
    return f"+{added[1]}" if (added := _ADD.fullmatch(answer)) else answer
