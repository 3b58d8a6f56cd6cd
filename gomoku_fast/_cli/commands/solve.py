"""`gomoku solve`: the proved result under perfect play."""

from pathlib import Path
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.count_options import counting
from gomoku_fast._cli.each import Fields, many_positions
from gomoku_fast._cli.explanations import columns, names_of, wrapped
from gomoku_fast._cli.pictures import output_option
from gomoku_fast._cli.position import describe
from gomoku_fast._game.notation import Cell, cell_name, cell_names
from gomoku_fast._records.record import Record
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._solving.solve import Solution, SolvingJob
from gomoku_fast._solving.solver import Proof
from gomoku_fast._terminal.options import (
    examples,
    memory_option,
    print_json,
    time_limit_option,
)
from gomoku_fast._terminal.text import printable

# The result if it is proved, and if they are wanted the proofs of the moves and the line.
_Found = tuple[Solution | None, dict[Cell, Proof] | None, tuple[Cell, ...] | None]


def _solve(job: SolvingJob, every_move: bool, with_line: bool) -> _Found:
    """All that the flags ask for."""
    solution = job.moves() if every_move else job.solution()
    line = job.line(solution.best_move if every_move else None) if with_line else None
    solution = Solution(solution.result, line[0]) if line else solution
    return solution, job.proofs if every_move else None, line


def _answer(record: Record, every_move: bool, with_line: bool, **limits: Any) -> Fields:
    """The JSON for one of many positions."""
    with SolvingJob(record.board, progress=None, **limits) as job:
        return _fields(record.board, _solve(job, every_move, with_line))


def _columns(flags: Fields) -> str:
    """The fields that go in CSV."""
    return (
        "result best_move"
        + " moves" * bool(flags["every_move"])
        + " line" * bool(flags["with_line"])
    )


@click.command(
    "solve",
    epilog=examples(
        "gomoku solve -m 5 -n 6 -k 4",
        'gomoku solve --moves "h8 a1 i8 a15 h9 o1"',
        "gomoku solve -m 6 -n 7 -k 4 --gravity --json",
        'gomoku solve --moves "h8 h10 h6 h7" --output win.proof',
        'gomoku solve --board connect-four --moves "d f e d d d d e e" --all --line',
        "gomoku solve --board connect-four --each positions.txt --csv",
    ),
)
@many_positions(_answer, _columns)
@click.option(
    "--all",
    "every_move",
    is_flag=True,
    help="Give the result of every move, and under gravity how long the game then lasts.",
)
@click.option("--line", "with_line", is_flag=True, help="Show perfect play to the end of the game.")
@time_limit_option
@memory_option
@click.option("--checkpoint", metavar="DIR", help="Save a long proof here, and resume from it.")
@output_option(["proof"], "Also write the proof of a win to a .proof file, for anyone to check.")
def command(
    board: Board,
    every_move: bool,
    with_line: bool,
    output: Path | None,
    as_json: bool,
    **limits: Any,
) -> None:
    """Prove who wins under perfect play, and give a best move.

    It never guesses: without a proof at the time limit, the exit status is 3.
    """
    job = found = None
    try:
        with (
            counting(phrase("Solving")) as progress,
            SolvingJob(board, progress=progress, **limits) as job,
        ):
            if output:
                job.prepare_proof(output)
            found = _solve(job, every_move, with_line)
            if output and found[0]:
                job.write_proof(output, found[0])
    except BudgetExceeded:
        if found:
            _print(board, found, as_json)
        elif job and every_move:
            _print(board, (job.solution_so_far(), job.proofs, None), as_json)
        raise
    _print(board, found, as_json)
    if output:
        click.echo(tr("Wrote {name}", name=printable(str(output))), err=as_json)


def _fields(board: Board, found: _Found) -> Fields:
    """The JSON."""
    solution, proofs, line = found
    result, best = (solution.result, solution.best_move) if solution else (None, None)
    fields: Fields = {"result": result, "best_move": best and cell_name(*best)}
    if proofs is not None:
        fields["moves"] = [_move_fields(board, m, proofs.get(m)) for m in board.legal_moves()]
    return fields if line is None else fields | {"line": names_of(line)}


def _print(board: Board, found: _Found, as_json: bool) -> None:
    """Print what is proved."""
    if as_json:
        return print_json(_fields(board, found))
    solution, proofs, line = found
    moves = {move: proofs.get(move) for move in board.legal_moves()} if proofs is not None else {}
    verdict = _in_words(solution, board) if solution else tr("The result is not proved.")
    click.echo(f"{describe(board)}\n{verdict}")
    if by_column := sorted(moves, key=lambda move: move[::-1]):
        click.echo(columns([[cell_name(*move), _ending(moves[move])] for move in by_column]))
    if line:
        play = cell_names(line)
        click.echo(wrapped(tr("With perfect play the game goes on: {moves}", moves=play), "  "))


def _move_fields(board: Board, move: Cell, proof: Proof | None) -> dict[str, Any]:
    """One move under --json. Only under gravity does it have a length."""
    fields = {"move": cell_name(*move), "result": proof and proof.result}
    return {**fields, "length": proof and proof.length} if board.gravity else fields


def _ending(proof: Proof | None) -> str:
    """How the game ends after one move."""
    if proof is None:
        return tr("Not proved")
    if proof.winner is None:
        return tr("It is a draw")
    if proof.length is None:
        return tr("{winner} wins", winner=proof.winner.label)
    return tr("{winner} wins on move {length}", winner=proof.winner.label, length=proof.length)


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
