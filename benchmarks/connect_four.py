"""Counts the games of Connect Four slice by slice, and keeps the finished slices in a file.

The file's first line names the board and the fixed cells. Every other line is a slice: its number,
the colours of those cells, the seconds of one core that it took, and its result.
"""

import json
import math
import time
from pathlib import Path

import click

from gomoku_fast import Board, estimate
from gomoku_fast._counting.gravity.slices import Slicer
from gomoku_fast._counting.gravity.walk import Walk
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.positions.merging import Merging
from gomoku_fast._counting.results import game_count, tally_endings
from gomoku_fast._game.notation import cell_name
from gomoku_fast._runtime.budget import new_control, thread_count
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.workers import run_workers

SLICES = Path(__file__).parents[1] / "docs" / "connect-four.jsonl"

# The sequences of 1 to 13 moves on 6x7, as the tests of public engines have them.
PUBLISHED = [7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572, 268031646, 1844590828]
PUBLISHED += [12418296244, 84496181330]


class Ledger:
    """The file, and the count that it belongs to."""

    def __init__(self, path, memory, threads):
        self.path = path
        self.head, *rows = map(json.loads, path.read_text().splitlines())
        self.rows = {row["slice"]: row for row in rows}
        self.board = Board(self.head["rows"], self.head["cols"], self.head["in_a_row"], True)
        slicer, fixed = Slicer(self.board), self.head["cells"].split()
        if [cell_name(*slicer.cells[cell]) for cell in slicer.order[: len(fixed)]] != fixed:
            raise click.ClickException("this version of gomoku-fast fixes other cells")
        self.setting = Setting(new_control(None, memory), thread_count(threads))
        self.parts, self.walk = list(slicer.cut((), len(fixed))), Walk(slicer, self.setting)

    def compute(self, number):
        """The line of one slice."""
        if not 0 <= number < len(self.parts):
            raise click.UsageError(f"the slices are numbered 0 to {len(self.parts) - 1}")
        part, began = self.parts[number], time.process_time()
        [result] = run_workers(self.setting.control, lambda _: self.walk.run(part))
        return {
            "slice": number,
            "colours": "".join("xo"[fixed % 2] for fixed in part),
            "cpu_seconds": round(time.process_time() - began),
            "result": " ".join(map(str, result)),
        }

    def save(self, row):
        """Add or replace a slice."""
        self.rows[row["slice"]] = row
        lines = [self.head, *(self.rows[number] for number in sorted(self.rows))]
        write_atomically(self.path, "".join(json.dumps(line) + "\n" for line in lines).encode())

    def games(self):
        """What the finished slices add up to, once they agree with each other."""
        results = {
            self.parts[number]: list(map(int, row["result"].split()))
            for number, row in self.rows.items()
        }
        return game_count(tally_endings(self.board, self.walk.tally(results)), "gravity")


@click.group(help=__doc__)
@click.option("--file", type=click.Path(exists=True, path_type=Path), default=SLICES)
@click.option("--memory", help="As for gomoku count.")
@click.option("--threads", type=click.IntRange(1))
@click.pass_context
def main(context, file, memory, threads):
    context.obj = Ledger(file, memory, threads)


@main.command()
@click.argument("numbers", type=int, nargs=-1)
@click.pass_obj
def resume(ledger, numbers):
    """Count the missing slices, or the missing ones among NUMBERS."""
    for number in numbers or range(len(ledger.parts)):
        if number not in ledger.rows:
            ledger.save(ledger.compute(number))
            click.echo(f"Slice {number} took {ledger.rows[number]['cpu_seconds']} CPU seconds.")


@main.command()
@click.argument("number", type=int)
@click.pass_obj
def recompute(ledger, number):
    """Count a finished slice again, and note in the file that it agrees."""
    if number not in ledger.rows:
        raise click.UsageError(f"slice {number} is not in the file")
    if ledger.compute(number)["result"] != ledger.rows[number]["result"]:
        raise click.ClickException(f"slice {number} differs from the file")
    ledger.save({**ledger.rows[number], "recomputed": True})
    click.echo(f"Slice {number} agrees with the file.")


@main.command()
@click.pass_obj
def check(ledger):
    """Check the slices against each other. Once all are there, check and print their sum."""
    games, again = ledger.games(), sum("recomputed" in row for row in ledger.rows.values())
    click.echo(f"Finished slices: {len(ledger.rows)} of {len(ledger.parts)}")
    click.echo(f"Recomputed slices: {again}")
    click.echo("Those that differ in one cell agree where it is empty.")
    if len(ledger.rows) == len(ledger.parts):
        check_first_moves(ledger, games)
        check_estimate(ledger.board, games)
        click.echo(games)


def check_first_moves(ledger, games):
    """Merging whole positions must give the same early wins, and the published sequences."""
    plies = Merging(ledger.board, ledger.setting, len(PUBLISHED)).run_on_a_worker(lambda _: None)
    wins = {row.length: row.black_wins + row.white_wins for row in games.by_length}
    for length, ply in enumerate(plies, 1):
        if wins.get(length, 0) != ply.black_wins + ply.white_wins:
            raise click.ClickException(f"the wins on move {length} are wrong")
    click.echo(f"The wins on the first {len(plies)} moves agree with merged positions.")
    if (ledger.board.rows, ledger.board.cols, ledger.board.in_a_row) == (6, 7, 4):
        if [ply.black_wins + ply.white_wins + ply.running for ply in plies] != PUBLISHED:
            raise click.ClickException("the move sequences differ from the published ones")
        click.echo("Those give the published numbers of move sequences.")


def check_estimate(board, games):
    """One interval in twenty misses, so this is reported and not enforced."""
    guess, exact = estimate(board, runs=200, seed=1), math.log10(games.games)
    low, high = 10 ** (guess.log10_low - exact), 10 ** (guess.log10_high - exact)
    click.echo(f"The estimate's 95% interval is {low:.3f} to {high:.3f} times the count.")


if __name__ == "__main__":
    main()
