"""The sweep as a job: from the colourings without a line to the games."""

from gomoku_fast._counting.job import Job, Part, Setting
from gomoku_fast._counting.lines import lines_of
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._counting.sweep.points import Points
from gomoku_fast._counting.sweep.problem import Problem
from gomoku_fast._counting.sweep.stones import most_stones
from gomoku_fast._counting.sweep.sweep import Sweep
from gomoku_fast._engines.needs import LASTING_LINES, NO_GRAVITY
from gomoku_fast._game.linked_board import LinkedBoard


class SweepJob(Job):
    """Its parts run one after another, each on all threads."""

    needs = (NO_GRAVITY, LASTING_LINES)

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        problem = Problem.of(lines_of(board))
        self._cells = len(problem.cells)
        self._points = Points(self._cells, most_stones(problem, setting.control), setting.route)
        self._sweep = Sweep(problem, self._points, setting)
        self.parts = self._sweep.parts

    def run(self, part: Part) -> list[int]:
        """The sums over some rings of points, for one slice."""
        try:
            return self._sweep.run(part, self._advance)
        finally:
            self.running_share = 0.0

    def _advance(self, share: float) -> None:
        """Note some progress of the running part."""
        self.running_share += share

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """Jim Ferry's identity (OEIS A061526): every order of a line-free position is play."""
        colourings = self._points.colourings(self._sweep.total(results), self.setting.control)
        colourings += [0] * (self._cells + 1 - len(colourings))
        orders, running, wins = 1, 1, []
        for move in range(1, self._cells + 1):
            orders *= (move + 1) // 2
            wins.append(running * (self._cells - move + 1) - colourings[move] * orders)
            running = colourings[move] * orders
        if colourings[0] != 1 or min(wins) < 0:
            raise ArithmeticError("the parts of this count contradict each other")
        return tally_endings(self.board, [running, *wins])

    def seconds(self, rough: bool = False) -> float:
        """From the size of the plan, or from timed passes on every thread."""
        return self._sweep.seconds(rough)

    def memory(self) -> int:
        """The peak for the largest slice."""
        return self._sweep.memory()
