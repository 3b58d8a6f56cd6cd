"""Counts the games of Connect Four slice by slice, and keeps the finished slices in a file."""

from pathlib import Path

import click

from benchmarks.ledger import Ledger, numbers_in, script
from gomoku_fast import Board
from gomoku_fast._counting.job import add_up, begin_job
from gomoku_fast._counting.results import game_count
from gomoku_fast._counting.towers.job import FIGURES, TowersJob
from gomoku_fast._counting.towers.slices import Towers
from gomoku_fast._runtime.workers import run_workers

SLICES = Path(__file__).parents[1] / "docs" / "connect-four.jsonl"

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


class TowersLedger(Ledger):
    """A count over towers, in slices up to the `largest` size that the file's first line names."""

    gravity, stones_field, result_field = True, "bases", "result"

    def cut(self):
        self.job = TowersJob(*begin_job(self.board, 1, self.memory, None))
        self.towers = Towers(self.board)
        return self.small_slices(self.towers.whole)

    def small_slices(self, name):
        """The slices of a slice that are no larger than the file asks."""
        if self.towers.size(name) <= self.head["largest"]:
            return [name]
        return [each for finer in self.towers.finer(name) for each in self.small_slices(finer)]

    def stones_text(self, name):
        """The base of each tower, from the bottom up."""
        letters = str.maketrans("01", "xo")
        return " ".join(f"{base:b}"[1:].translate(letters) or "-" for base in name)

    def compute(self, name, again=False):
        """The other route is in smaller pieces."""
        names, control = self.towers.finer(name) if again else [name], self.job.setting.control
        return run_workers(control, lambda _: add_up(map(self.job.run, names)))[0]

    def games(self):
        return game_count(self.job.combine(self.results()), "towers")

    def check(self):
        if self.board.rules == Board(6, 7, 4, True).rules:
            check_published(add_up(self.results().values()))
        super().check()


def check_published(total):
    """Hold the sum of Connect Four's slices against what others have counted."""
    positions = zip(numbers_in(POSITIONS), numbers_in(WITH_A_LINE), strict=True)
    if total[::FIGURES] != [every - won for every, won in positions]:
        raise click.ClickException("the positions differ from the published ones")
    click.echo("The positions without a line agree with the published ones after every move.")
    if [1, *total[2::FIGURES]][: len(SEQUENCES)] != SEQUENCES:
        raise click.ClickException("the move sequences differ from the published ones")
    click.echo(f"The sequences of up to {len(SEQUENCES) - 1} moves agree with the published ones.")


main = script(TowersLedger, SLICES)

if __name__ == "__main__":
    main()
