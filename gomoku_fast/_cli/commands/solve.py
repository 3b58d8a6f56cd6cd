"""`gomoku solve`: the proved result under perfect play."""

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._game.notation import cell_name
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._solving.solve import Solution, solve
from gomoku_fast._terminal.options import (
    examples,
    json_option,
    memory_option,
    print_json,
    time_limit_option,
)
from gomoku_fast._terminal.progress import progress_bar


@click.command(
    "solve",
    epilog=examples(
        "gomoku solve -m 5 -n 6 -k 4",
        'gomoku solve --moves "h8 a1 i8 a15 h9 o1"',
        "gomoku solve -m 6 -n 7 -k 4 --gravity --json",
    ),
)
@position_options
@time_limit_option
@memory_option
@json_option
def command(board: Board, time_limit: float, memory: str | None, as_json: bool) -> None:
    """Prove who wins under perfect play, and give a best move.

    It never guesses: without a proof at the time limit, the exit status is 3.
    """
    with progress_bar(phrase("Solving")) as progress:
        solution = solve(board, time_limit=time_limit, memory=memory, progress=progress)
    if as_json:
        move = solution.best_move
        print_json({"result": solution.result, "best_move": move and cell_name(*move)})
    else:
        click.echo(f"{describe(board)}\n{_in_words(solution, board)}")


def _in_words(solution: Solution, board: Board) -> str:
    """The result and the move, for people."""
    winner, mover = solution.winner, board.turn.label
    if solution.best_move is None and winner is None:
        return tr("The game is over: it is a draw.")
    if solution.best_move is None:
        return tr("The game is over: {winner} has won.", winner=winner and winner.label)
    verdict = tr("With perfect play it is a draw.")
    if winner is not None:
        verdict = tr("With perfect play {winner} wins.", winner=winner.label)
    advice = phrase("A best move for {mover} is {move}.")
    if winner is board.turn.opponent:
        advice = phrase("Every move loses for {mover}, who may try {move}.")
    return f"{verdict}\n{tr(advice, mover=mover, move=cell_name(*solution.best_move))}"
