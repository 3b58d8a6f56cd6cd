"""One game between two bots."""

import os
import shlex
import shutil
from dataclasses import dataclass

from gomoku_fast._runtime.checks import brief
from nim._competition.process import BotProcess, Forfeit
from nim._competition.protocol import HELLO, READY, read_answer, write_request
from nim._competition.signals import signals_postponed
from nim._game.moves import Move
from nim._game.notation import move_name, rule_names
from nim._public_game import Game

START_SECONDS = 3.0  # that a bot gets to say ready, on top of the time for one move


@dataclass(frozen=True)
class GameRecord:
    """`forfeit` is why the loser lost before the last stone was taken, or None."""

    first: str
    second: str
    piles: tuple[int, ...]
    rules: list[str]
    moves: list[str]
    winner: str
    loser: str
    forfeit: str | None


def split_command(command: str) -> list[str]:
    """The words of a command whose program exists. Quotes group words, but no shell runs."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise ValueError(f"cannot read the command {brief(command)}: {error}") from None
    if not words:
        raise ValueError("a bot's command cannot be empty")
    if shutil.which(words[0]) is None:
        raise ValueError(
            f"{brief(words[0])} is not a program that can be run; "
            'give each bot as one quoted command, such as "python bot.py"'
        )
    return words


class Entrant:
    """A bot. Its process serves game after game, and is replaced after a forfeit."""

    def __init__(self, name: str, command: str, move_seconds: float) -> None:
        self.name = name
        self._command = split_command(command)
        self._move_seconds = move_seconds
        self._process: BotProcess | None = None

    def prepare(self) -> None:
        """Have a process that is ready for a game."""
        if self._process is not None and self._process.is_running:
            return
        self.stop(gently=False)
        with signals_postponed():  # until `stop` can reach the process
            self._process = BotProcess(self._command)
        answer = self._process.ask(HELLO, self._move_seconds + START_SECONDS)
        self._process.note_offspring()
        if answer != READY:
            raise Forfeit(f"answered {brief(answer)} to the first line, and not {READY!r}")

    def move(self, game: Game) -> Move:
        """The bot's legal move, or Forfeit."""
        assert self._process is not None, "prepare comes first"
        try:
            return read_answer(self._process.ask(write_request(game), self._move_seconds), game)
        except ValueError as error:
            raise Forfeit(str(error)) from None

    def stop(self, *, gently: bool) -> None:
        """End the bot's process, if it has one."""
        if self._process is not None:
            with signals_postponed():
                self._process.close(gently=gently)
                self._process = None


def play_game(players: tuple[Entrant, Entrant], start: Game) -> GameRecord:
    """Referee a game from `start`, in which the first of the players starts."""
    game, forfeit = start.copy(), None
    try:
        for asked in players:
            asked.prepare()
        while not game.is_over:
            asked = players[game.turn]
            game.play(asked.move(game))
        winner = players[game.winner or 0]
    except Forfeit as reason:
        asked.stop(gently=False)
        winner, forfeit = players[1 - players.index(asked)], str(reason)
    return GameRecord(
        first=players[0].name,
        second=players[1].name,
        piles=start.piles,
        rules=rule_names(start.rules),
        moves=[move_name(move) for move in game.moves],
        winner=winner.name,
        loser=players[1 - players.index(winner)].name,
        forfeit=forfeit,
    )
