"""The `count` commands. Ctrl-C during either returns to the prompt."""

import time

from gomoku_fast._board import Board
from gomoku_fast._cli.commands.estimate import estimate_text
from gomoku_fast._cli.reports import GAMES_ARE
from gomoku_fast._counting.count import count, hurried_forecast
from gomoku_fast._counting.recursive import count_as_the_exercise
from gomoku_fast._runtime.budget import format_duration, format_memory
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._statistics.estimation import estimate
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import full_count, percent

_EXACT_SECONDS = 3.0
_ESTIMATE_SECONDS = 1.0
_PLANNING_SECONDS = 3.0


class _StillPlanning(Exception):
    """Planning the exact count takes longer than a player should wait unasked."""


def count_continuations(dialogue: Dialogue, board: Board, seed: int | None) -> None:
    """Say the exact number of games if that is quick. If not, estimate it and offer to wait."""
    with dialogue.back_to_prompt():
        dialogue.say(f"{tr(GAMES_ARE)} {tr('Ctrl-C stops it.')}")
        try:
            _say_exact(dialogue, board, time_limit=_EXACT_SECONDS)
        except (BudgetExceeded, MemoryError):
            _say_estimate(dialogue, board, seed)
            if _wants_to_wait(dialogue, board):
                _say_exact(dialogue, board, time_limit=None)


def count_as_the_exercise_does(dialogue: Dialogue, board: Board) -> None:
    """Count by the plain recursion on one thread, and say how long that took."""
    with dialogue.back_to_prompt():
        dialogue.say(tr("Counting by trying every move. Ctrl-C returns to the game."))
        began = time.perf_counter()
        with progress_bar(phrase("Counting")) as progress:
            games = count_as_the_exercise(board, progress)
        dialogue.say(tr("Games from this position, exactly: {games}", games=full_count(games)))
        dialogue.say(
            tr("The recursion took {time}.", time=format_duration(time.perf_counter() - began))
        )


def _say_exact(dialogue: Dialogue, board: Board, time_limit: float | None) -> None:
    """Count the games, and say how they end."""
    with progress_bar(phrase("Counting")) as progress:
        result = count(board, progress=progress, time_limit=time_limit)
    shares = (result.black_wins, result.white_wins, result.draws)
    black, white, draws = (percent(share, result.games) for share in shares)
    dialogue.say(tr("Games from this position, exactly: {games}", games=full_count(result.games)))
    sentence = phrase("Black wins {black} of them, White wins {white}, and {draws} are draws.")
    dialogue.say(tr(sentence, black=black, white=white, draws=draws))


def _say_estimate(dialogue: Dialogue, board: Board, seed: int | None) -> None:
    """Estimate the number of games."""
    with progress_bar(phrase("Estimating")) as progress:
        result = estimate(board, seconds=_ESTIMATE_SECONDS, seed=seed, progress=progress)
    dialogue.say(estimate_text(result))


def _wants_to_wait(dialogue: Dialogue, board: Board) -> bool:
    """Offer the exact count, unless it is out of reach."""
    try:
        offer = tr("The exact number takes {cost}.", cost=_cost_of_counting(board))
    except _StillPlanning:
        offer = tr("The exact number takes longer, and may prove out of reach.")
    except (BudgetExceeded, MemoryError):
        dialogue.say(tr("The exact number is out of reach."))
        return False
    return dialogue.ask_yes_no(f"{offer} {tr('Wait for it?')}", default=False)


def _cost_of_counting(board: Board) -> str:
    """The forecast in words; BudgetExceeded if the count is beyond the default budgets."""
    deadline = time.monotonic() + _PLANNING_SECONDS

    def watch(share: float) -> None:
        if time.monotonic() > deadline:
            raise _StillPlanning

    plan = hurried_forecast(board, watch)
    seconds, memory = format_duration(plan.seconds), format_memory(plan.memory)
    return tr("about {time} and {memory} of memory", time=seconds, memory=memory)
