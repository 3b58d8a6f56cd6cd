"""Counts the games of Connect Four slice by slice, and keeps the finished slices in a file.

The file's first line names the board. Every other line is a slice: its number, the fixed stones of
each tower, the seconds of one core that it took, and its result.
"""

import json
import math
import time
from pathlib import Path

import click

from gomoku_fast import Board, estimate
from gomoku_fast._counting.job import begin_job
from gomoku_fast._counting.results import game_count
from gomoku_fast._counting.towers.climb import FIGURES
from gomoku_fast._counting.towers.job import TowersJob
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.workers import run_workers

SLICES = Path(__file__).parents[1] / "docs" / "connect-four.jsonl"


def bases_text(part):
    """The fixed stones of a slice's towers, from the bottom up. Black is x."""
    return " ".join(f"{base:b}"[1:].translate(str.maketrans("01", "xo")) or "-" for base in part)


class Ledger:
    """The file, and the count that it belongs to."""

    def __init__(self, path, memory):
        self.path = path
        self.head, *rows = map(json.loads, path.read_text().splitlines())
        self.rows = {row["slice"]: row for row in rows}
        board = Board(self.head["rows"], self.head["cols"], self.head["in_a_row"], True)
        self.job = TowersJob(*begin_job(board, 1, memory, None))
        names = dict(enumerate(map(bases_text, self.job.parts)))
        if any(names.get(row["slice"]) != row["bases"] for row in rows):
            raise click.ClickException("this version of gomoku-fast cuts other slices")

    def compute(self, number):
        """The line of one slice."""
        if not 0 <= number < len(self.job.parts):
            raise click.UsageError(f"the slices are numbered 0 to {len(self.job.parts) - 1}")
        part, began = self.job.parts[number], time.process_time()
        [result] = run_workers(self.job.setting.control, lambda _: self.job.run(part))
        return {
            "slice": number,
            "bases": bases_text(part),
            "cpu_seconds": round(time.process_time() - began),
            "result": " ".join(map(str, result)),
        }

    def save(self, row):
        """Add or replace a slice."""
        self.rows[row["slice"]] = row
        lines = [self.head, *(self.rows[number] for number in sorted(self.rows))]
        write_atomically(self.path, "".join(json.dumps(line) + "\n" for line in lines).encode())

    def results(self):
        """The numbers of each finished slice."""
        return {
            self.job.parts[number]: list(map(int, row["result"].split()))
            for number, row in self.rows.items()
        }


@click.group(help=__doc__)
@click.option("--file", type=click.Path(exists=True, path_type=Path), default=SLICES)
@click.option("--memory", help="As for gomoku count.")
@click.pass_context
def main(context, file, memory):
    context.obj = Ledger(file, memory)


@main.command()
@click.pass_obj
def resume(ledger):
    """Count the missing slices."""
    for number in range(len(ledger.job.parts)):
        if number not in ledger.rows:
            ledger.save(ledger.compute(number))
            click.echo(f"Slice {number} took {ledger.rows[number]['cpu_seconds']} CPU seconds.")


if __name__ == "__main__":
    main()
