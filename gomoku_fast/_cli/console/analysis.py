"""The `count` and `hint` commands. Ctrl-C during either returns to the prompt."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import gomoku_fast
from gomoku_fast._board import Board
from gomoku_fast._cli.console.seats import Thinking
from gomoku_fast._core.errors import BudgetExceeded
from gomoku_fast._core.notation import cell_name
from gomoku_fast._jobs.budget import DEFAULT_TIME_LIMIT, format_memory
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import full_count, percent, plural
from gomoku_fast.players import SearchPlayer

_EXACT_SECONDS = 3.0
_ESTIMATE_SECONDS = 1.0
_PLANNING_SECONDS = 3.0
_HINT_SECONDS = 1.0


@contextmanager
def _back_to_prompt(dialogue: Dialogue) -> Iterator[None]:
    """However the enclosed job is cut short, the game goes on."""
    try:
        yield
    except KeyboardInterrupt:
        dialogue.say("\nStopped. The game is as it was.")
    except (BudgetExceeded, MemoryError) as error:
        dialogue.complain(str(error) or "the system has no more memory")


def give_hint(dialogue: Dialogue, board: Board, thinking: Thinking) -> None:
    """Say the search player's move, and the result if it proved one."""
    with _back_to_prompt(dialogue):
        dialogue.say("Thinking. Ctrl-C returns to the game.")
        seconds = thinking.move_time or _HINT_SECONDS
        adviser = SearchPlayer(move_time=seconds, nodes=thinking.nodes, seed=thinking.seed)
        advice = adviser.advise(board)
        proof = {
            board.turn.value: " It is a proved win for you.",
            board.turn.opponent.value: " It is a proved loss for you, if your opponent plays well.",
            "draw": " It is a proved draw, if both sides play well.",
        }
        dialogue.say(f"Hint: {cell_name(*advice.move)}.{proof.get(advice.proved or '', '')}")


def count_continuations(dialogue: Dialogue, board: Board, seed: int | None) -> None:
    """Say the exact number of games if that is quick. If not, estimate it and offer to wait."""
    with _back_to_prompt(dialogue):
        dialogue.say("Counting. Ctrl-C returns to the game.")
        try:
            _say_exact(dialogue, board, _EXACT_SECONDS)
        except (BudgetExceeded, MemoryError):
            _say_estimate(dialogue, board, seed)
            if _wants_to_wait(dialogue, board):
                _say_exact(dialogue, board, None)


def _say_exact(dialogue: Dialogue, board: Board, time_limit: float | None) -> None:
    """Count the games, and say how they end."""
    with progress_bar("Counting") as progress:
        result = gomoku_fast.count(board, time_limit=time_limit, progress=progress)
    shares = (result.black_wins, result.white_wins, result.draws)
    black, white, draws = (percent(share, result.games) for share in shares)
    dialogue.say(f"Games from this position, exactly: {full_count(result.games)}")
    dialogue.say(f"Black wins {black} of them, White wins {white}, and {draws} are draws.")


def _say_estimate(dialogue: Dialogue, board: Board, seed: int | None) -> None:
    """Estimate the number of games."""
    from gomoku_fast._cli.reports import estimate_text

    with progress_bar("Estimating") as progress:
        result = gomoku_fast.estimate(
            board, seconds=_ESTIMATE_SECONDS, seed=seed, progress=progress
        )
    dialogue.say(estimate_text(result))


def _wants_to_wait(dialogue: Dialogue, board: Board) -> bool:
    """Offer the exact count if it is in reach."""
    try:
        with progress_bar("Planning the exact count") as progress:
            plan = gomoku_fast.forecast(board, time_limit=_PLANNING_SECONDS, progress=progress)
    except (BudgetExceeded, MemoryError):
        plan = None
    if plan is None or plan.seconds > DEFAULT_TIME_LIMIT:
        dialogue.say("The exact number is out of reach for now.")
        return False
    cost = f"about {_duration(plan.seconds)} and {format_memory(plan.memory)} of memory"
    return dialogue.ask_yes_no(f"The exact number takes {cost}. Wait for it?", default=False)


def _duration(seconds: float) -> str:
    """A rough duration, such as "40 seconds" or "3 minutes"."""
    if seconds < 100:
        return plural(max(1, math.ceil(seconds)), "second")
    return plural(round(seconds / 60), "minute")
