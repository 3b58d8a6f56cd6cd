"""`gomoku quiz`: positions for a student's program to count."""

import random

import click

from gomoku_fast._game.notation import cell_name
from gomoku_fast._runtime.language import tr
from gomoku_fast._statistics.quiz import questions
from gomoku_fast._terminal.options import examples, json_option, print_json, seed_option


@click.command("quiz", epilog=examples("gomoku quiz --seed 7 > quiz.txt"))
@seed_option
@json_option
def command(seed: int | None, as_json: bool) -> None:
    """Print positions that test a student's count of games.

    First comes the number of questions. Each is then a line with the rows, the columns, the line
    length, the number of moves, and the row and column of each move, from 0. Only --json has the
    answers.
    """
    if seed is None:
        seed = random.randrange(10**6)
        click.echo(tr("Grade the answers with `gomoku check --seed {seed}`.", seed=seed), err=True)
    boards = questions(seed)
    if as_json:
        asked = [
            {"rows": board.rows, "cols": board.cols, "in_a_row": board.in_a_row}
            | {"moves": [cell_name(*m) for m in board.moves], "games": str(board.count_games())}
            for board in boards
        ]
        return print_json({"seed": seed, "questions": asked})
    click.echo(len(boards))
    for board in boards:
        moves = "  ".join(f"{row} {col}" for row, col in board.moves)
        click.echo(f"{board.rows} {board.cols} {board.in_a_row} {board.move_count}  {moves}")
