"""The count under gravity: whole if it fits the memory, and otherwise in slices.

A slice fixes the colours that a few cells will get. The other colour may not play on such a cell,
and loses its lines through it. Games in which the cell is filled are in just one of its two slices.
Those that leave it empty are in both, and are credited to the slice that gives it to the mover.
A slice is named by 2 * the number + the colour of each cell: 0 for the mover, 1 for the opponent.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from itertools import accumulate, chain, groupby, product
from typing import NamedTuple

from gomoku_fast._common.needs import GRAVITY, LASTING_LINES
from gomoku_fast._counting import job
from gomoku_fast._counting.gravity.profiles import Frame, Merger, ProfileLayer, SampledProfile
from gomoku_fast._counting.job import Cost, Job, LineCells, Part, Setting
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase
from gomoku_fast._runtime.workers import Progress

_MOST_FIXED = 20  # cells
_MOST_STATES = 1e13  # in one layer, beyond which no slices can help

# Work is counted in seconds of one core of a Zen 3 to Zen 5.
_WORK_PER_LOAD = 9e-9  # for each entry, row and column that a move carries
_WORK_PER_MOVE = 1.1e-6
_WORK_PER_LINE = 5e-8  # for each profile
_WORK_PER_SAMPLE = 2e-5  # in Python
_FEWEST, _MOST = 4, 300  # profiles in a sample

_LARGE_PROFILE = 1000  # entries: lines do not end so many games that such profiles die out
_BYTES_PER_MOVE, _BYTES_PER_TARGET = 56, 250
_BYTES_PER_SAMPLED_MOVE = 1000  # in Python
_SCRATCH_PER_MOVE = 45  # bytes a thread, for each entry that comes to the largest profile
_OVERLAP = 1.2  # the memory of a layer, with what is left of the one before
_LARGEST_SLICE = 1.4  # times the average

_MOST_FIXED_IN_A_PART = 12  # cells; a part is cut further while it runs
_LONGEST_PART = 200  # seconds of work, if parts are saved or sent away
_MEMORY_CUT, _WORK_CUT = 1.55, 1.65  # of a slice, by one more fixed cell
_QUICK, _BRIEF, _THOROUGH = (0.01, 0.4), (0.08, 1.2), (0.15, 8.0)  # a forecast's share and seconds
_WORTH_A_TRY = 1.25  # times the budget, for the largest slice
_DOUBT = 4  # a quick forecast may be wrong by this factor
_ENTRIES_FOR_A_THREAD, _ENTRIES_PER_MOVE = 20_000, 100


class Slicer:
    """A position's empty cells and lines, and its slices."""

    def __init__(self, board: LinkedBoard, merges_mirrors: bool = True) -> None:
        self.cells, *self.lines = job.lines_of(board)
        self._itself = list(range(len(self.cells)))
        self.columns = [list(each) for _, each in groupby(self._itself, lambda n: self.cells[n][1])]
        self.mirror = (merges_mirrors and self._mirror_cells(board.cols)) or self._itself
        self.is_symmetric = self.mirror != self._itself  # then mirror images are merged
        self.groups = self._cells_to_fix()
        self.order = list(chain(*self.groups))
        depths = list(accumulate(map(len, self.groups), initial=0))
        self.depths = depths[: 1 + sum(depth < _MOST_FIXED for depth in depths)]

    def _mirror_cells(self, cols: int) -> list[int] | None:
        """Each cell's mirror image, if mirroring changes neither the cells nor the lines."""
        numbers = {cell: number for number, cell in enumerate(self.cells)}
        mirror = [numbers.get((row, cols - 1 - col), -1) for row, col in self.cells]
        if -1 in mirror:
            return None
        same = all(sorted(job.moved(line, mirror) for line in each) == each for each in self.lines)
        return mirror if same else None

    def _cells_to_fix(self) -> list[LineCells]:
        """The cells with the most lines first, each together with its mirror image.

        A low cell is better than a high one, which is still empty in much of the work.
        """
        lines = Counter(cell for each in self.lines for line in each for cell in line)
        worth = {
            cell: lines[cell] * (3 * len(column) - 2 * height)
            for column in self.columns
            for height, cell in enumerate(column)
        }
        cells = sorted(worth, key=lambda cell: (-worth[cell], cell))
        return list(dict.fromkeys(tuple(sorted({cell, self.mirror[cell]})) for cell in cells))

    def image(self, name: Part) -> Part:
        """The mirror image of a slice."""
        colours = dict(divmod(number, 2) for number in name)
        return tuple(2 * cell + colours[self.mirror[cell]] for cell in colours)

    def cut(self, name: Part, cells: Iterable[int]) -> list[Part]:
        """The slices of a slice that fix some more cells. Of two mirror images, one is left out."""
        names = [(*name, *more) for more in product(*((2 * cell, 2 * cell + 1) for cell in cells))]
        return [each for each in names if self.image(name) != name or each <= self.image(each)]

    def frame(self, name: Part, control: Control) -> Frame:
        """The native form of a slice."""
        barred = {number // 2: 1 - number % 2 for number in name}
        mirror = self.mirror if self.image(name) == name else self._itself
        lowest = {column[0] for column in self.columns}
        cells = [(mirror[cell], cell in lowest, barred.get(cell, -1)) for cell in self._itself]
        images = []
        for colour, every in enumerate(self.lines):
            lost = {cell for cell in barred if barred[cell] == colour}
            images.append(
                {line: job.moved(line, mirror) for line in every if lost.isdisjoint(line)}
            )
        return Frame(control, cells, *images)


class _Sample(NamedTuple):
    """A profile of a slice. Until the move in `column` is made, all else is its source's."""

    weight: float
    profile: SampledProfile
    name: Part
    heights: tuple[int, ...]
    filled: int = 0  # a bit for each cell, that of the move included
    column: int = -1


class SliceForecast:
    """The time and memory of the slices of one depth, from a sample of every layer's profiles.

    A sampled profile has a weight: how many it stands for. A move passes that on, divided by the
    number of moves that lead to the new profile. The next sample favours the heavy and the large.
    It does a `share` of the count's work, for about so many `seconds`, but reads no clock.
    """

    def __init__(self, slicer: Slicer, depth: int, setting: Setting, share: float, seconds: float):
        self.depth, self.work = depth, [_WORK_PER_SAMPLE]  # of all slices, by moves
        self.memory = self.states = 0.0  # of the largest slice, in its widest layer
        self.is_complete = False  # otherwise it stopped early, and its figures are too low
        self._slicer, self._control, self._threads = slicer, setting.control, setting.threads
        self._rng, self._rooms = random.Random(0), [len(column) for column in slicer.columns]
        self._possible = job.ways_to_spread(self._rooms, sum(self._rooms))
        self._work_per_profile = _WORK_PER_LINE * sum(map(len, slicer.lines))
        self._largest = [1]  # the entries of a profile, by moves
        self._held, self._spent = self._control.memory_used, 0.0  # bytes of others, and our work
        with suppress(MemoryBudgetExceeded):  # then the count will find out for itself
            self._follow(share, min(seconds, setting.patience / 2))

    def scaled(self, depth: int) -> "SliceForecast":
        """What this forecast suggests for slices with another number of fixed cells."""
        other, fewer = copy(self), self.depth - depth
        other.depth, other.memory = depth, self.memory * _MEMORY_CUT**fewer
        other.work = [each * (_WORK_CUT / 2) ** fewer for each in self.work]
        return other

    def _follow(self, share: float, seconds: float) -> None:
        """Go from layer to layer. A layer's sample costs a small share of the layer before."""
        control, sample, cost = self._control, self._start(), _WORK_PER_SAMPLE
        merger, most = Merger(control), 1.5 * seconds / len(self._possible)
        least = min(max(self._possible), 10**9) * _WORK_PER_MOVE
        for moves in range(1, len(self._possible)):
            work, before = min(most, max(least, share * self.work[-1])), self._spent
            size = 3 * self._holding // len(sample) + _BYTES_PER_SAMPLED_MOVE * len(self._rooms)
            count = min(_MOST, control.memory_left // size, work // cost)
            drawn = self._draw(self._moves(sample), max(_FEWEST, count))
            if not (sample := list(self._built(drawn, merger))):
                break
            cost, targets = (self._spent - before) / len(drawn), sum(each.weight for each in drawn)
            del drawn  # which holds the layer before
            self._largest.append(max(1, *(each.profile.entries for each in sample)))
            allowed = seconds * (0.5 if self.memory > _DOUBT * control.memory_limit else 2)
            is_last = self._spent > allowed or self._holding > control.memory_left
            self._measure(sample, targets, self._growth(moves) if is_last else [1.0])
            if is_last or self.states > _MOST_STATES:
                apart = math.prod(room + 1 for room in self._rooms[::2])  # stones that never touch
                self.states = max(self.states, min(apart // len(self._possible), 10**100))
                return
        self.is_complete = True

    @property
    def _holding(self) -> int:
        """The bytes of the sample and of the work on it."""
        return max(1, self._control.memory_used - self._held)

    def _start(self) -> list[_Sample]:
        """The starts of some random slices."""
        cells = self._slicer.order[: self.depth]
        count = max(2, min(64, 4000 // len(self._slicer.cells)))
        names = {tuple(2 * cell + self._rng.randrange(2) for cell in cells) for _ in range(count)}
        starts = {name: self._slicer.frame(name, self._control) for name in sorted(names)}
        weight, heights = 1 / len(starts), (0,) * len(self._rooms)
        return [_Sample(weight, SampledProfile(starts[name]), name, heights) for name in starts]

    def _moves(self, sample: list[_Sample]) -> list[_Sample]:
        """The profiles that a move leads to, each with one of its sources."""
        targets: dict[tuple[Part, int], _Sample] = {}
        for weight, profile, name, heights, filled, _ in sample:
            self._control.check()
            begun = len(heights) - heights.count(0)
            for column, height in enumerate(heights):
                if height < self._rooms[column]:
                    after = filled | 1 << self._slicer.columns[column][height]
                    share = weight / (begun + (height == 0))
                    known = targets.get((name, after))
                    share += known.weight if known else 0
                    targets[name, after] = _Sample(share, profile, name, heights, after, column)
        self._spent += len(targets) * len(self._rooms) * _WORK_PER_LOAD
        return list(targets.values())

    def _draw(self, targets: list[_Sample], size: float) -> list[_Sample]:
        """Up to `size` of the next profiles, at even steps through their shares of the work."""
        if len(targets) <= size:
            return targets
        shares = [each.weight * self._work(each.profile.load, 1, 0) for each in targets]
        step = sum(shares) / size
        drawn, passed = [], self._rng.random() * step
        for each, share in zip(targets, shares, strict=True):
            hits, passed = divmod(passed + share, step)
            if hits:
                drawn.append(each._replace(weight=each.weight * hits * step / share))
        return drawn

    def _built(self, drawn: list[_Sample], merger: Merger) -> Iterator[_Sample]:
        """Make the moves, and keep the profiles that are reached."""
        for each in drawn:
            self._control.check()
            heights, cells = list(each.heights), self._slicer.columns[each.column]
            child = each.profile.after(merger, cells[heights[each.column]])
            heights[each.column] += 1
            self._spent += _WORK_PER_SAMPLE
            if child is not None:
                self._spent += 2 * self._work(child.carried, child.merges, child.merges)
                yield each._replace(profile=child, heights=tuple(heights))

    def _work(self, load: float, moves: float, profiles: float) -> float:
        """The seconds for building some profiles."""
        return load * _WORK_PER_LOAD + moves * _WORK_PER_MOVE + profiles * self._work_per_profile

    def _growth(self, moves: int) -> list[float]:
        """This layer and the later ones, in units of this one, by a cautious rule: until the board
        is half full, profiles grow by at most the root of what the last half of the moves gave."""
        now, rising = self._possible[moves], max(0, len(self._possible) // 2 - moves)
        if self._largest[-1] < _LARGE_PROFILE:
            return [1.0]
        gain = max(1.0, self._largest[-1] / self._largest[moves // 2])
        return [
            min(later, 10**100 * now) / now * gain ** min(0.5, min(ahead, rising) / moves)
            for ahead, later in enumerate(self._possible[moves:])
        ]

    def _measure(self, sample: list[_Sample], targets: float, growth: list[float]) -> None:
        """Add layers to the forecast. Of `targets` profiles, those of the sample have any games."""
        work, states, most_carried = self._work(0, 0, targets), 0.0, 0
        size = targets * _BYTES_PER_TARGET
        for weight, profile, _, heights, _, _ in sample:
            if entries := profile.entries:
                free = sum(map(int.__lt__, heights, self._rooms))
                work += weight * self._work(profile.load * free, free, 0)
                size += weight * _OVERLAP * (profile.size + entries * _way_bytes(heights, entries))
                size += weight * _BYTES_PER_MOVE * (len(heights) + 1)
                states, most_carried = states + weight * entries, max(most_carried, entries * free)
        halved = 2 if self._slicer.is_symmetric else 1
        self.work += [work * factor * 2**self.depth / halved for factor in growth]
        largest = _LARGEST_SLICE if self.depth > 1 else 1 / halved
        scratch = self._threads * _SCRATCH_PER_MOVE * most_carried
        self.memory = max(self.memory, size * max(growth) * largest + scratch)
        self.states = max(self.states, states * max(growth))


def _way_bytes(heights: tuple[int, ...], entries: int) -> float:
    """About the bytes for the largest ways in a profile: a share of the orders of its cells."""
    orders = math.lgamma(sum(heights) + 1) - sum(math.lgamma(height + 1) for height in heights)
    return max(1.0, (orders - math.log(entries) / 2) / math.log(256) + 0.5)


class GravityJob(Job):
    """Its parts are slices, in which all games advance a move at a time.

    The result of a part is its share of the tally, and then a witness for each of its fixed cells:
    the sequences without a line that leave the cell empty. Route N cuts every part once more, at
    the Nth best of the other cells, and an odd one merges no mirror images.
    """

    needs = (GRAVITY, LASTING_LINES)
    runs_alone = True

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._slicer = slicer = Slicer(board, merges_mirrors=setting.route % 2 == 0)
        self._expected = self._choose_depth()
        depth = len(setting.saved_part) or min(self._expected.depth, _MOST_FIXED_IN_A_PART)
        self.parts = slicer.cut((), slicer.order[: max(d for d in slicer.depths if d <= depth)])
        self.routes += len(self._free_groups(self.parts[0]))

    def _choose_depth(self) -> SliceForecast:
        """The forecast of the coarsest slices that will do."""
        slicer, setting, depths = self._slicer, self.setting, self._slicer.depths
        found = SliceForecast(slicer, 0, setting, *_QUICK)
        if found.states > _MOST_STATES:
            self.setting.admit(Cost(memory=math.inf))
        if 1 / _DOUBT < self._excess(found) < _DOUBT:
            found = SliceForecast(slicer, 0, setting, *_BRIEF)
        too_coarse: list[int] = []
        while (wanted := self._wanted_depth(found)) > found.depth and found.depth < depths[-1]:
            too_coarse.append(found.depth)
            if len(too_coarse) > 2:
                self._admit(found)
            depth = next((depth for depth in depths if depth >= wanted), depths[-1])
            found = SliceForecast(slicer, depth, setting, *_BRIEF)
        self._admit(found)
        skipped = (depth for depth in depths if max(too_coarse, default=0) < depth < found.depth)
        coarser = map(found.scaled, skipped)
        return next((each for each in coarser if self._wanted_depth(each) <= each.depth), found)

    def _admit(self, found: SliceForecast) -> None:
        """Refuse if the finest slices would not fit, or the sampled beginning alone is too long."""
        is_short = found.is_complete or self.setting.saved_part
        seconds = 0 if is_short else sum(found.work) / self.setting.threads / 2
        memory = found.scaled(self._slicer.depths[-1]).memory / _WORTH_A_TRY
        self.setting.admit(Cost(seconds, memory), phrase("more than"))

    def _excess(self, found: SliceForecast) -> float:
        """The memory wanted, in budgets. To cut a few large slices again beats cutting them all."""
        allowed = self.setting.control.memory_limit * (_WORTH_A_TRY if found.depth > 1 else 1)
        return found.memory / max(1, allowed)

    def _wanted_depth(self, found: SliceForecast) -> float:
        """About how many cells must be fixed, to go by a forecast."""
        more = math.log(max(1, self._excess(found)), _MEMORY_CUT)
        if not self.setting.needs_parts:
            return found.depth + more
        shorter = math.log(max(1, sum(found.work) / 2**found.depth / _LONGEST_PART), _WORK_CUT)
        least = len(self.setting.saved_part) or min(found.depth + shorter, _MOST_FIXED_IN_A_PART)
        return max(1, least, found.depth + more)

    def _free_groups(self, piece: Part) -> list[LineCells]:
        """The cells at which a piece can be cut, the best first."""
        fixed = {number // 2 for number in piece}
        return [cells for cells in self._slicer.groups if cells[0] not in fixed]

    def must_cut(self, part: Part, piece: Part) -> bool:
        """If the forecast says so, or the route."""
        is_detour = piece == part and 0 < self.setting.route < self.routes
        return is_detour or len(piece) < self._expected.depth

    def finer(self, part: Part, piece: Part) -> list[Part]:
        """One more cell and its mirror image, in either colour."""
        groups, route = self._free_groups(piece), self.setting.route
        best = route - 1 if piece == part and 0 < route < self.routes else 0
        return self._slicer.cut(piece, groups[best]) if groups and len(piece) < _MOST_FIXED else []

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """Count one slice, and the mirror image that `finer` left out."""
        control, work, image = self.setting.control, self._expected.work, self._slicer.image
        credited = [number // 2 for number in piece if number % 2]
        within_part = [number // 2 for number in piece[len(part) :] if number % 2]
        wins, witnesses, running = [], [0] * len(part), 0
        layer = ProfileLayer(self._slicer.frame(piece, control))
        mergers = [Merger(control) for _ in range(self.setting.threads)]
        for moves in range(1, self.board.empty_count + 1):
            layer = layer.following()
            useful = (layer.entries + _ENTRIES_PER_MOVE * layer.moves) // _ENTRIES_FOR_A_THREAD
            layer.build(mergers[: max(1, useful)])
            arrived, running = layer.ways(credited, [])
            wins.append(arrived - running)
            for place, number in enumerate(part):
                witnesses[place] += layer.ways(within_part, [number // 2])[1]
            advance(sum(work[moves : moves + 1]) / sum(work))
        result = [running, *wins, *witnesses]
        has_twin = image(part) == part and image(piece) != piece
        return job.add_up([result, self._mirrored(part, result)]) if has_twin else result

    def _mirrored(self, part: Part, result: list[int]) -> list[int]:
        """The result of a part's mirror image."""
        size, cells = self.board.empty_count + 1, [number // 2 for number in part]
        return result[:size] + [result[size + cells.index(self._slicer.mirror[c])] for c in cells]

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """Add up the parts and their mirror images.

        Two that differ only in the colour of one cell must have the same witness for it.
        """
        size = self.board.empty_count + 1
        images = {self._slicer.image(part): self._mirrored(part, results[part]) for part in results}
        every = images | results
        for part, result in every.items():
            for place, number in enumerate(part):
                other = every.get((*part[:place], number ^ 1, *part[place + 1 :]), result)
                if other[size + place] != result[size + place]:
                    raise ArithmeticError("the parts of this count contradict each other")
        return tally_endings(self.board, job.add_up(every.values())[:size])

    def forecast(self, rough: bool = False) -> Cost:
        """From the sample that chose the slices, or a larger one if the count may be in time."""
        found, threads = self._expected, self.setting.threads
        if not rough and sum(found.work) / threads < _DOUBT * self.setting.seconds_left:
            found = SliceForecast(self._slicer, found.depth, self.setting, *_THOROUGH)
        return Cost(sum(found.work) / threads, found.memory)
