"""`gomoku solve`: the proved result under perfect play."""

from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.explanations import columns, names_of, wrapped
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._game.notation import Cell, cell_name
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._solving.solve import Solution, SolvedMove, SolvedMoves, SolvingJob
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
        'gomoku solve --board connect-four --moves "d f e d d d d e e" --all --line',
    ),
)
@position_options
@click.option(
    "--all",
    "every_move",
    is_flag=True,
    help="Give the result of every move, and under gravity how long the game then lasts.",
)
@click.option("--line", "with_line", is_flag=True, help="Show perfect play to the end of the game.")
@time_limit_option
@memory_option
@json_option
def command(
    board: Board,
    every_move: bool,
    with_line: bool,
    time_limit: float,
    memory: str | None,
    as_json: bool,
) -> None:
    """Prove who wins under perfect play, and give a best move.

    It never guesses: without a proof at the time limit, the exit status is 3.
    """
    with progress_bar(phrase("Solving")) as progress:
        job = SolvingJob(board, time_limit, memory, progress)
        solution, line = job.run(lambda: _answers(job, every_move, with_line))
    if as_json:
        print_json(_fields(solution, line))
        return
    click.echo(f"{describe(board)}\n{_in_words(solution, board)}")
    if isinstance(solution, SolvedMoves) and solution.moves:
        moves = sorted(solution.moves, key=lambda each: each.move[::-1])
        click.echo(columns([[cell_name(*each.move), _ending(each)] for each in moves]))
    if line:
        play = " ".join(names_of(line))
        click.echo(wrapped(tr("With perfect play the game goes on: {moves}", moves=play), "  "))


def _answers(
    job: SolvingJob, every_move: bool, with_line: bool
) -> tuple[Solution, tuple[Cell, ...] | None]:
    """The solution, and if it is wanted the line that starts with its best move."""
    solution = job.moves() if every_move else job.solution()
    if not with_line:
        return solution, None
    if every_move:
        return solution, job.line(solution.best_move)
    line = job.line()
    return Solution(solution.result, line[0] if line else None), line


def _fields(solution: Solution, line: tuple[Cell, ...] | None) -> dict[str, Any]:
    """The JSON."""
    best = solution.best_move
    fields: dict[str, Any] = {"result": solution.result, "best_move": best and cell_name(*best)}
    if isinstance(solution, SolvedMoves):
        fields["moves"] = [
            {"move": cell_name(*each.move), "result": each.result}
            | ({} if each.length is None else {"length": each.length})
            for each in solution.moves
        ]
    return fields if line is None else fields | {"line": names_of(line)}


def _ending(move: SolvedMove) -> str:
    """How the game ends after one move."""
    if move.result == "draw":
        return tr("It is a draw")
    winner = Stone(move.result).label
    if move.length is None:
        return tr("{winner} wins", winner=winner)
    return tr("{winner} wins on move {length}", winner=winner, length=move.length)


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
