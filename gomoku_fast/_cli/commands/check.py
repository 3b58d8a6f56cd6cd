"""`gomoku check`: grades the answers to a quiz."""

from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._records.answers import read_answers
from gomoku_fast._runtime.language import tr
from gomoku_fast._statistics.quiz import diagnose, questions
from gomoku_fast._terminal import options, tables, text
from gomoku_fast._terminal.exits import BAD_INPUT


@click.command("check", epilog=options.examples("gomoku check --seed 7 answers/*.txt --csv"))
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--seed", type=int, required=True, help="The seed of the quiz.")
@options.json_option
@tables.csv_option("Print the result as CSV.")
def command(files: tuple[str, ...], seed: int, as_json: bool, as_csv: bool) -> None:
    """Grade the answers to a quiz, and name each student's likely mistake.

    Each file has one student's answers, a number on each line. No student's code is run.
    """
    tables.check_one_format(as_json, as_csv)
    boards = questions(seed)
    rows = [_grade(file, boards) for file in options.expanded(files)]
    if as_json or as_csv:
        tables.print_files(rows, as_csv)
    for row in () if as_json or as_csv else rows:
        unknown = tr("no usual mistake explains it") if row["right"] < len(boards) else ""
        line = tr("{right:2} of {questions} right  {file}", **row)
        remark = row["error"] or row["diagnosis"] or unknown
        click.echo(text.printable(f"{line}: {remark}" if remark else line))
    if any(row["error"] for row in rows):
        raise click.exceptions.Exit(BAD_INPUT)


def _grade(file: str, boards: list[Board]) -> dict[str, Any]:
    """One student's result. A file that cannot be read gets an `error`."""
    row = {"file": file, "right": 0, "questions": len(boards), "diagnosis": None, "error": None}
    try:
        answers = read_answers(file, len(boards))
    except (ValueError, OSError) as error:
        return row | {"error": text.file_fault(error)}
    row["right"] = sum(
        one == board.count_games() for one, board in zip(answers, boards, strict=False)
    )
    if len(answers) == len(boards):
        return row | {"diagnosis": diagnose(boards, answers)}
    amounts = {"answers": len(answers), "questions": len(boards)}
    return row | {"diagnosis": tr("the number of answers is {answers}, not {questions}", **amounts)}
