"""Counts the games of 9x9 with five in a row slice by slice, and keeps the slices in a file.

The file's first line names the board and the cells that its slices fix. Every other line is a
slice: its number, what those cells hold, the seconds of one core that it took, and its colourings.
"""

import json
import time
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.connect_four import check_estimate
from gomoku_fast import Board
from gomoku_fast._counting.job import add_up, begin_job
from gomoku_fast._counting.results import game_count
from gomoku_fast._counting.sweep.job import SweepJob, endings_of
from gomoku_fast._counting.sweep.points import sweep_of
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.workers import run_workers

SLICES = Path(__file__).parents[1] / "docs" / "nine-by-nine.jsonl"
VERSION = 1
PATIENCE = 20  # seconds to search for an order of the lines


def stones_text(name):
    """What the fixed cells hold. Black is x."""
    return "".join(".xo"[number % 3] for number in name)


class Ledger:
    """The file, and the count that it belongs to."""

    def __init__(self, path, memory=None):
        self.path, self.memory = path, memory
        self.head, *rows = map(json.loads, path.read_text().splitlines())
        self.rows = {row["slice"]: row for row in rows}
        self.board = Board(self.head["rows"], self.head["cols"], self.head["in_a_row"])
        problem, _ = sweep_of(*begin_job(self.board, 1, None, None))
        cells = [problem.cells.index(tuple(cell)) for cell in self.head["cells"]]
        self.names = list(problem.slices(cells))
        texts = dict(enumerate(map(stones_text, self.names)))
        if self.head["version"] != VERSION or any(
            texts.get(r["slice"]) != r["stones"] for r in rows
        ):
            raise click.ClickException("this version of gomoku-fast cuts other slices")

    def compute(self, number, route=0):
        """The colourings after each move of a slice, and of those that it stands for."""
        board, setting = begin_job(self.board, 1, self.memory, None, route, PATIENCE)
        problem, points = sweep_of(board, setting)
        part = (0, points.rings, *self.names[number])

        def work(_):
            job = SweepJob(board, replace(setting, saved_part=part), (problem, points))
            return points.colourings(job.total({part: job.run(part)}), setting.control)

        colourings = run_workers(setting.control, work)[0] + [0] * board.empty_count
        return " ".join(map(str, colourings[: board.empty_count + 1]))

    def save(self, row):
        """Add or replace a slice, and keep those that another process has saved meanwhile."""
        self.rows = Ledger(self.path).rows | {row["slice"]: row}
        lines = [self.head, *(self.rows[number] for number in sorted(self.rows))]
        write_atomically(self.path, "".join(json.dumps(line) + "\n" for line in lines).encode())

    def games(self):
        """What all slices add up to."""
        colourings = add_up(map(int, row["colourings"].split()) for row in self.rows.values())
        return game_count(endings_of(self.board, colourings), "sweep")


@click.group(help=__doc__)
@click.option("--file", type=click.Path(exists=True, path_type=Path), default=SLICES)
@click.option("--memory", help="As for gomoku count.")
@click.pass_context
def main(context, file, memory):
    context.obj = Ledger(file, memory)


@main.command()
@click.pass_obj
def resume(ledger):
    """Count the slices that the file lacks, from the smallest to the largest."""
    for number in reversed(range(len(ledger.names))):
        if number not in ledger.rows:
            began, colourings = time.process_time(), ledger.compute(number)
            seconds = round(time.process_time() - began)
            row = {"slice": number, "stones": stones_text(ledger.names[number])}
            ledger.save({**row, "cpu_seconds": seconds, "colourings": colourings})
            click.echo(f"Slice {number} took {seconds} CPU seconds.")


@main.command()
@click.argument("number", type=int)
@click.pass_obj
def recompute(ledger, number):
    """Count a slice again by another route, and note in the file that it agrees."""
    if number not in ledger.rows:
        raise click.UsageError(f"slice {number} is not in the file")
    if ledger.compute(number, route=1) != ledger.rows[number]["colourings"]:
        raise click.ClickException(f"slice {number} differs from the file")
    ledger.save({**ledger.rows[number], "recomputed": True})
    click.echo(f"Slice {number} agrees with the file.")


@main.command()
@click.pass_obj
def check(ledger):
    """Once all slices are there, check their sum and print it."""
    click.echo(f"Finished slices: {len(ledger.rows)} of {len(ledger.names)}")
    click.echo(f"Recomputed slices: {sum('recomputed' in row for row in ledger.rows.values())}")
    if len(ledger.rows) == len(ledger.names):
        check_estimate(ledger.board, ledger.games())
        click.echo(ledger.games())


if __name__ == "__main__":
    main()
