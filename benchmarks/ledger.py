"""A long count that is kept in a file slice by slice, and the commands that work on such a file.

The file's first line names the board and how it is cut. Every other line is a slice: its number,
its fixed stones, the seconds of one core that it took, and its result.
"""

import json
import math
import time
from abc import ABC, abstractmethod
from pathlib import Path

import click

from gomoku_fast import Board, estimate
from gomoku_fast._runtime.files import write_atomically

VERSION = 1


def numbers_in(text):
    """The numbers in a text that has nothing else."""
    return list(map(int, text.split()))


class Ledger(ABC):
    """The file, and the count that it belongs to."""

    gravity = False
    stones_field = result_field = ""  # of a slice's line

    def __init__(self, path, memory=None):
        self.path, self.memory = path, memory
        self.head, self.rows = self.read()
        self.board = Board(*map(self.head.get, ("rows", "cols", "in_a_row")), self.gravity)
        self.names = self.cut()
        texts = dict(enumerate(map(self.stones_text, self.names)))
        if self.head["version"] != VERSION or any(
            texts.get(number) != row[self.stones_field] for number, row in self.rows.items()
        ):
            raise click.ClickException("this version of gomoku-fast cuts other slices")

    @abstractmethod
    def cut(self):
        """The names of the slices that the first line asks for."""

    @abstractmethod
    def stones_text(self, name):
        """The fixed stones of a slice. Black is x."""

    @abstractmethod
    def compute(self, name, again=False):
        """The numbers of a slice. To find them `again`, it takes another route."""

    @abstractmethod
    def games(self):
        """What all slices add up to."""

    def read(self):
        """The first line, and the slices by their numbers."""
        head, *rows = map(json.loads, self.path.read_text().splitlines())
        return head, {row["slice"]: row for row in rows}

    def save(self, row):
        """Add or replace a slice, and keep those that another process has saved meanwhile."""
        self.rows = self.read()[1] | {row["slice"]: row}
        lines = [self.head, *(self.rows[number] for number in sorted(self.rows))]
        write_atomically(self.path, "".join(json.dumps(line) + "\n" for line in lines).encode())

    def results(self):
        """The numbers of each finished slice, by its name."""
        return {self.names[n]: numbers_in(row[self.result_field]) for n, row in self.rows.items()}

    def check(self):
        """Hold the sum against the estimate. One interval in twenty misses, so it only reports."""
        guess, exact = estimate(self.board, runs=200, seed=1), math.log10(self.games().games)
        low, high = 10 ** (guess.log10_low - exact), 10 ** (guess.log10_high - exact)
        click.echo(f"The estimate's 95% interval is {low:.4f} to {high:.4f} times the count.")


@click.command()
@click.pass_obj
def resume(ledger):
    """Count the slices that the file lacks, from the last to the first."""
    for number, name in reversed(list(enumerate(ledger.names))):
        if number not in ledger.rows:
            began, result = time.process_time(), " ".join(map(str, ledger.compute(name)))
            seconds = round(time.process_time() - began)
            row = {"slice": number, ledger.stones_field: ledger.stones_text(name)}
            ledger.save({**row, "cpu_seconds": seconds, ledger.result_field: result})
            click.echo(f"Slice {number} took {seconds} CPU seconds.")


@click.command()
@click.argument("number", type=int)
@click.pass_obj
def recompute(ledger, number):
    """Count a slice again by another route, and note in the file that it agrees."""
    if number not in ledger.rows:
        raise click.UsageError(f"slice {number} is not in the file")
    if ledger.compute(ledger.names[number], again=True) != ledger.results()[ledger.names[number]]:
        raise click.ClickException(f"slice {number} differs from the file")
    ledger.save({**ledger.rows[number], "recomputed": True})
    click.echo(f"Slice {number} agrees with the file.")


@click.command()
@click.pass_obj
def check(ledger):
    """Once all slices are there, check their sum and print it."""
    click.echo(f"Finished slices: {len(ledger.rows)} of {len(ledger.names)}")
    click.echo(f"Recomputed slices: {sum('recomputed' in row for row in ledger.rows.values())}")
    if len(ledger.rows) == len(ledger.names):
        ledger.check()
        click.echo(ledger.games())


def script(kind, usual_file):
    """The commands for one kind of ledger."""

    @click.group(help=kind.__doc__, commands=[resume, recompute, check])
    @click.option("--file", type=click.Path(exists=True, path_type=Path), default=usual_file)
    @click.option("--memory", help="As for gomoku count.")
    @click.pass_context
    def main(context, file, memory):
        context.obj = kind(file, memory)

    return main
