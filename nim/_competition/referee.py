"""One game between two bots, and the check of one bot against random moves."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress
from nim._competition.entries import BotCommand, has_prompt
from nim._competition.process import BotProcess, Forfeit, signals_postponed
from nim._competition.protocol import HELLO, READY, read_answer, write_request
from nim._game.moves import Move
from nim._game.notation import move_name, read_rules, rule_names
from nim._public_game import Game

T = TypeVar("T")

START_SECONDS = 3.0  # that a bot gets to say ready, on top of the time for one move

_BARE_ANSWER = re.compile(rf"\ufeff?(?:{READY}|[-+\d]*)")
_PROMPTED = phrase(
    "calls input() with a prompt, which is printed and so spoils its answer: {line}; write "
    "input() with nothing between the brackets"
)


@dataclass(frozen=True)
class GameRecord:
    """`forfeit` is why the loser lost before the last stone was taken, or None.

    If the other bot then failed too, `opponent_forfeit` says how, and there is no `winner`.
    """

    first: str
    second: str
    piles: tuple[int, ...]
    rules: list[str]
    moves: list[str]
    winner: str | None
    loser: str
    forfeit: str | None
    opponent_forfeit: str | None = None

    def __post_init__(self) -> None:
        texts = [self.first, self.second, self.loser, *self.rules, *self.moves]
        if not all(isinstance(text, str) for text in texts):  # it may come from a file
            raise ValueError("names, rules and moves must be text")
        object.__setattr__(self, "piles", tuple(self.piles))

    def start(self) -> Game:
        """The game before its first move."""
        return Game(self.piles, read_rules(self.rules))

    def forfeits(self) -> dict[str, str]:
        """The reason, for each bot that failed."""
        opponent = self.second if self.loser == self.first else self.first
        reasons = ((self.loser, self.forfeit), (opponent, self.opponent_forfeit))
        return {bot: reason for bot, reason in reasons if reason}


class Entrant:
    """A bot. Its process serves game after game, until a forfeit or the end of a `with`."""

    def __init__(self, entry: BotCommand, move_seconds: float) -> None:
        self.name, self._words, self._move_seconds = entry.name, entry.words, move_seconds
        self._process: BotProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._stop(gently=error is None)

    def prepare(self) -> None:
        """Have a process that is ready for a game, or raise Forfeit."""
        if self._process is not None and self._process.is_running:
            return
        self._stop(gently=False)
        with signals_postponed():  # until `_stop` can reach the process
            self._process = BotProcess(self._words)
        self._ask(HELLO, self._move_seconds + START_SECONDS, _expect_ready)
        self._process.note_offspring()

    def move(self, game: Game) -> Move:
        """The bot's legal move, or Forfeit."""
        request = write_request(game)
        return self._ask(request, self._move_seconds, lambda line: read_answer(line, game))

    def _ask(self, request: str, seconds: float, read: Callable[[str], T]) -> T:
        """What `read` makes of the answer. A bot that fails is ended, and the evidence kept."""
        process = self._process
        assert process is not None, "prepare comes first"
        try:
            return read(process.ask(request, seconds))
        except (Forfeit, ValueError) as error:
            self._stop(gently=False)
            forfeit, line = Forfeit(error.args[0]), process.last_line.strip()
            if not _BARE_ANSWER.fullmatch(line) and has_prompt(self._words):
                forfeit = Forfeit(tr(_PROMPTED, line=brief(line)))
            forfeit.request, forfeit.errors = request, process.errors
            raise forfeit from None

    def _stop(self, *, gently: bool) -> None:
        """End the bot's process, if it has one."""
        if self._process is not None:
            with signals_postponed():
                self._process.close(gently=gently)
                self._process = None


def _expect_ready(answer: str) -> None:
    """Refuse any other answer to the first line."""
    if answer != READY:
        fault = phrase("answered {answer} to the first line, and not {ready!r}")
        raise ValueError(tr(fault, answer=brief(answer), ready=READY))


def play_game(players: tuple[Entrant, Entrant], start: Game) -> GameRecord:
    """Referee a game from `start`, in which the first of the players starts."""
    game, forfeit, opponent_forfeit = start.copy(), None, None
    try:
        for seat in range(2):
            players[seat].prepare()
        while not game.is_over:
            seat = game.turn
            game.play(players[seat].move(game))
        loser = 1 if game.winner == 0 else 0
    except Forfeit as fault:
        loser, forfeit = seat, fault.reason
        opponent_forfeit = _fault_in_finishing(players[1 - loser], game.copy())
    return GameRecord(
        first=players[0].name,
        second=players[1].name,
        piles=start.piles,
        rules=rule_names(start.rules),
        moves=[move_name(move) for move in game.moves],
        winner=None if opponent_forfeit else players[1 - loser].name,
        loser=players[loser].name,
        forfeit=forfeit,
        opponent_forfeit=opponent_forfeit,
    )


def _fault_in_finishing(bot: Entrant, game: Game) -> str | None:
    """To win by forfeit, a bot makes the remaining moves of both sides. This is how it fails."""
    try:
        bot.prepare()
        while not game.is_over:
            game.play(bot.move(game))
    except Forfeit as fault:
        return fault.reason
    return None


def try_out(
    bot: Entrant, starts: Sequence[Game], rng: random.Random, progress: Progress | None
) -> int:
    """The bot's wins from both seats of every start. Its first mistake raises Forfeit."""
    wins = 0
    for done, start in enumerate(starts, 1):
        for seat in range(2):
            game = start.copy()
            bot.prepare()
            while not game.is_over:
                game.play(bot.move(game) if game.turn == seat else rng.choice(game.legal_moves()))
            wins += game.winner == seat
        if progress is not None:
            progress(done / len(starts))
    return wins
