"""Counts the games of 9x9 with five in a row slice by slice, and keeps the slices in a file."""

from dataclasses import replace
from pathlib import Path

from benchmarks.ledger import Ledger, script
from gomoku_fast._counting.job import add_up, begin_job
from gomoku_fast._counting.results import game_count
from gomoku_fast._counting.sweep.job import SweepJob, endings_of
from gomoku_fast._counting.sweep.points import sweep_of
from gomoku_fast._runtime.workers import run_workers

SLICES = Path(__file__).parents[1] / "docs" / "nine-by-nine.jsonl"
PATIENCE = 20  # seconds to search for an order of the lines


class SweepLedger(Ledger):
    """A count by the sweep, whose slices fix the `cells` that the file's first line names."""

    stones_field, result_field = "stones", "colourings"

    def cut(self):
        problem, _ = sweep_of(*begin_job(self.board, 1, None, None))
        return list(problem.slices([problem.cells.index(tuple(c)) for c in self.head["cells"]]))

    def stones_text(self, name):
        return "".join(".xo"[number % 3] for number in name)

    def compute(self, name, again=False):
        """The colourings after each move of a slice, and of those that it stands for."""
        board, setting = begin_job(self.board, 1, self.memory, None, int(again), PATIENCE)
        problem, points = sweep_of(board, setting)
        part = (0, points.rings, *name)

        def work(_):
            job = SweepJob(board, replace(setting, saved_part=part), (problem, points))
            return points.colourings(job.total({part: job.run(part)}), setting.control)

        colourings = run_workers(setting.control, work)[0] + [0] * board.empty_count
        return colourings[: board.empty_count + 1]

    def games(self):
        return game_count(endings_of(self.board, add_up(self.results().values())), "sweep")


main = script(SweepLedger, SLICES)

if __name__ == "__main__":
    main()
