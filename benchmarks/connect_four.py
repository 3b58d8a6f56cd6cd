"""Counts the games of Connect Four slice by slice, and keeps the finished slices in a file.

The file's first line names the board and the largest size of a slice. Every other line is a slice:
its number, the fixed stones of each tower, the seconds of one core that it took, and its result.
"""

import json
import math
import time
from pathlib import Path

import click

from gomoku_fast import Board, estimate
from gomoku_fast._counting.job import add_up, begin_job
from gomoku_fast._counting.results import game_count
from gomoku_fast._counting.towers.job import FIGURES, TowersJob
from gomoku_fast._counting.towers.slices import Towers
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.workers import run_workers

SLICES = Path(__file__).parents[1] / "docs" / "connect-four.jsonl"
VERSION = 1

# The sequences of 0 to 13 moves, as the tests of public engines have them.
SEQUENCES = [1, 7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572, 268031646, 1844590828]
SEQUENCES += [12418296244, 84496181330]

# The positions after 0 to 42 moves, and those of them that have a line. From Markus Böck's table
# at github.com/markus7800/Connect4-Strong-Solver.
POSITIONS = """
1 7 49 238 1120 4263 16422 54859 184275 558186 1662623 4568683 12236101 30929111 75437595 176541259
394591391 858218743 1763883894 3568259802 6746155945 12673345045 22010823988 38263228189 60830813459
97266114959 140728569039 205289508055 268057611944 352626845666 410378505447 479206477733
488906447183 496636890702 433471730336 370947887723 266313901222 183615682381 104004465349
55156010773 22695896495 7811825938 1459332899
"""
WITH_A_LINE = """
0 0 0 0 0 0 0 728 1892 19412 44225 273261 573323 2720636 5349954 20975690 38918821 130632515
229031670 670491437 1108210254 2858601535 4434627684 10130180393 14654767176 29672303474 39696898910
71042927249 86949129149 136563138602 150692335491 205243451746 200299011722 232494602432
195427938799 188065840647 131014104050 100184819358 54716901301 31270711562 11972173842 4282128782
746034021
"""


def bases_text(name):
    """The fixed stones of a slice's towers, from the bottom up. Black is x."""
    return " ".join(f"{base:b}"[1:].translate(str.maketrans("01", "xo")) or "-" for base in name)


def numbers_in(text):
    """The numbers in a text that has nothing else."""
    return list(map(int, text.split()))


class Ledger:
    """The file, and the count that it belongs to."""

    def __init__(self, path, memory=None):
        self.path = path
        self.head, *rows = map(json.loads, path.read_text().splitlines())
        self.rows = {row["slice"]: row for row in rows}
        board = Board(self.head["rows"], self.head["cols"], self.head["in_a_row"], True)
        self.job, self.towers = TowersJob(*begin_job(board, 1, memory, None)), Towers(board)
        self.names = self.cut(self.towers.whole)
        texts = dict(enumerate(map(bases_text, self.names)))
        if self.head["version"] != VERSION or any(
            texts.get(r["slice"]) != r["bases"] for r in rows
        ):
            raise click.ClickException("this version of gomoku-fast cuts other slices")

    def cut(self, name):
        """The slices of a slice that are no larger than the file asks."""
        if self.towers.size(name) <= self.head["largest"]:
            return [name]
        return [each for finer in self.towers.finer(name) for each in self.cut(finer)]

    def compute(self, names):
        """The result of some slices together."""
        control = self.job.setting.control
        return run_workers(control, lambda _: add_up(map(self.job.run, names)))[0]

    def save(self, row):
        """Add or replace a slice."""
        self.rows[row["slice"]] = row
        lines = [self.head, *(self.rows[number] for number in sorted(self.rows))]
        write_atomically(self.path, "".join(json.dumps(line) + "\n" for line in lines).encode())

    def results(self):
        """The numbers of each finished slice."""
        return {self.names[number]: numbers_in(row["result"]) for number, row in self.rows.items()}

    def games(self):
        """What all slices add up to."""
        return game_count(self.job.combine(self.results()), "towers")


@click.group(help=__doc__)
@click.option("--file", type=click.Path(exists=True, path_type=Path), default=SLICES)
@click.option("--memory", help="As for gomoku count.")
@click.pass_context
def main(context, file, memory):
    context.obj = Ledger(file, memory)


@main.command()
@click.pass_obj
def resume(ledger):
    """Count the slices that the file lacks."""
    for number, name in enumerate(ledger.names):
        if number not in ledger.rows:
            began, result = time.process_time(), ledger.compute([name])
            seconds = round(time.process_time() - began)
            row = {"slice": number, "bases": bases_text(name), "cpu_seconds": seconds}
            ledger.save({**row, "result": " ".join(map(str, result))})
            click.echo(f"Slice {number} took {seconds} CPU seconds.")


@main.command()
@click.argument("number", type=int)
@click.pass_obj
def recompute(ledger, number):
    """Count a slice again, in smaller pieces, and note in the file that it agrees."""
    if number not in ledger.rows:
        raise click.UsageError(f"slice {number} is not in the file")
    name = ledger.names[number]
    if ledger.compute(ledger.towers.finer(name)) != ledger.results()[name]:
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
        if ledger.towers.rules == Board(6, 7, 4, True).rules:
            check_published(add_up(ledger.results().values()))
        check_estimate(ledger.job.board, ledger.games())
        click.echo(ledger.games())


def check_published(total):
    """Hold the sum of Connect Four's slices against what others have counted."""
    positions = zip(numbers_in(POSITIONS), numbers_in(WITH_A_LINE), strict=True)
    if total[::FIGURES] != [every - won for every, won in positions]:
        raise click.ClickException("the positions differ from the published ones")
    click.echo("The positions without a line agree with the published ones after every move.")
    if [1, *total[2::FIGURES]][: len(SEQUENCES)] != SEQUENCES:
        raise click.ClickException("the move sequences differ from the published ones")
    click.echo(f"The sequences of up to {len(SEQUENCES) - 1} moves agree with the published ones.")


def check_estimate(board, games):
    """One interval in twenty misses, so this is reported and not enforced."""
    guess, exact = estimate(board, runs=200, seed=1), math.log10(games.games)
    low, high = 10 ** (guess.log10_low - exact), 10 ** (guess.log10_high - exact)
    click.echo(f"The estimate's 95% interval is {low:.3f} to {high:.3f} times the count.")


if __name__ == "__main__":
    main()
