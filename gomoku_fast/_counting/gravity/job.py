"""The count under gravity as a job: whole if it fits the memory, and otherwise in slices."""

import math
import threading
from dataclasses import replace

from gomoku_fast._counting.gravity.slices import Slicer
from gomoku_fast._counting.gravity.survey import BEYOND_ANY_MACHINE, Effort, Survey, survey
from gomoku_fast._counting.gravity.walk import Walk
from gomoku_fast._counting.job import Job, Part, Setting, no_part_fits
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._engines.needs import GRAVITY, LASTING_LINES
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr

_MOST_FIXED_IN_A_PART = 12  # cells; a part is cut further while it runs
_LONGEST_PART = 200  # seconds of work, if parts are saved or sent away
_MEMORY_CUT, _WORK_CUT = 1.55, 1.65  # of a slice, by one more fixed cell
_GLANCE, _BRIEF, _THOROUGH = Effort(0.01, 0.4), Effort(0.08, 1.2), Effort(0.15, 8.0)
_WORTH_A_TRY = 1.25  # times the budget, for the largest slice
_DOUBT = 4  # a short survey may be wrong by this factor


class GravityJob(Job):
    """Its parts are slices. They run one after another, each on all threads."""

    needs = (GRAVITY, LASTING_LINES)

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._one_at_a_time = threading.Lock()
        self._slicer = Slicer(board, merges_mirrors=setting.route % 2 == 0)
        self._survey = self._choose_depth()
        self._walk = Walk(self._slicer, setting, self._survey.depth, self._advance)
        depth = len(setting.saved_part) or min(self._survey.depth, _MOST_FIXED_IN_A_PART)
        self.parts = list(self._slicer.cut((), max(d for d in self._slicer.depths if d <= depth)))

    def _survey_whole(self, effort: Effort) -> Survey:
        """A glance at the count without slices, and a closer look if it may or may not fit."""
        found = survey(self._slicer, 0, self.setting, _GLANCE)
        if found.states > BEYOND_ANY_MACHINE:
            raise BudgetExceeded(
                tr(
                    "an exact count of this position is beyond any machine: it would "
                    "have to keep more than {states:.0e} partial results at once",
                    states=BEYOND_ANY_MACHINE,
                )
            )
        is_close = 1 / _DOUBT < self._excess(found) < _DOUBT
        return survey(self._slicer, 0, self.setting, effort) if is_close else found

    def _choose_depth(self) -> Survey:
        """The survey of the coarsest slices that will do."""
        effort, depths = _GLANCE if self.setting.is_hurried else _BRIEF, self._slicer.depths
        found = self._survey_whole(effort)
        too_coarse: list[int] = []
        while (wanted := self._wanted_depth(found)) > found.depth and found.depth < depths[-1]:
            too_coarse.append(found.depth)
            if len(too_coarse) > 2:
                self._refuse_if_hopeless(found)
            depth = next((depth for depth in depths if depth >= wanted), depths[-1])
            found = survey(self._slicer, depth, self.setting, effort)
        if self._excess(found) > 1:
            raise no_part_fits(self.setting.control)
        self._refuse_if_hopeless(found)
        skipped = (depth for depth in depths if max(too_coarse, default=0) < depth < found.depth)
        coarser = (_scaled(found, depth) for depth in skipped)
        return next((each for each in coarser if self._wanted_depth(each) <= each.depth), found)

    def _refuse_if_hopeless(self, found: Survey) -> None:
        """Spend no more on a count of which even the surveyed beginning takes far too long."""
        seconds = sum(found.work) / self.setting.threads / 2
        if not found.is_complete and not self.setting.saved_part:
            self.setting.check_time(seconds, "more than")

    def _excess(self, found: Survey) -> float:
        """The memory wanted, in budgets. To cut a few large slices again beats cutting them all."""
        allowed = self.setting.control.memory_limit * (_WORTH_A_TRY if found.depth > 1 else 1)
        return found.memory / max(1, allowed)

    def _wanted_depth(self, found: Survey) -> float:
        """About how many cells must be fixed, to go by a survey."""
        more = math.log(max(1, self._excess(found)), _MEMORY_CUT)
        if not self.setting.needs_parts:
            return found.depth + more
        shorter = math.log(max(1, sum(found.work) / 2**found.depth / _LONGEST_PART), _WORK_CUT)
        least = len(self.setting.saved_part) or min(found.depth + shorter, _MOST_FIXED_IN_A_PART)
        return max(1, least, found.depth + more)

    def run(self, part: Part) -> list[int]:
        """Count one slice."""
        with self._one_at_a_time:
            try:
                return self._walk.run(part)
            finally:
                self.running_share = 0.0

    def _advance(self, moves: int, share: float) -> None:
        """Note that a layer is done, in a slice that is `share` of the running part."""
        work = self._survey.work
        done = share * work[moves] / sum(work) if moves < len(work) else 0.0
        self.running_share = min(1.0, self.running_share + done)

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """Check the slices against each other, and add them up."""
        return tally_endings(self.board, self._walk.tally(results))

    def seconds(self, rough: bool = False) -> float:
        """From the survey, or from a longer one if the count may be in time."""
        seconds = sum(self._survey.work) / self.setting.threads
        if rough or self.setting.is_hurried or seconds > _DOUBT * self.setting.seconds_left:
            return seconds
        self._survey = survey(self._slicer, self._survey.depth, self.setting, _THOROUGH)
        return sum(self._survey.work) / self.setting.threads

    def memory(self) -> int:
        """The widest layer of the largest slice."""
        wanted = min(self._survey.memory, self.setting.control.memory_limit)
        return max(int(wanted), super().memory())


def _scaled(found: Survey, depth: int) -> Survey:
    """What a survey suggests for slices with fewer fixed cells."""
    fewer = found.depth - depth
    work = [each * (_WORK_CUT / 2) ** fewer for each in found.work]
    return replace(found, depth=depth, work=work, memory=found.memory * _MEMORY_CUT**fewer)
